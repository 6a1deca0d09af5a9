import type { TestResult } from '../../domain/proof';
import { changedPaths } from '../../git/changes';
import { keepEnds } from '../process/output';
import type { Selection } from '../run-suite';
import type { Runs } from '../runs';
import { bySuite } from '../suites';
import { folderOf, holds } from '../tree';
import { objectionTo, SPEAKS_OF_A_HANG, type Wanted } from './cause';
import { commandOf, COMMAND, failedIn, hangOf, isHang, isWholeFile, resultsOf } from './results';

export type Reproduced =
  /** `tests` are the new or changed tests that fail. */
  | { kind: 'reproduced'; tests: TestResult[] }
  | { kind: 'passes' }
  /** `feedback` is for the tester's next try. */
  | { kind: 'broken'; feedback: string }
  | { kind: 'unrunnable'; reason: string };

const KEPT_FEEDBACK = 1200;
const NAMED_AS_A_TEST = /(^|\/)test_[^/]*$|([._](test|spec)|Test)\.\w+$/;

const broken = (feedback: string): Reproduced => ({ kind: 'broken', feedback });

const didNotLoad = (test: TestResult) => (isWholeFile(test) && !isHang(test)) || test.id === COMMAND;

/** If the tests beside a new one do not load either, no rewriting of it will help. */
async function environmentFault(
  runs: Runs,
  base: string,
  { suite, files = [] }: Selection,
): Promise<string | undefined> {
  const { paths } = await runs.tree(base);
  const folders = files.map(folderOf);
  const beside = [...paths].filter((path) => folders.includes(folderOf(path)) && NAMED_AS_A_TEST.test(path));
  const sample = bySuite(runs.options.checks, beside).get(suite)?.slice(0, 2);
  const results = resultsOf(sample && (await runs.baseline(base, { suite, files: sample })));
  const [first] = results;
  if (!first || !results.every(didNotLoad)) return undefined;
  return `Environment not ready: ${first.name} cannot be loaded either. ${keepEnds(first.message ?? '', 400)}`;
}

async function reproduceIn(
  runs: Runs,
  base: string,
  commit: string,
  selection: Selection & { files: string[] },
  issue: Wanted,
): Promise<Reproduced> {
  const { suite, files } = selection;
  const changed = await changedPaths(runs.options.checkout, base, commit);
  // Tests that are already there are judged as they are, with no run to compare.
  const areWritten = files.some((file) => changed.includes(file));
  const before = areWritten ? await runs.baseline(base, selection) : undefined;
  if (before && failedIn(before).some((test) => test.id === COMMAND) && !before.tests?.length) {
    return {
      kind: 'unrunnable',
      reason: `\`${commandOf(before)}\` already fails without naming a test: ${keepEnds(before.output, 400)}`,
    };
  }
  const expected =
    before?.ending === 'timed-out'
      ? 0
      : (before?.milliseconds ?? (areWritten || SPEAKS_OF_A_HANG.test(issue.text) ? 0 : undefined));
  const run = await runs.baseline(commit, selection, expected);
  if (!run) return broken(`${files.join(', ')} does not exist.`);

  const earlier = new Map(resultsOf(before).map((test) => [test.id, test]));
  // A runner's configuration or loose filter may add other files, whose failures show nothing.
  const isChosen = ({ path = '' }: TestResult) =>
    before !== undefined || files.some((file) => holds(path.replace(/^\.$/, ''), file));
  const results = resultsOf(run).filter(isChosen);
  const failing =
    run.ending === 'timed-out'
      ? files.map((file) => hangOf(run, file))
      : failedIn(run).filter((test) => isChosen(test) && earlier.get(test.id)?.status !== 'failed');
  const unloaded = failedIn(run).find((test) => isWholeFile(test) && earlier.has(test.id));
  if (unloaded)
    return {
      kind: 'unrunnable',
      reason: `${unloaded.name} cannot be loaded even without the new test: ${keepEnds(unloaded.message ?? '', 400)}`,
    };

  const { paths } = await runs.tree(commit);
  const objections = failing.flatMap((test) => {
    const objection = objectionTo(test, { runner: suite.runner, issue, paths, testFiles: files });
    return objection
      ? [
          `"${test.name}" fails for the wrong reason. ${objection}\n${keepEnds(test.message ?? '', KEPT_FEEDBACK)}`,
        ]
      : [];
  });
  if (objections.length > 0) {
    const fault = !before && failing.some(didNotLoad) && (await environmentFault(runs, base, selection));
    return fault ? { kind: 'unrunnable', reason: fault } : broken(objections.slice(0, 2).join('\n\n'));
  }

  if (failing.length === 0) {
    const added = results.filter((test) => !earlier.has(test.id));
    const ranNone =
      results.length === 0 || (added.length > 0 && added.every((test) => test.status === 'skipped'));
    if (suite.runner === 'other' || !ranNone) return { kind: 'passes' };
    return broken(`No new test ran. Name the file and its tests as ${suite.runner} expects, and skip none.`);
  }
  if (failing.some((test) => isHang(test) || didNotLoad(test))) return { kind: 'reproduced', tests: failing };

  const ids = new Set(results.filter((test) => test.status !== 'skipped').map((test) => test.id));
  const lost = [...earlier.values()].filter(
    (test) => test.status === 'passed' && !ids.has(test.id) && suite.runner !== 'go',
  );
  if (lost.length > 0)
    return broken(
      `Keep the tests that were there. These no longer run: ${lost
        .slice(0, 5)
        .map((test) => test.name)
        .join(', ')}.`,
    );

  const again = new Set(
    failedIn(await runs.run(commit, selection, 'base', run.milliseconds)).map((test) => test.id),
  );
  const flaky = failing.find((test) => !again.has(test.id));
  return flaky
    ? broken(`"${flaky.name}" fails only some of the time. Make it give the same result in every run.`)
    : { kind: 'reproduced', tests: failing };
}

/** Judges whether the tests that `commit` adds to `base` fail for the issue's reason, as far as code can tell. */
export async function reproduce(
  runs: Runs,
  base: string,
  commit: string,
  testFiles: string[],
  issue: Wanted,
): Promise<Reproduced> {
  const groups = bySuite(runs.options.checks, testFiles);
  if (groups.size === 0)
    return { kind: 'unrunnable', reason: `No test command was found for ${testFiles.join(', ')}.` };
  await runs.worktree.moveTo(commit);
  const tests: TestResult[] = [];
  for (const [suite, files] of groups) {
    const outcome = await reproduceIn(runs, base, commit, { suite, files }, issue);
    if (outcome.kind === 'reproduced') tests.push(...outcome.tests);
    else if (outcome.kind !== 'passes') return outcome;
  }
  return tests.length > 0 ? { kind: 'reproduced', tests } : { kind: 'passes' };
}
