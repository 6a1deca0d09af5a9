import type { Selection } from '../run-suite';
import { statesIn, type Comparison } from './compare';
import { layOver } from './lay-over';
import { commandOf, failedIn } from './results';

/** A change cannot vouch for itself by editing tests, so it is also run against `paths` as the base has them. */
export async function runOldTests(
  { runs, evidence, base, head }: Comparison,
  selections: Selection[],
  paths: string[],
): Promise<void> {
  const { commit, laid } = await layOver(runs.options.checkout, head, base, paths);
  if (laid.length === 0) return;
  for (const selection of selections) {
    const before = await runs.baseline(base, selection);
    if (!before || before.ending === 'timed-out') continue;
    const run = await runs.run(commit, selection, 'change', before.milliseconds);
    const stateBefore = statesIn(before);
    const name =
      failedIn(run).find((test) => stateBefore(test) === 'passed')?.name ??
      (run.ending === 'timed-out' ? commandOf(run) : undefined);
    if (name === undefined) continue;
    evidence.doubts.add(`"${name}" passed on the base, and fails without the change's edits to the tests.`);
    return;
  }
}
