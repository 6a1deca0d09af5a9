import type { Reproduction, Run, TestResult } from '../../domain/proof/proof';
import { readFiles } from '../../git/trees';
import type { Selection } from '../run-suite';
import { folderContains } from '../tree';
import { selectionsOf } from './changed-tests';
import { compare } from './compare';
import { withEntry, type Comparison } from './comparison';
import { overlayPaths } from './overlay';
import { commandOf, COMMAND, didNotLoad, failedIn, hangOf, isHang, isWholeFile, statesIn } from './results';
import { narrowed } from './selections';
import { recordNotReady } from './unloaded';

/** Tests of one suite that have failed on the base and pass with the change. */
export interface ReproducedTests {
  selection: Selection;
  /** As they failed, which may be as a whole file. */
  failures: TestResult[];
  passing: TestResult[];
  /** The base and the change, each with these tests. */
  before: string;
  after: string;
  milliseconds: number;
}

export const isWhole = (test: TestResult) => isWholeFile(test) || test.id === COMMAND;

/** The tests that a failure represents in a run with the change. Of a whole file, those whose names are new to it. */
export async function testsBehind(
  { runs, base }: Comparison,
  failure: TestResult,
  run: Run,
): Promise<TestResult[]> {
  if (!isWhole(failure)) return [failure];
  if (!run.tests?.length) return [{ ...failure, id: COMMAND, name: commandOf(run), path: undefined }];
  const own = run.tests.filter(
    (test) =>
      !isWhole(test) &&
      (failure.id === COMMAND || folderContains(failure.id.replace(/^\.$/, ''), test.path ?? '')),
  );
  const texts = await readFiles(runs.options.repository, base, [
    ...new Set(own.flatMap(({ path }) => path ?? [])),
  ]);
  const added = own.filter(({ name, path = '' }) => {
    const [last = ''] = name
      .replace(/\[.*/, '')
      .split(/ > |::|\.(?=\w+$)/)
      .slice(-1);
    return !texts.get(path)?.includes(last.split(' ').slice(-4).join(' '));
  });
  return added.length > 0 ? added : own.length > 0 ? own : [failure];
}

export function recordReproduced(
  comparison: Comparison,
  selection: Selection,
  failure: TestResult,
  test: TestResult,
) {
  const before = isHang(failure) ? 'timed-out' : 'failed';
  const recorded = withEntry(comparison, selection, { ...test, message: failure.message });
  comparison.findings.add(recorded, { before, after: 'passed', part: 'reproduction' });
  comparison.findings.shown.add(test.id);
}

/** Records a test of the reproduction that did not pass. */
async function recordNotFixed(
  comparison: Comparison,
  selection: Selection,
  run: Run,
  failure: TestResult,
  notFixed: TestResult,
) {
  const { findings, missingFiles } = comparison;
  const stopper = failedIn(run).find(({ id }) => id === notFixed.id) ?? failedIn(run).find(didNotLoad);
  const state = statesIn(run)(notFixed);
  const after = state === 'not-run' && stopper ? 'failed' : state;
  const message = after === 'timed-out' ? hangOf(run, notFixed.name).message : stopper?.message;
  const test = withEntry(comparison, selection, { ...notFixed, message });
  const subject = `"${test.name}", which shows the issue,`;
  const missing = after === 'failed' && (await missingFiles.namedBy(test));
  findings.add(test, { before: isHang(failure) ? 'timed-out' : 'failed', after, part: 'reproduction' });
  if (missing) recordNotReady(comparison, test, `${subject} could not run. ${missing}`);
  else if (after === 'failed' || after === 'timed-out') {
    const reason = `${subject} ${after === 'failed' ? 'still fails' : 'timed out'}.`;
    findings.markBroken(test, reason);
    if (findings.reproduction.state !== 'fails') findings.reproduction = { state: 'fails', reason };
  } else findings.unconfirm(`${subject} ${after === 'skipped' ? 'was skipped' : 'did not run'}.`);
}

/** Runs the reproduction with the change, as it was written, whatever the change has made of its files. */
export async function runReproduction(
  comparison: Comparison,
  reproduction: Reproduction,
): Promise<ReproducedTests[]> {
  const { runs, findings, head } = comparison;
  const { commit, replaced } = await overlayPaths(
    runs.options.repository,
    head,
    reproduction.commit,
    reproduction.paths,
  );
  for (const path of replaced)
    findings.caveats.add(`The change removes or alters the test in ${path}, so it was run as first written.`);
  const selections = selectionsOf(comparison, reproduction.paths);
  const shown: ReproducedTests[] = [];
  const unjudged = new Set(reproduction.tests);
  for (const all of selections) {
    const failures = reproduction.tests.filter(
      ({ path }) =>
        selections.length === 1 || !path || (all.files?.some((file) => file.startsWith(path)) ?? true),
    );
    if (failures.length === 0 || findings.hasFailed) continue;
    const selection = all.suite.runner === 'pytest' ? narrowed(all, failures) : all;
    // A hang is ended early. How long the tests take when they end is known only if they once did.
    const expected = (await runs.durationOf(all)) ?? (failures.some(isHang) ? 0 : undefined);
    const run = await runs.run(commit, selection, 'change', { expected });
    const stateNow = statesIn(run);
    const passing: TestResult[] = [];
    const judged = new Set<string>();
    for (const failure of failures) {
      unjudged.delete(failure);
      const tests = run.ending === 'timed-out' ? [failure] : await testsBehind(comparison, failure, run);
      const anyPasses = tests.some((test) => stateNow(test) === 'passed');
      for (const test of tests) {
        const passes = stateNow(test) === 'passed' && !(isWhole(test) && run.ending === 'timed-out');
        // Which tests of a file that failed as a whole are old ones, only the base can tell.
        if (!passes && anyPasses && reproduction.source !== 'existing') continue;
        judged.add(test.id);
        if (!passes) await recordNotFixed(comparison, selection, run, failure, test);
        else {
          recordReproduced(comparison, selection, failure, test);
          passing.push(test);
        }
      }
    }
    if (replaced.length === 0 && findings.reproduction.state !== 'fails')
      await compare(comparison, selection, run, { except: judged });
    const { milliseconds } = run;
    if (passing.length > 0)
      shown.push({ selection, failures, passing, before: reproduction.commit, after: commit, milliseconds });
  }
  const [missed] = unjudged;
  if (missed) findings.unconfirm(`"${missed.name}", which shows the issue, did not run.`);
  return shown;
}
