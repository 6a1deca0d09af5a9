import { Option, type Command } from 'commander';
import { define, yes } from './define';

export function defineDeliveryCommands(program: Command): void {
  define(
    program,
    'deliver [job]',
    'commit a job’s change, or open a pull request for it',
    async () => (await import('../commands/deliver')).deliver,
  )
    .option('--squash', 'commit it on your branch')
    .option('--merge', 'the same, with a merge commit')
    .option('--pr', 'open its pull request or merge request, or add a commit to that')
    .option('--patch <file>', 'save it as a patch')
    .option('--export <file>', 'save the pull request as a file, for a machine that may push')
    .option('--from <file>', 'open the pull request that such a file holds')
    .option('--without <places...>', 'first reject the hunks at PATH or PATH:LINE')
    .option('--title <text>', 'the commit’s subject, and the pull request’s title')
    .option('--merge-title <text>', 'the merge commit’s subject')
    .option('--body-file <file>', 'the commit’s body, or the pull request’s description')
    .option('--base <branch>', 'the branch that the pull request is for')
    .option('--branch <name>', 'the pull request’s own branch')
    .option('--draft', 'open the pull request as a draft')
    .addOption(
      new Option('--dry-run', 'show the text and any obstacle, and change nothing').conflicts([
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
    .option('--allow-failing', 'deliver although the tests fail')
    .option('--force', 'let --patch or --export replace a file')
    .option('--yes', 'do not ask when the proof is stale or missing');

  define(
    program,
    'address <job>',
    'one more round, on its pull request’s failing checks and collaborators’ new comments',
    async () => (await import('../commands/follow')).address,
  )
    .option('--list', 'show them with their ids, and start nothing')
    .addOption(new Option('--only <ids...>', 'take just these, whoever wrote them').conflicts('list'))
    .addOption(yes);

  define(
    program,
    'follow <job>',
    'show its pull request’s checks and reviews, and whether it is merged',
    async () => (await import('../commands/follow')).follow,
  );
}
