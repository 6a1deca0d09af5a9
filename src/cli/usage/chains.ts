import { Option, type Command } from 'commander';
import { define } from './define';

export function defineChainCommands(program: Command): void {
  const chains = program.command('chains').description('manage the chains that a job can run');
  const chainCommands = () => import('../commands/chains');
  define(chains, 'list', 'list the chains', async () => (await chainCommands()).list);
  define(chains, 'show <name>', 'print a chain’s steps', async () => (await chainCommands()).show);
  define(
    chains,
    'check <file>',
    'validate a chain file; - reads standard input',
    async () => (await chainCommands()).check,
  );
  define(chains, 'save <name>', 'save a chain under this name', async () => (await chainCommands()).save)
    .addOption(
      new Option('--file <file>', 'read it from this file; - reads standard input').conflicts('copy'),
    )
    .option('--copy <chain>', 'copy it from this chain')
    .addOption(new Option('--in-repository', 'save it in .fixwright/chains').conflicts('replace'))
    .option('--replace', 'change the chain, or override the preset, that has this name');
  define(chains, 'reset <name>', 'undo the edits to a preset', async () => (await chainCommands()).reset);
  define(chains, 'remove <name>', 'remove a custom chain', async () => (await chainCommands()).remove);
}
