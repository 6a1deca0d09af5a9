import type { ProvenTest, Run, TestResult } from '../../domain/proof';
import { keepEnds } from '../process/output';
import type { Selection } from '../run-suite';
import type { Runs } from '../runs';
import { holds } from '../tree';
import type { Evidence } from './evidence';
import { commandOf, COMMAND, failedIn, isWholeFile, ranNothing, resultsOf } from './results';

export interface Comparison {
  runs: Runs;
  evidence: Evidence;
  base: string;
  head: string;
  /** The change touches tests or configuration, so tests may have gone without any failing. */
  mayLoseTests: boolean;
  /** Commands that fail on both sides without naming a test. */
  unexplained: Run[];
}

/** Above this, only the files that failed are run again. */
const QUICK_RUN = 30_000;

export const keyOf = ({ suite }: Selection, id: string) =>
  id === COMMAND ? `${suite.folder} ${suite.command}` : id;

/** Gives the state of each test in a run. */
export function statesIn(run: Run | undefined): (test: TestResult) => ProvenTest['before'] {
  const results = resultsOf(run);
  const statuses = new Map(results.map((test) => [test.id, test.status]));
  const unloaded = results.filter(isWholeFile).map((test) => test.id.replace(/^\.$/, ''));
  return (test) => {
    const status = statuses.get(test.id);
    if (status || !run) return status ?? 'not-run';
    if (run.ending === 'timed-out') return 'timed-out';
    if (test.id === COMMAND) return run.ending === 'passed' ? 'passed' : 'not-run';
    if (
      isWholeFile(test) &&
      results.some((other) => holds(test.id, other.path ?? '') && other.status === 'passed')
    )
      return 'passed';
    return unloaded.some((path) => holds(path, test.path ?? '')) ? 'failed' : 'not-run';
  };
}

function narrowed(selection: Selection, tests: TestResult[]): Selection {
  const files = tests.flatMap((test) => (test.path && /\.\w+$/.test(test.path) ? [test.path] : []));
  return files.length === tests.length ? { suite: selection.suite, files: [...new Set(files)] } : selection;
}

async function judgeFailures(
  comparison: Comparison,
  selection: Selection,
  run: Run,
  before: Run | undefined,
  failing: TestResult[],
) {
  const { runs, evidence, base, head } = comparison;
  let stateBefore = statesIn(before);
  if (failing.some((test) => stateBefore(test) === 'timed-out')) {
    stateBefore = statesIn(await runs.baseline(base, narrowed(selection, failing)));
  }
  const suspects: TestResult[] = [];
  for (const test of failing) {
    const state = stateBefore(test);
    const key = keyOf(selection, test.id);
    if (state === 'failed')
      evidence.add(key, test, { before: state, after: 'failed', part: 'already-failing' });
    else if (state !== 'timed-out') suspects.push(test);
    else {
      evidence.add(key, test, { before: state, after: 'failed', part: 'undecided' });
      evidence.doubts.add(
        `"${test.name}" fails with the change, and the base's run timed out before its result.`,
      );
    }
    if (state === 'failed' && test.id === COMMAND) comparison.unexplained.push(run);
    if (state === 'failed' && isWholeFile(test))
      evidence.gaps.push(
        `Environment not ready: ${test.name} cannot be loaded on the base either. ${keepEnds(test.message ?? '', 300)}`,
      );
  }
  if (suspects.length === 0) return;

  const again =
    run.milliseconds < QUICK_RUN && run.ending !== 'timed-out' ? selection : narrowed(selection, suspects);
  const stateAgain = statesIn(await runs.run(head, again, 'change', run.milliseconds));
  for (const test of suspects) {
    const [key, state] = [keyOf(selection, test.id), stateBefore(test)];
    if (stateAgain(test) === 'passed') {
      evidence.add(key, test, { before: state, after: 'passed', part: 'flaky' });
      evidence.caveats.add(`"${test.name}" is flaky: it failed, then passed.`);
    } else {
      evidence.add(key, test, { before: state, after: 'failed', part: 'broken' });
      evidence.blame(
        `"${test.name}" ${state === 'passed' ? 'passed before the change and fails with it' : 'fails with the change'}.`,
        test,
      );
    }
  }
}

function judgeTimeOut(
  { runs, evidence }: Comparison,
  selection: Selection,
  run: Run,
  before: Run | undefined,
): void {
  const seconds = Math.round(run.milliseconds / 1000);
  if (!before || (before.ending !== 'timed-out' && before.milliseconds < runs.allowance / 2)) {
    const test = { name: commandOf(run), message: run.output.slice(-800) };
    const state = before ? (before.ending === 'passed' ? 'passed' : 'failed') : 'not-run';
    evidence.add(keyOf(selection, COMMAND), test, { before: state, after: 'timed-out', part: 'broken' });
    evidence.blame(
      `\`${commandOf(run)}\` timed out after ${seconds} s with the change${before ? ', but finishes without it' : ''}. Look for a loop that never ends.`,
      test,
    );
    return;
  }
  evidence.gaps.push(`\`${commandOf(run)}\` timed out after ${seconds} s, and is as slow on the base.`);
  evidence.caveats.add(
    `Partial: \`${commandOf(run)}\` timed out after ${seconds} s, so not all of its tests ran. It is as slow on the base.`,
  );
}

/** Tests that passed on the base and no longer run. One that a new test takes over from was renamed or moved. */
function judgeLosses({ evidence }: Comparison, run: Run, before: Run | undefined): void {
  const [stateBefore, stateNow] = [statesIn(before), statesIn(run)];
  const added = resultsOf(run).filter(
    (test) =>
      test.status === 'passed' && stateBefore(test) === 'not-run' && !evidence.isReproduction(test.id),
  );
  for (const test of resultsOf(before).filter(({ status }) => status === 'passed')) {
    const after = stateNow(test);
    if (after !== 'skipped' && after !== 'not-run') continue;
    evidence.add(test.id, test, { before: 'passed', after, part: 'removed' });
    const heir = added.findIndex(({ name, path }) => name === test.name || path === test.path);
    if (after === 'not-run' && heir >= 0) added.splice(heir, 1);
    else
      evidence.doubts.add(
        `"${test.name}" passed on the base and ${after === 'skipped' ? 'is now skipped' : 'no longer runs'}.`,
      );
  }
}

/** Sets a run with the change against the base, which is run only if that could tell something. */
export async function compare(
  comparison: Comparison,
  selection: Selection,
  run: Run,
  except: Set<string> = new Set(),
): Promise<void> {
  const { runs, evidence, base } = comparison;
  const results = resultsOf(run).filter((test) => !except.has(test.id));
  const failing = failedIn(run).filter((test) => !except.has(test.id));
  const isByExitCode = selection.suite.runner === 'other' && run.ending === 'passed';
  const isSilent = isByExitCode && run.output === '';
  const needsBase = failing.length > 0 || run.ending === 'timed-out' || comparison.mayLoseTests || isSilent;
  const before = needsBase ? await runs.baseline(base, selection) : await runs.cached(base, selection);
  if (before) runs.note(before, 'base');

  const stateBefore = statesIn(before);
  if (isByExitCode && !ranNothing(run) && !(isSilent && before?.ending === 'passed')) {
    results.push({ id: COMMAND, name: commandOf(run), status: 'passed' });
    evidence.caveats.add(`\`${commandOf(run)}\` names no tests, so it is judged by its exit code.`);
  }
  const passing = results.filter((test) => test.status === 'passed');
  for (const test of passing) {
    const state = stateBefore(test);
    evidence.add(keyOf(selection, test.id), test, {
      before: state,
      after: 'passed',
      part: state === 'failed' ? 'mended' : 'passing',
    });
  }
  if (failing.length > 0) await judgeFailures(comparison, selection, run, before, failing);
  if (run.ending === 'timed-out') judgeTimeOut(comparison, selection, run, before);
  if (failing.length > 0 && evidence.faults.length > 0) return;
  if (run.ending === 'timed-out') return;
  if (passing.length === 0 && failing.length === 0 && except.size === 0) {
    const gap = `\`${commandOf(run)}\` ${isSilent ? 'printed nothing, so nothing shows that a test ran' : 'ran no tests'}.`;
    evidence.gaps.push(gap);
    // Other tests may still give a result, which must not read as if this suite stood behind it.
    if (!selection.files) evidence.caveats.add(gap);
  }
  judgeLosses(comparison, run, before);
}

/** Runs a selection with the change, under a limit drawn from how long the base took, and compares. */
export async function runAndCompare(comparison: Comparison, selection: Selection): Promise<void> {
  const { runs, base, head } = comparison;
  const known = await runs.cached(base, selection);
  await compare(comparison, selection, await runs.run(head, selection, 'change', known?.milliseconds));
}
