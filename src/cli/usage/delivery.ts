import { Option, type Command } from 'commander';
import { define, yes } from './define';

export function defineDeliveryCommands(program: Command): void {
  define(
    program,
    'deliver [job]',
    'commit a job’s change, or open a pull request for it',
    async () => (await import('../commands/deliver')).deliver,
  )
    .option('--squash', 'commit it to your branch')
    .option('--merge', 'commit it to your branch with a merge commit')
    .option('--pr', 'open its pull request or merge request, or push a commit to the existing one')
    .option('--patch <file>', 'save it as a patch')
    .option('--export <file>', 'save the pull request as a file, for a machine that may push')
    .option('--from <file>', 'open a pull request from a file saved with --export')
    .option('--without <places...>', 'first reject the hunks at PATH or PATH:LINE')
    .option('--title <text>', 'the commit’s subject, and the pull request’s title')
    .option('--merge-title <text>', 'the merge commit’s subject')
    .option('--body-file <file>', 'the commit’s body, or the pull request’s description')
    .option('--base <branch>', 'the pull request’s base branch')
    .option('--branch <name>', 'the pull request’s head branch')
    .option('--draft', 'open the pull request as a draft')
    .addOption(
      new Option('--dry-run', 'show the text and anything that blocks delivery; change nothing').conflicts([
        'patch',
        'export',
        'from',
      ]),
    )
    .addOption(
      new Option(
        '--prove',
        'if the proof is stale, first run the tests on what would be delivered',
      ).conflicts(['patch', 'from']),
    )
    .option('--allow-failing', 'deliver even if the tests fail')
    .option('--force', 'let --patch or --export replace a file')
    .option('--yes', 'do not ask when the proof is stale or missing');

  define(
    program,
    'address <job>',
    'address failing checks and collaborators’ new comments on a job’s pull request',
    async () => (await import('../commands/follow')).address,
  )
    .option('--list', 'only list the checks and comments, with their ids')
    .addOption(new Option('--only <ids...>', 'address only these, whoever wrote them').conflicts('list'))
    .addOption(yes);

  define(
    program,
    'follow <job>',
    'show the checks, reviews and state of a job’s pull request',
    async () => (await import('../commands/follow')).follow,
  );
}
