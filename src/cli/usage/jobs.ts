import { Option, type Command } from 'commander';
import { define, embedder, issue, model, positive, yes } from './define';

export function defineJobCommands(program: Command): void {
  define(
    program,
    'index',
    'update the index',
    async () => (await import('../commands/index')).index,
  ).addOption(embedder);

  define(
    program,
    'locate',
    'find the code for an issue',
    async () => (await import('../commands/locate')).locate,
  )
    .addOption(issue)
    .option('--top <count>', 'how many files to list', positive(true), 10)
    .option('--rerank', 'let a chat model rewrite the query and reorder the files')
    .addOption(model)
    .addOption(embedder);

  define(
    program,
    'fix',
    'fix an issue in a worktree and print the diff',
    async () => (await import('../commands/fix')).fix,
  )
    .addOption(issue)
    .option('--image <files...>', 'screenshots for a model that can read them: PNG, JPEG, GIF or WebP')
    .option('--chain <name>', 'the chain to run; see "chains list"')
    .addOption(model)
    .option('--test-command <command>', 'run the tests with this instead of the detected command')
    .addOption(embedder)
    .addOption(yes);

  define(
    program,
    'resume <job>',
    'continue a waiting or stopped job',
    async () => (await import('../commands/fix')).resume,
  )
    .option('--answer <text>', 'answer its question')
    .option(
      '--files <paths...>',
      'select the files that the issue is about, or allow these files outside the plan',
    )
    .option(
      '--approve',
      'approve its plan and its commands, always allow a new command, or allow a model’s command once',
    )
    .option('--request-changes <text>', 'ask for a new plan, or for one more round on a finished change')
    .addOption(
      new Option('--hook-output', 'have the coder fix what a git hook reported').conflicts('requestChanges'),
    )
    .option('--rebase', 'first rebase the job onto your current files')
    .option('--max-dollars <amount>', 'a new cap on its cost', positive(false))
    .option('--max-minutes <minutes>', 'a new cap on its working time', positive(false))
    .addOption(model)
    .addOption(yes);

  define(
    program,
    'instruct <job> <text>',
    'tell a job’s model something while it works',
    async () => (await import('../commands/steer')).instruct,
  );

  define(
    program,
    'ask <job> <question>',
    'ask about a job’s finished change',
    async () => (await import('../commands/steer')).ask,
  ).addOption(model);

  define(
    program,
    'prove [job]',
    'prove any change against its base, or run a finished job’s tests again',
    async () => (await import('../commands/prove')).prove,
  )
    .addOption(
      new Option(
        '--base <revision>',
        'prove what has changed since this branch or commit; needs no job and no model',
      ).conflicts(['needed', 'rebase', 'withoutTest', 'myTest']),
    )
    .option('--head <revision>', 'with --base: the end of the change; your working tree by default')
    .option('--issue <file>', 'with --base: the issue’s text; a failing test that it names must pass')
    .option('--strength', 'also measure how well the tests check the change; takes up to a minute')
    .addOption(
      new Option(
        '--write-tests',
        'with --base: start a job that adds missing tests for your change',
      ).conflicts(['head', 'issue', 'full', 'acceptTestChanges']),
    )
    .addOption(model)
    .option('--summary <file>', 'with --base: add the proof to this file, as Markdown')
    .option('--annotations', 'with --base: mark failures and gaps in a GitHub Actions run')
    .option('--accept-test-changes', 'accept the change’s edits to existing tests')
    .addOption(
      new Option(
        '--refuse-test-changes',
        'restore a job’s old tests, and have its coder try again',
      ).conflicts(['acceptTestChanges', 'base']),
    )
    .option('--full', 'run the whole suite, however long it takes')
    .option('--test-command <command>', 'run the tests with this from now on')
    .addOption(
      new Option('--needed', 'undo each hunk in turn and list those that no test needs').conflicts([
        'full',
        'testCommand',
      ]),
    )
    .option('--rebase', 'first rebase the job onto your current files')
    .addOption(
      new Option('--without-test', 'remove the test that was written for the issue').conflicts([
        'full',
        'testCommand',
        'needed',
      ]),
    )
    .addOption(
      new Option('--my-test', 'verify against your edit of that test in the job’s worktree').conflicts([
        'full',
        'testCommand',
        'needed',
        'withoutTest',
        'rebase',
      ]),
    )
    .option('--yes', 'allow the project’s commands, and downloads');

  define(
    program,
    'mcp',
    'serve locate, impact and prove to other agents, on standard input and output',
    async () => (await import('../commands/mcp')).mcp,
  )
    .addOption(embedder)
    .option('--yes', 'let prove run the project’s commands without asking');

  define(program, 'jobs', 'list the jobs', async () => (await import('../commands/jobs')).jobs);
  define(
    program,
    'diff <job>',
    'print a job’s change as a patch',
    async () => (await import('../commands/jobs')).diff,
  );
  define(
    program,
    'discard <job>',
    'remove a job with its worktree and branch',
    async () => (await import('../commands/jobs')).discard,
  );
}
