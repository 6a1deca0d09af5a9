import type { Run } from '../../domain/proof/proof';
import type { Selection } from '../run-suite';
import type { Limits } from '../runs';
import { withEntry, type Comparison } from './comparison';
import { judgeFailures } from './failures';
import { commandOf, COMMAND, didNotLoad, failedIn, ranNothing, resultsOf } from './results';

/** The base gets less time than the change had, so that finishing there shows a real difference. */
const BASE_SHARE = 0.75;

/** pytest's plugins may run several files at once, or shuffle their tests. */
function mixesFiles({ tests = [], output }: Run): boolean {
  const stretches = tests.filter(({ path }, at) => path !== tests[at - 1]?.path).map(({ path }) => path);
  return (
    new Set(stretches).size < stretches.length ||
    /\bworkers?\b|\bgw0\b|bringing up nodes|random/i.test(output)
  );
}

/** The files whose tests ran to their end. A run that was cut off may have been in the middle of its last one. */
function finishedIn({ suite }: Selection, run: Run): string[] {
  if (run.ending === 'timed-out' && suite.runner === 'pytest' && mixesFiles(run)) return [];
  const tests = resultsOf(run).filter((test) => test.status !== 'skipped' && !didNotLoad(test));
  const files = new Set(tests.flatMap(({ path }) => (path && /\.\w+$/.test(path) ? [path] : [])));
  if (run.ending === 'timed-out') files.delete(tests.at(-1)?.path ?? '');
  return [...files];
}

/** A command that names no tests and exits 0 counts as passing, unless it may have run nothing. */
async function judgeExitCode(comparison: Comparison, selection: Selection, run: Run): Promise<void> {
  const { runs, findings, base } = comparison;
  const test = withEntry(comparison, selection, { id: COMMAND, name: commandOf(run), status: 'passed' });
  const isSilent = run.output === '' && (await runs.onBase(base, selection))?.ending !== 'failed';
  if (ranNothing(run) || isSilent) {
    const reason = `\`${test.name}\` ${isSilent ? 'printed nothing, so nothing shows that a test ran' : 'ran no tests'}.`;
    findings.leaveOut(test.entry, 'excluded', reason);
    findings.caveats.add(reason);
    return;
  }
  findings.add(test, { before: 'not-run', after: 'passed', part: 'passing' });
  findings.finish(test.entry);
  findings.caveats.add(`\`${test.name}\` names no tests, so it is judged by its exit code.`);
}

/** Tells tests that are slow from tests that the change makes hang. Only the same selection, ending on the base, shows a hang. */
async function judgeTimeOut(comparison: Comparison, selection: Selection, run: Run): Promise<void> {
  const { runs, findings, base, head } = comparison;
  const timedOut = (one: Run) =>
    `\`${commandOf(one)}\` timed out after ${Math.round(one.milliseconds / 1000)} s`;
  const before = await runs.onBase(base, selection, { most: run.milliseconds * BASE_SHARE });
  if (before?.ending === 'timed-out') {
    const reason = `${timedOut(run)}, and is as slow on the base.`;
    const [file, ...others] = selection.files ?? [];
    if (selection.suite.runner === 'other')
      findings.leaveOut(findings.command(selection.suite), 'time', reason);
    else if (file === undefined) findings.caveats.add(`Partial: ${reason}`);
    else if (others.length === 0) findings.leaveOut(file, 'time', reason);
    return;
  }

  const again = await runs.run(head, selection, 'change', { expected: before?.milliseconds }, ' again');
  if (again.ending !== 'timed-out') return compare(comparison, selection, again);
  const message = again.output.slice(-800);
  const test = withEntry(comparison, selection, {
    id: COMMAND,
    name: commandOf(again),
    status: 'failed',
    message,
  });
  if (again.milliseconds < 2 * (before?.milliseconds ?? 0)) {
    const remedy =
      'It is nearly as slow on the base. Run the full suite, or raise "timeLimitSeconds" in .fixwright.json.';
    findings.markUnverified(test.entry, 'undecided', `${timedOut(again)} with the change. ${remedy}`);
    return;
  }
  findings.add(test, { before: before ? 'passed' : 'not-run', after: 'timed-out', part: 'broken' });
  const difference = before ? ', but finishes without it' : '';
  findings.markBroken(
    test,
    `${timedOut(again)} with the change${difference}. Look for a loop that never ends.`,
  );
}

/** Records a run with the change in the ledger, except the tests in `except`. The base is run only for what failed. */
export async function compare(
  comparison: Comparison,
  selection: Selection,
  run: Run,
  { except = new Set<string>(), isOutOfTime = false } = {},
): Promise<void> {
  const { findings, done } = comparison;
  done.push({ selection, run });
  const results = resultsOf(run).map((test) => withEntry(comparison, selection, test));
  const own = results.filter(({ id }) => !except.has(id));
  for (const test of own.filter(({ status }) => status === 'passed'))
    findings.add(test, { before: 'not-run', after: 'passed', part: 'passing' });
  for (const { id } of failedIn(run)) findings.everFailed.add(id);

  if (!selection.names) {
    for (const file of finishedIn(selection, run)) findings.finish(file);
    for (const { entry, path, id, status } of results) {
      if (run.ending === 'timed-out') break;
      if (status === 'skipped') findings.leaveOut(entry, 'checkout', `The tests of ${entry} are skipped.`);
      else if (entry !== path && id !== COMMAND) findings.finish(entry);
    }
  }
  const failing = own.filter(({ status }) => status === 'failed');
  if (failing.length > 0) await judgeFailures(comparison, selection, run, failing);
  if (findings.hasFailed) return;
  if (run.ending === 'timed-out' && !isOutOfTime) return judgeTimeOut(comparison, selection, run);
  if (run.ending === 'passed' && !selection.files && ranNothingByName(run))
    await judgeExitCode(comparison, selection, run);
}

const ranNothingByName = (run: Run) => !run.tests?.some(({ status }) => status !== 'skipped');

export async function runAndCompare(
  comparison: Comparison,
  selection: Selection,
  limits?: Limits,
): Promise<Run> {
  const run = await comparison.runs.run(comparison.head, selection, 'change', limits);
  // A run that only used up its share has not hung, and other tests can use the time that the base would take.
  const isOutOfTime = run.wasProgressing && limits?.most !== undefined && !comparison.runs.hasFullTime;
  await compare(comparison, selection, run, { isOutOfTime });
  return run;
}
