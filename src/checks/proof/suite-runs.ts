import type { Suite } from '../../domain/proof/checks';
import { testFilesOf } from '../suites';
import { folderContains } from '../tree';
import { NotReady } from '../worktree/commands';
import { SuiteRun } from './batches';
import type { Comparison } from './comparison';
import { proximityTo } from './proximity';
import { notReady } from './unloaded';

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
    if (hasRun || files.length === 0) findings.markUnverified(findings.command(suite), 'worktree', reason);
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
  let ranking: ReturnType<typeof proximityTo> | undefined;
  const proximity = () => (ranking ??= proximityTo(comparison, related));
  const queue = suites.map((suite) => ({ suite, files: testFilesOf(runs.options.checks, suite, paths) }));
  for (const [at, { suite, files }] of queue.entries()) {
    const waiting = queue.slice(at);
    const isOwn = changed.some((file) => folderContains(suite.folder, file));
    const share = Math.max(
      files.length / waiting.reduce((sum, one) => sum + one.files.length, 1),
      1 / waiting.length,
      isOwn ? 0.6 : 0.3,
    );
    const until = runs.spent + (deadline - runs.spent) * share;
    await unlessNotReady(comparison, suite, () =>
      new SuiteRun(comparison, suite, files, until, proximity).run(),
    );
  }
}
