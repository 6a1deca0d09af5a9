import { Argument, Option, type Command } from 'commander';
import { define, embedder, model, positive, yes } from './define';

export function defineSetupCommands(program: Command): void {
  define(
    program,
    'doctor',
    'check git, models, chain, index, tests and forge',
    async () => (await import('../commands/doctor')).doctor,
  )
    .option('--run', 'also try the tests in a worktree')
    .option('--yes', 'with --run: allow their commands this time')
    .addOption(new Option('--save', 'add the settings that worked to .fixwright.json').implies({ run: true }))
    .addOption(model)
    .addOption(embedder);

  define(
    program,
    'gpu',
    'run the embedded model on your GPU',
    async () => (await import('../commands/gpu')).gpu,
  )
    .addArgument(
      new Argument('[build]', 'the build to download; by default the best that your drivers support').choices(
        ['cuda', 'vulkan', 'none'],
      ),
    )
    .option('--yes', 'allow the download');

  define(
    program,
    'trial',
    'measure a model on solved issues, judged by tests that it never sees',
    async () => (await import('../commands/trial')).trial,
  )
    .addOption(
      new Option('--commits <count>', 'replay this many recent fix commits; 10 by default')
        .argParser(positive(true))
        .conflicts('cases'),
    )
    .option('--cases <file>', 'run these cases instead, one JSON object a line')
    .option('--issues <file>', 'a second file that fills in the cases, by id')
    .option('--repos <dir>', 'the folder with the cases’ repositories, each named OWNER+NAME')
    .option('--only <ids...>', 'run only these cases')
    .option('--setup <command>', 'run this before a case’s tests')
    .option('--test-command <command>', 'run the tests with this instead of the detected command')
    .addOption(
      new Option('--time-limit <seconds>', 'how long one run of tests may take').argParser(positive(false)),
    )
    .option('--chain <name>', 'the chain to run')
    .option('--fresh', 'run finished cases again')
    .addOption(model)
    .addOption(embedder)
    .addOption(yes);

  define(
    program,
    'sample',
    'fix an issue in a small sample repository',
    async () => (await import('../commands/sample')).sample,
  )
    .option('--terminal', 'stay in the terminal even if VS Code is installed')
    .addOption(model);
}
