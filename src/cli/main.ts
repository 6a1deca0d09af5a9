#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { ModelName } from '../domain/model';
import { badInput, problemOf } from '../domain/problem';
import { Settings } from '../domain/settings';
import type { z } from 'zod';
import { defineIssueCommands, defineScheduleCommands } from './issue-commands';
import { defineMemoryCommands } from './memory-commands';
import { EXIT, type Result } from './result';
import { defineStackCommands } from './stack-commands';
import { isDismissal, printable } from './terminal';

const parsedBy =
  <Value>(schema: z.ZodType<Value>, remedy: string) =>
  (text: string): Value => {
    const { data } = schema.safeParse(text);
    if (data === undefined) throw new InvalidArgumentError(remedy);
    return data;
  };

function positive(whole: boolean) {
  return (text: string): number => {
    const value = Number(text);
    if (value > 0 && (whole ? Number.isInteger(value) : Number.isFinite(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number above 0.`);
  };
}

const issue = new Option(
  '--issue <file>',
  'the issue’s text, title first; - reads standard input; fix also takes a GitHub URL or #NUMBER',
).makeOptionMandatory();
const embedder = new Option(
  '--embedder <name>',
  'none, embedded or PROVIDER:NAME; downloaded if need be',
).argParser(parsedBy(Settings.shape.embedder, 'Use none, embedded or PROVIDER:NAME.'));
const model = new Option('--model <name>', 'PROVIDER:NAME, for every role').argParser(
  parsedBy(ModelName, 'Name it as PROVIDER:NAME, such as ollama:qwen3:8b.'),
);
const yes = new Option(
  '--yes',
  'pass the question and approval gates, allow test commands and downloads; never delivers',
);

const wantsJson = process.argv.includes('--json');
const program = new Command('fixwright')
  .description('Turns an issue into a small, reviewed diff.')
  .version(version)
  .exitOverride()
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText(
    'after',
    `
Examples:
  fixwright fix --issue bug.md
  fixwright fix --issue bug.md --model ollama:qwen3:8b --yes --json
  fixwright locate --issue bug.md --top 5
  fixwright diff JOB | git apply

Exit codes: 0 done, 1 the work failed, 2 bad usage or input, 3 waiting at a gate.`,
  );

export type Define = typeof define;

/** Each command's code loads only when it runs, which keeps `index` quick to start. */
function define(
  parent: Command,
  usage: string,
  description: string,
  load: () => Promise<(...inputs: never[]) => Promise<Result>>,
) {
  return parent
    .command(usage)
    .description(description)
    .option('--repo <dir>', 'the repository', '.')
    .option('--json', 'print one JSON document; progress goes to standard error')
    .action(async (...inputs: unknown[]) => {
      const { json, text, exitCode = EXIT.done } = await (await load())(...(inputs as never[]));
      process.stdout.write(wantsJson ? `${JSON.stringify(json, null, 2)}\n` : text);
      process.exitCode = exitCode;
    });
}

define(
  program,
  'index',
  'bring the index up to date',
  async () => (await import('./commands/index')).index,
).addOption(embedder);

define(
  program,
  'locate',
  'find the code for an issue',
  async () => (await import('./commands/locate')).locate,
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
  async () => (await import('./commands/fix')).fix,
)
  .addOption(issue)
  .option('--chain <name>', 'the chain to run; see "chains list"')
  .addOption(model)
  .option('--test-command <command>', 'run the tests with this instead of the detected command')
  .addOption(embedder)
  .addOption(yes);

define(
  program,
  'resume <job>',
  'go on with a job that waits or has stopped',
  async () => (await import('./commands/fix')).resume,
)
  .option('--answer <text>', 'answer its question')
  .option('--files <paths...>', 'pick among its candidates, or allow these files outside the plan')
  .option('--approve', 'approve its plan, or allow its commands from now on')
  .option('--request-changes <text>', 'ask for a new plan, or for one more round on a finished change')
  .option('--max-dollars <amount>', 'a new cap on its cost', positive(false))
  .option('--max-minutes <minutes>', 'a new cap on its working time', positive(false))
  .addOption(model)
  .addOption(yes);

define(
  program,
  'prove <job>',
  'run a finished job’s tests again',
  async () => (await import('./commands/prove')).prove,
)
  .option('--full', 'run the whole suite, however long it takes')
  .option('--needed', 'undo each hunk in turn and list those that no test needs')
  .option('--rebase', 'first move the job onto your files as they are now')
  .option('--without-test', 'overrule the test that was written for the issue')
  .addOption(yes);

define(
  program,
  'deliver [job]',
  'commit a job’s change, or open a pull request for it',
  async () => (await import('./commands/deliver')).deliver,
)
  .option('--squash', 'commit it on your branch')
  .option('--merge', 'the same, with a merge commit')
  .option('--pr', 'open its pull request, or add a commit to that')
  .option('--patch <file>', 'save it as a patch')
  .option('--export <file>', 'save the pull request as a file, for a machine that may push')
  .option('--from <file>', 'open the pull request that such a file holds')
  .option('--without <places...>', 'first reject the hunks at PATH or PATH:LINE')
  .option('--title <text>', 'the commit’s subject, and the pull request’s title')
  .option('--body-file <file>', 'the commit’s body, or the pull request’s description')
  .option('--base <branch>', 'the branch that the pull request is for')
  .option('--draft', 'open the pull request as a draft')
  .addOption(
    new Option('--dry-run', 'show the text and any obstacle, and change nothing').conflicts([
      'patch',
      'export',
      'from',
      'without',
    ]),
  )
  .option('--allow-failing', 'deliver although the tests fail');

define(
  program,
  'address <job>',
  'one more round, on its pull request’s new comments and failing checks',
  async () => (await import('./commands/deliver')).address,
).addOption(yes);

define(
  program,
  'trial',
  'measure a model on solved issues, judged by tests that it never sees',
  async () => (await import('./commands/trial')).trial,
)
  .addOption(
    new Option('--commits <count>', 'replay this many recent fix commits; 10 by default')
      .argParser(positive(true))
      .conflicts('cases'),
  )
  .option('--cases <file>', 'run these cases instead, one JSON object a line')
  .option('--issues <file>', 'a second file that fills in the cases, by id')
  .option('--repos <dir>', 'holds the cases’ repositories, each as OWNER+NAME')
  .option('--only <ids...>', 'run only these cases')
  .option('--setup <command>', 'run this before a case’s tests')
  .option('--test-command <command>', 'run the tests with this instead of the detected command')
  .addOption(
    new Option('--time-limit <seconds>', 'how long one run of tests may take').argParser(positive(false)),
  )
  .option('--fresh', 'run finished cases again')
  .addOption(model)
  .addOption(embedder)
  .addOption(yes);

define(program, 'jobs', 'list the jobs', async () => (await import('./commands/jobs')).jobs);
define(
  program,
  'diff <job>',
  'print a job’s change as a patch',
  async () => (await import('./commands/jobs')).diff,
);
define(
  program,
  'doctor',
  'check git, models, index, tests and forge',
  async () => (await import('./commands/doctor')).doctor,
);

define(
  program,
  'discard <job>',
  'remove a job with its worktree and branch',
  async () => (await import('./commands/jobs')).discard,
);

const chains = program.command('chains').description('work with the chains that a job can run');
const chainCommands = () => import('./commands/chains');
define(chains, 'list', 'list them', async () => (await chainCommands()).list);
define(chains, 'show <name>', 'print one’s steps', async () => (await chainCommands()).show);
define(chains, 'check <file>', 'validate a chain file', async () => (await chainCommands()).check);
define(chains, 'save <name>', 'save a chain under this name', async () => (await chainCommands()).save)
  .addOption(new Option('--file <file>', 'take it from this file').conflicts('copy'))
  .option('--copy <chain>', 'take it from this chain')
  .addOption(new Option('--in-repository', 'save it in .fixwright/chains').conflicts('replace'))
  .option('--replace', 'change the chain, or override the preset, that has this name');
define(chains, 'reset <name>', 'undo the edits to a preset', async () => (await chainCommands()).reset);
define(chains, 'remove <name>', 'remove a custom chain', async () => (await chainCommands()).remove);

defineIssueCommands(program, { define, positive, model });
defineScheduleCommands(program, { define, positive, model });
defineMemoryCommands(program, define);
defineStackCommands(program, define, { model, yes });

define(
  program,
  'sample',
  'fix an issue in a small sample repository',
  async () => (await import('./commands/sample')).sample,
)
  .option('--terminal', 'stay in the terminal even if VS Code is installed')
  .addOption(model);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', () => undefined);

program.parseAsync().catch((error: unknown) => {
  const { kind, message } = isDismissal(error)
    ? badInput('Stopped at the question.').problem
    : problemOf(error);
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return;
  if (!isUsage) process.stderr.write(`fixwright: ${printable(message)}\n`);
  if (wantsJson) process.stdout.write(`${JSON.stringify({ error: message })}\n`);
  process.exitCode = isUsage || kind === 'input' ? EXIT.badInput : EXIT.failed;
});
