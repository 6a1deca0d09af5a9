import { mkdir } from 'node:fs/promises';
import { lineOf } from '../detect/words';
import { isNamedAsATest, runsFile } from '../test-files';
import { folderContains } from '../tree';
import { remove } from '../worktree/links';
import { fittingCommandLine } from './command-length';
import { sinceLastLine } from './lines';
import { merged } from './outcomes';
import {
  chosenPaths,
  reportPath,
  repositoryPath,
  type Invocation,
  type RunnerResult,
  type Reported,
  type Start,
  type SteppedRunner,
  type TestRunner,
} from './reader';

/** The words that choose tests, as opposed to those that we add to get a report. */
const CHOOSES = /^(-run=|--(tests?|bin)=|--lib$|--$|-Dtest=|\.\/(?!\.fixwright)|[\w:-]*:test$|[\w:]+::$)/;
const LOAD_ERROR = /SyntaxError|Exception during run|\b(loadFiles|loadSpecs|loadTestsFromName)/;
const OUR_REPORTER_FAILED =
  /(invalid reporter|could not load|cannot find|failed to (load|resolve)|error).{0,200}\.fixwright-run[/\\]reports[/\\]reporter\.|Error.*\n\s+at .*\.fixwright-run[/\\]reports[/\\]reporter\./i;

/** A run that has finished no test for this share of its time may have hung. */
const STALLED_SHARE = 0.3;

async function runOnce(
  runner: TestRunner | SteppedRunner,
  invocation: Invocation,
  start: Start,
): Promise<RunnerResult> {
  const { suite, files, dry } = invocation;
  await remove(reportPath(invocation, ''));
  await mkdir(reportPath(invocation, ''), { recursive: true });
  if ('run' in runner) return runner.run(invocation, start);

  const command = await runner.command(invocation);
  const chosen = command.filter((word) => suite.words.includes(word) || CHOOSES.test(word));
  const variables = Object.entries(suite.variables).map(([name, value]) => `${name}=${value}`);
  const shown = files ? lineOf([...variables, ...chosen]) : suite.command;
  const { run, printed } = await start(command, { shown, display: runner.display });
  if (dry) return { run };
  const reported = await runner.read(invocation, printed);
  if (reported?.length && run.ending === 'timed-out') {
    const stalled = await (runner.stalledFor ?? sinceLastLine)(invocation, run.milliseconds);
    const wasProgressing = stalled !== undefined && stalled < run.milliseconds * STALLED_SHARE;
    return { run: { ...run, wasProgressing }, reported };
  }
  if (reported?.length || run.ending !== 'failed') return { run, reported };

  if (OUR_REPORTER_FAILED.test(printed)) {
    const output = `Fixwright's own reporter failed in this version of ${suite.runner}. This is a bug in Fixwright, not in your project. Until it is fixed, name a shell script as "test" in .fixwright.json.\n${run.output}`;
    return { run: { ...run, command: lineOf([...variables, ...command]), ending: 'not-started', output } };
  }
  const unloaded = runner.stopsAtALoadError ? unloadedIn(invocation, run.output) : [];
  // Where the runner itself fails, a word that we added may be the cause, so all are shown.
  return unloaded.length > 0
    ? { run, reported: unloaded }
    : { run: { ...run, command: lineOf([...variables, ...command]) }, reported };
}

/** The test files that the error of a runner which ran nothing passes through. */
function unloadedIn(invocation: Invocation, output: string): Reported[] {
  const { suite, paths } = invocation;
  const chosen = chosenPaths(invocation);
  // RSpec suggests other files, which did not cause the error.
  const text = output.replace(/^ +rspec .*/gm, '').replaceAll('\\', '/');
  const tests =
    chosen ??
    paths.filter(
      (file) =>
        folderContains(suite.folder, file) &&
        (suite.testFiles ? runsFile(suite, file) : isNamedAsATest(file)),
    );
  const named = tests.filter((file) => text.includes(file.slice(suite.folder ? suite.folder.length + 1 : 0)));
  const failed = named.length === 0 && chosen?.length === 1 && LOAD_ERROR.test(text) ? chosen : named;
  return failed.map((file) => ({ path: file, status: 'failed', message: output }));
}

/** Where one file that cannot be loaded stops the runner, the others are run without it. */
async function runLoadable(
  runner: TestRunner | SteppedRunner,
  invocation: Invocation,
  start: Start,
): Promise<RunnerResult> {
  const outcome = await runOnce(runner, invocation, start);
  const { files = [], dry } = invocation;
  const { run, reported = [] } = outcome;
  if (
    !runner.stopsAtALoadError ||
    dry ||
    files.length < 2 ||
    run.ending !== 'failed' ||
    reported.some(({ name }) => name)
  )
    return outcome;

  const rest = files.filter(
    (file) => !reported.some(({ path }) => path === repositoryPath(invocation, file)),
  );
  // An error in a module that a test imports may not name the test.
  const groups =
    rest.length < files.length ? [rest] : LOAD_ERROR.test(run.output) ? rest.map((file) => [file]) : [];
  const outcomes: [RunnerResult, ...RunnerResult[]] = [outcome];
  for (const group of groups.filter((some) => some.length > 0)) {
    if (outcomes.at(-1)?.run.ending === 'timed-out') break;
    outcomes.push(await runLoadable(runner, { ...invocation, files: group }, start));
  }
  return merged(outcomes);
}

/** Runs the invocation in as many commands as its runner needs. Nothing, if the runner has no place for any of its files. */
export async function runRunner(
  runner: TestRunner | SteppedRunner,
  invocation: Invocation,
  start: Start,
): Promise<RunnerResult[]> {
  const { files } = invocation;
  const outcomes: RunnerResult[] = [];
  const batches = files && ((await runner.batches?.(invocation, files)) ?? [files]);
  for (const batch of batches?.flatMap((some) => fittingCommandLine(some)) ?? [undefined]) {
    if (outcomes.at(-1)?.run.ending === 'timed-out') break;
    outcomes.push(await runLoadable(runner, { ...invocation, files: batch }, start));
  }
  return outcomes;
}
