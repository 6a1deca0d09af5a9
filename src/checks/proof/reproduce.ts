import type { TestResult } from '../../domain/proof/proof';
import { changedPaths } from '../../git/changes';
import { readFiles } from '../../git/trees';
import { keepEnds } from '../process/output';
import type { Selection } from '../run-suite';
import type { Runs } from '../runs';
import { bySuite } from '../suites';
import { folderContains } from '../tree';
import { whyNotReproduced, MENTIONS_HANG, type ReportedIssue } from './cause';
import { GENERAL_REMEDY } from './missing-files';
import { commandOf, COMMAND, didNotLoad, failedIn, hangOf, isHang, isWholeFile, resultsOf } from './results';
import { editOf } from './test-edits';
import { causeIn, nearbyLoadError, notReady } from './unloaded';

export type Reproduced =
  /** `tests` are the new or changed tests that fail. */
  | { kind: 'reproduced'; tests: TestResult[] }
  | { kind: 'passes' }
  /** `feedback` is for the tester's next try. */
  | { kind: 'broken'; feedback: string }
  | { kind: 'unrunnable'; reason: string };

const KEPT_FEEDBACK = 1200;

const broken = (feedback: string): Reproduced => ({ kind: 'broken', feedback });

/** Whether the tests' files were only added to, so that no old test was meant to change. */
async function wereOnlyAddedTo({ options }: Runs, base: string, commit: string, files: string[]) {
  const [before, after] = await Promise.all([
    readFiles(options.repository, base, files),
    readFiles(options.repository, commit, files),
  ]);
  return [...before].every(
    ([file, text]) => editOf(text.toString(), after.get(file)?.toString() ?? '').removed.length === 0,
  );
}

async function reproduceIn(
  runs: Runs,
  base: string,
  commit: string,
  selection: Selection & { files: string[] },
  issue: ReportedIssue,
): Promise<Reproduced> {
  const { suite, files } = selection;
  const changed = await changedPaths(runs.options.repository, base, commit);
  // Tests that are already there are judged as they are, with no run to compare.
  const areWritten = files.some((file) => changed.includes(file));
  const before = areWritten ? await runs.onBase(base, selection) : undefined;
  if (before && failedIn(before).some((test) => test.id === COMMAND) && !before.tests?.length) {
    return {
      kind: 'unrunnable',
      reason: `\`${commandOf(before)}\` fails on the base without naming a test, so it cannot show that the new one fails: ${causeIn(before.output)} Fix that failure, or have the command write JUnit XML or TAP, then run the tests again.`,
    };
  }
  const expected =
    before?.ending === 'timed-out'
      ? 0
      : (before?.milliseconds ?? (areWritten || MENTIONS_HANG.test(issue.text) ? 0 : undefined));
  const run = await runs.onBase(commit, selection, { expected });
  if (!run) return broken(`${files.join(', ')} does not exist.`);

  const earlier = new Map(resultsOf(before).map((test) => [test.id, test]));
  // A runner's configuration or loose filter may add other files, whose failures show nothing.
  const isChosen = ({ path = '' }: TestResult) =>
    before !== undefined || files.some((file) => folderContains(path.replace(/^\.$/, ''), file));
  const results = resultsOf(run).filter(isChosen);
  const failing =
    run.ending === 'timed-out'
      ? files.map((file) => hangOf(run, file))
      : failedIn(run).filter((test) => isChosen(test) && earlier.get(test.id)?.status !== 'failed');
  const unloaded = failedIn(run).find((test) => isWholeFile(test) && earlier.has(test.id));
  if (unloaded)
    return {
      kind: 'unrunnable',
      reason: `${unloaded.name} cannot be loaded even without the new test: ${causeIn(unloaded.message)} ${GENERAL_REMEDY}`,
    };

  const { paths } = await runs.tree(commit);
  const problems = failing.flatMap((test) => {
    const problem = whyNotReproduced(test, { runner: suite.runner, issue, paths, testFiles: files });
    return problem
      ? [
          `"${test.name}" fails for the wrong reason. ${problem}\n${keepEnds(test.message ?? '', KEPT_FEEDBACK)}`,
        ]
      : [];
  });
  if (problems.length > 0) {
    const loadError = !before && failing.some(didNotLoad) && (await nearbyLoadError(runs, base, selection));
    return loadError
      ? { kind: 'unrunnable', reason: notReady(loadError) }
      : broken(problems.slice(0, 2).join('\n\n'));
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

  const isNew = ({ id }: TestResult) => !earlier.has(id);
  const regressed = failing.find(
    (test) => !isNew(test) && !results.some((other) => isNew(other) && other.id.startsWith(test.id)),
  );
  if (regressed && results.some(isNew) && (await wereOnlyAddedTo(runs, base, commit, files)))
    return broken(
      `"${regressed.name}" passed before and fails beside your test. Undo what your test changes for others, and put new assertions only in new tests.\n${keepEnds(regressed.message ?? '', KEPT_FEEDBACK)}`,
    );

  const again = new Set(
    failedIn(
      await runs.run(commit, selection, 'base', { expected: run.milliseconds }, ' on the base again'),
    ).map((test) => test.id),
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
  issue: ReportedIssue,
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
