import type { ProvenTest, Run } from '../../domain/proof/proof';
import { renamesBetween } from '../../git/changes';
import { keepEnds } from '../process/output';
import type { Selection } from '../run-suite';
import type { Side } from '../runs';
import type { Comparison } from './comparison';
import type { LedgerTest } from './findings';
import { overlayPaths } from './overlay';
import { didNotLoad, resultsOf, statesIn } from './results';
import { narrowed } from './selections';
import { recordNotReady, recordUnloaded, nearbyLoadError } from './unloaded';

/** Above this, only the tests that failed are run again. */
const QUICK_RUN = 10_000;

/** How often, at most, a test that may be flaky is run again on each side, and for how long. */
const REPEATS = { change: 3, base: 6, milliseconds: 10_000 };

type Suspect = LedgerTest & { before: ProvenTest['before'] };

/** Without the numbers and addresses that differ from run to run. */
export const shapeOf = (message = '') =>
  message
    .split('\n', 3)
    .join()
    .replace(/0x[\da-f]+|\d+/gi, '0');

/** Failing on the base too excuses a test, unless the worktree is why it fails on both. */
async function recordOldFailure(comparison: Comparison, selection: Selection, run: Run, test: LedgerTest) {
  const { findings, missingFiles } = comparison;
  if (didNotLoad(test)) return recordUnloaded(comparison, selection, run, test);
  const missing =
    (await missingFiles.namedBy(test)) ??
    (await missingFiles.unbuiltFor(test)) ??
    (await missingFiles.usedBy(test));
  if (missing) recordNotReady(comparison, test, `"${test.name}" fails on the base too. ${missing}`);
  else findings.add(test, { before: 'failed', after: 'failed', part: 'already-failing' });
}

/** The selection and its tests under the names that their files have on the base. */
async function asOnBase({ runs, base, head }: Comparison, asked: Selection, tests: LedgerTest[]) {
  const renames = await renamesBetween(runs.options.repository, base, head);
  const selection = { ...asked, files: asked.files?.map((file) => renames.get(file) ?? file) };
  const old = tests.map((test) => {
    const path = test.path && renames.get(test.path);
    return test.path && path ? { ...test, path, id: path + test.id.slice(test.path.length) } : test;
  });
  return { selection, old };
}

/** Each test's state on the base. One that fails there in another way may be flaky, and is given a second run. */
async function statesOnBase(comparison: Comparison, asked: Selection, failing: LedgerTest[]) {
  const { runs, base } = comparison;
  const { selection, old } = await asOnBase(comparison, asked, failing);
  const before = await runs.onBase(base, selection);
  const first = statesIn(before);
  const shapes = new Map(resultsOf(before).map(({ id, message }) => [id, shapeOf(message)]));
  const unsure = old.filter(
    (test) =>
      first(test) === 'timed-out' ||
      (first(test) === 'failed' && !didNotLoad(test) && shapes.get(test.id) !== shapeOf(test.message)),
  );
  const again = unsure.length > 0 && (await runs.within(base, narrowed(selection, unsure)));
  const second = again ? statesIn(await runs.run(base, again, 'base')) : first;
  return failing.map((test, at): Suspect => {
    const there = old[at] ?? test;
    return { ...test, before: (unsure.includes(there) ? second : first)(there) };
  });
}

/** Of tests that failed and then passed, those that fail again with the change and in no run on the base. */
async function newlyFlaky({ runs, base, head }: Comparison, wide: Selection, tests: Suspect[]) {
  const selection = narrowed(wide, tests);
  const failingIn = async (commit: string, on: Side, turns: number) => {
    const there = await runs.within(commit, selection);
    const failed = new Set<Suspect>();
    const until = runs.spent + REPEATS.milliseconds;
    for (let turn = 0; there && turn < turns && runs.spent < until && failed.size < tests.length; turn++) {
      const state = statesIn(await runs.run(commit, there, on, {}, ' again, to see if a test is flaky'));
      for (const test of tests) if (state(test) === 'failed') failed.add(test);
    }
    return failed;
  };
  const now = await failingIn(head, 'change', REPEATS.change);
  const before = now.size > 0 ? await failingIn(base, 'base', REPEATS.base) : now;
  return [...now].filter((test) => !before.has(test));
}

/** Whether the tests pass once the reproduction is taken out of the change, so that it is what breaks them. */
async function passWithoutReproduction(comparison: Comparison, selection: Selection, broken: Suspect[]) {
  const { runs, base, head, reproduction } = comparison;
  if (!reproduction || broken.some(({ before }) => before !== 'passed')) return false;
  const isInvolved = selection.files?.some((file) => reproduction.paths.includes(file)) ?? true;
  const { commit, replaced } = await overlayPaths(runs.options.repository, head, base, reproduction.paths);
  const there = isInvolved && replaced.length > 0 && (await runs.within(commit, selection));
  if (!there) return false;
  const state = statesIn(await runs.run(commit, there, 'change', {}, ' without the new test'));
  return broken.every((test) => state(test) === 'passed');
}

async function recordBroken(comparison: Comparison, selection: Selection, broken: Suspect[]): Promise<void> {
  const { findings } = comparison;
  const byReproduction = await passWithoutReproduction(comparison, selection, broken);
  for (const test of broken) {
    const how = byReproduction
      ? 'fails when run with the test that was written for the issue, and passes without it'
      : test.before === 'passed'
        ? 'passed before the change and fails with it'
        : 'fails with the change';
    const reason = `"${test.name}" ${how}.`;
    findings.add(test, { before: test.before, after: 'failed', part: 'broken' });
    findings.markBroken(test, reason);
    if (byReproduction) findings.reproductionBreaks ??= `${reason}\n${keepEnds(test.message ?? '', 800)}`;
  }
}

/** Records those that the change did not break, and returns the others. */
async function suspectsAmong(comparison: Comparison, selection: Selection, run: Run, failing: LedgerTest[]) {
  const { runs, findings, missingFiles, base } = comparison;
  const suspects: Suspect[] = [];
  for (const test of await statesOnBase(comparison, selection, failing)) {
    const isNew = test.before === 'not-run';
    if (test.before === 'failed') await recordOldFailure(comparison, selection, run, test);
    else if (test.before === 'timed-out') {
      findings.add(test, { before: 'timed-out', after: 'failed', part: 'undecided' });
      const reason = `"${test.name}" fails with the change, and the base's run timed out before its result.`;
      findings.markUnverified(test.entry, 'undecided', reason);
    } else {
      const missing =
        (await missingFiles.namedBy(test)) ??
        (isNew && didNotLoad(test)
          ? ((await missingFiles.unbuiltFor(test)) ?? (await nearbyLoadError(runs, base, selection)))
          : undefined);
      if (missing) recordNotReady(comparison, test, `"${test.name}" could not run. ${missing}`);
      else suspects.push(test);
    }
  }
  return suspects;
}

/** Finds out, for each test that failed with the change, whether the change is why. */
export async function judgeFailures(
  comparison: Comparison,
  wide: Selection,
  run: Run,
  failing: LedgerTest[],
) {
  const { runs, findings, head } = comparison;
  const isQuick = run.milliseconds < QUICK_RUN && run.ending !== 'timed-out';
  const narrow = isQuick ? wide : narrowed(wide, failing);
  const rerun = async (selection: Selection, suspects: Suspect[]) => {
    const limits = { expected: run.milliseconds };
    const state = statesIn(await runs.run(head, selection, 'change', limits, ' again'));
    return suspects.filter((test) => state(test) !== 'passed');
  };

  const suspects = await suspectsAmong(comparison, narrow, run, failing);
  if (suspects.length === 0) return;
  const again = isQuick ? wide : narrowed(wide, suspects);
  const broken = await rerun(again, suspects);
  if (broken.length > 0) return recordBroken(comparison, again, broken);

  // Passing alone is not being flaky: the change may break a test only after others have run.
  const inOrder = again === wide || run.ending === 'timed-out' ? [] : await rerun(wide, suspects);
  const flaky = suspects.filter((one) => !inOrder.includes(one));
  const nowFlaky = flaky.length > 0 ? await newlyFlaky(comparison, wide, flaky) : [];
  for (const test of nowFlaky) {
    findings.add(test, { before: test.before, after: 'failed', part: 'undecided' });
    const reason = `"${test.name}" fails some of the time with the change, and never did on the base. Look for a race or for shared state.`;
    findings.markUnverified(test.entry, 'undecided', reason);
  }
  for (const test of flaky.filter((one) => !nowFlaky.includes(one))) {
    findings.add(test, { before: test.before, after: 'passed', part: 'flaky' });
    findings.finish(test.entry);
    findings.caveats.add(`"${test.name}" is flaky: it failed, then passed.`);
  }
  const stillSuspect = inOrder.length > 0 ? await suspectsAmong(comparison, wide, run, inOrder) : [];
  if (stillSuspect.length > 0) await recordBroken(comparison, wide, stillSuspect);
}
