import type { Suite } from '../../domain/checks';
import { isNamedAsATest, testFilesOf } from '../suites';
import { holds } from '../tree';
import { NotReady } from '../worktree/commands';
import { runAndCompare } from './compare';
import type { Comparison } from './comparison';
import { nearnessTo } from './nearness';
import { notReady } from './unloaded';

const SECOND = 1000;
const FIRST_BATCH = 4;
/** Windows takes only 8,191 characters in a command. */
const LARGEST_BATCH = 80;
const LONGEST_BATCH = 20 * SECOND;
const SHORTEST_RUN = 8 * SECOND;
const SURELY_QUICK = 10 * SECOND;

/** What the runs so far suggest that one more file costs, and starting the runner. Nothing before the first. */
function paceOf({ done }: Comparison, suite: Suite) {
  const runs = done.flatMap(({ selection, run }) =>
    selection.suite === suite && selection.files
      ? [{ count: selection.files.length, time: run.milliseconds }]
      : [],
  );
  if (runs.length === 0) return undefined;
  const start = Math.min(...runs.map(({ time }) => time)) * (runs.length > 1 ? 0.8 : 0);
  const sum = (numbers: number[]) => numbers.reduce((all, one) => all + one, 0);
  return { start, perFile: sum(runs.map(({ time }) => time - start)) / sum(runs.map(({ count }) => count)) };
}

/** Runs the whole suite if that fits before `deadline`, else its files in batches, the nearest to the change first. */
async function runSuiteUntil(
  comparison: Comparison,
  suite: Suite,
  files: string[],
  deadline: number,
  nearness: () => Promise<(test: string) => number>,
): Promise<void> {
  const { runs, findings } = comparison;
  const known = await runs.durationOf({ suite });
  let ranWhole = comparison.done.some(({ selection }) => selection.suite === suite && !selection.files);
  let open = files;
  for (let size = FIRST_BATCH; !findings.hasFailed; size *= 4) {
    open = open.filter((file) => !findings.hasEntryFor(file));
    const left = runs.isUnhurried ? Infinity : deadline - runs.spent;
    if (left < SHORTEST_RUN || (ranWhole && (open.length === 0 || suite.runner === 'other'))) break;
    const pace = paceOf(comparison, suite);
    const whole = known ?? (pace && pace.start + pace.perFile * files.length);
    const isWorthIt = (time: number) =>
      time < SURELY_QUICK || open.length > files.length / 2 || runs.isUnhurried;
    const fits = whole === undefined ? files.length <= FIRST_BATCH : whole < 0.4 * left && isWorthIt(whole);
    if (!ranWhole && (fits || files.length === 0 || suite.runner === 'other')) {
      ranWhole = true;
      const { ending } = await runAndCompare(
        comparison,
        { suite },
        { most: Math.max(0.66 * left, 3 * SHORTEST_RUN) },
      );
      if (ending === 'passed') open.forEach((file) => exclude(comparison, suite, file));
      // After a failure, a runner may have left out files that it can run.
      if (ending === 'passed' || (ending === 'timed-out' && runs.isUnhurried)) return;
      continue;
    }
    if (open.length === 0) break;

    const score = await nearness();
    const scores = new Map(open.map((file) => [file, score(file)]));
    open.sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
    const affordable = pace ? Math.floor(Math.min(LONGEST_BATCH, left / 3) / pace.perFile) : size;
    const batch = open.splice(0, Math.max(1, Math.min(size, affordable, LARGEST_BATCH)));
    const most = Math.min(0.66 * left, 2 * LONGEST_BATCH + 2 * (pace?.perFile ?? 0) * batch.length);
    await runAndCompare(comparison, { suite, files: batch }, { most });
    if (batch.some((file) => findings.hasEntryFor(file)) || comparison.done.at(-1)?.run.ending === 'passed')
      batch.forEach((file) => exclude(comparison, suite, file));
    else for (const file of batch) findings.leaveOut(file, 'undecided', `${file} gave no result.`);
  }
  findings.expect(files.filter((file) => !ranWhole || isNamedAsATest(file)));
  if (!ranWhole && (files.length === 0 || suite.runner === 'other'))
    findings.leaveOut(findings.command(suite), findings.hasFailed ? 'stopped' : 'time');
}

/** A file that was asked for and gave no result holds no test that this command runs. */
function exclude({ findings }: Comparison, suite: Suite, file: string): void {
  if (!findings.hasEntryFor(file) && isNamedAsATest(file) && suite.runner !== 'other')
    findings.leaveOut(file, 'excluded');
}

/** A suite that cannot start gives each of its files an entry, and the other suites still run. */
export async function unlessNotReady(comparison: Comparison, suite: Suite, work: () => Promise<unknown>) {
  const { runs, findings, head } = comparison;
  try {
    await work();
  } catch (error) {
    if (!(error instanceof NotReady)) throw error;
    const files = testFilesOf(runs.options.checks, suite, (await runs.tree(head)).paths);
    const hasRun = comparison.done.some(({ selection }) => selection.suite === suite);
    const reason = notReady(error.message);
    if (hasRun || files.length === 0) findings.doubt(findings.command(suite), 'worktree', reason);
    else for (const file of files) findings.leaveOut(file, 'worktree', reason);
  }
}

/** Runs the suites' tests with the change until `deadline`, which is a value of `runs.spent`. */
export async function runSuites(
  comparison: Comparison,
  suites: Suite[],
  related: string[],
  deadline: number,
) {
  const { runs, head, changed } = comparison;
  const { paths } = await runs.tree(head);
  let ranking: ReturnType<typeof nearnessTo> | undefined;
  const nearness = () => (ranking ??= nearnessTo(comparison, related));
  const queue = suites.map((suite) => ({ suite, files: testFilesOf(runs.options.checks, suite, paths) }));
  for (const [at, { suite, files }] of queue.entries()) {
    const waiting = queue.slice(at);
    const isOwn = changed.some((file) => holds(suite.folder, file));
    const share = Math.max(
      files.length / waiting.reduce((sum, one) => sum + one.files.length, 1),
      1 / waiting.length,
      isOwn ? 0.6 : 0.3,
    );
    const until = runs.spent + (deadline - runs.spent) * share;
    await unlessNotReady(comparison, suite, () => runSuiteUntil(comparison, suite, files, until, nearness));
  }
}
