import { Option, type Command } from 'commander';
import { define } from './define';

export function defineChainCommands(program: Command): void {
  const chains = program.command('chains').description('work with the chains that a job can run');
  const chainCommands = () => import('../commands/chains');
  define(chains, 'list', 'list them', async () => (await chainCommands()).list);
  define(chains, 'show <name>', 'print one’s steps', async () => (await chainCommands()).show);
  define(
    chains,
    'check <file>',
    'validate a chain file; - reads standard input',
    async () => (await chainCommands()).check,
  );
  define(chains, 'save <name>', 'save a chain under this name', async () => (await chainCommands()).save)
    .addOption(
      new Option('--file <file>', 'take it from this file; - reads standard input').conflicts('copy'),
    )
    .option('--copy <chain>', 'take it from this chain')
    .addOption(new Option('--in-repository', 'save it in .fixwright/chains').conflicts('replace'))
    .option('--replace', 'change the chain, or override the preset, that has this name');
  define(chains, 'reset <name>', 'undo the edits to a preset', async () => (await chainCommands()).reset);
  define(chains, 'remove <name>', 'remove a custom chain', async () => (await chainCommands()).remove);
}
