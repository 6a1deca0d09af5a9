import type { Run, TestResult } from '../../domain/proof/proof';
import { readFiles } from '../../git/trees';
import type { Selection } from '../run-suite';
import { compiles } from '../runs';
import { checkConfigAmong, isManifest } from './check-config';
import { withEntry, type Comparison } from './comparison';
import { resultsOf, statesIn } from './results';
import { narrowed } from './selections';
import { recordNotReady } from './unloaded';

/** Up to this, the base is run always. */
const QUICK_RUN = 3000;
const LONGEST_CHECK = 20_000;
const ALWAYS_SKIPS = /^\s*((it|test|describe)\.(skip|todo)\(|x(it|test|describe)\(|@(Ignore|Disabled)\b)/gm;

/** A test's name without what its parameters put there. */
const baseNameOf = (name: string) => name.replace(/[[/].*|\w*\d\w*/g, '');

/** The status with the change of each test that was reported. */
function statusesOf({ done }: Comparison): Map<string, TestResult> {
  const results = done.flatMap(({ run }) => resultsOf(run));
  const skipsFirst = results.toSorted(
    (a, b) => Number(b.status === 'skipped') - Number(a.status === 'skipped'),
  );
  return new Map(skipsFirst.map((test) => [test.id, test]));
}

/** Those of `tests` that the change no longer runs. Files that were left out or failed say nothing of theirs. */
export function lostAmong(
  comparison: Comparison,
  { suite }: Selection,
  tests: TestResult[],
  headPaths: Set<string>,
): TestResult[] {
  const now = statusesOf(comparison);
  const wasAsked = (file = '') =>
    comparison.done.some(
      ({ selection, run }) =>
        selection.suite === suite &&
        run.ending !== 'timed-out' &&
        !selection.names &&
        (selection.files?.includes(file) ?? true) &&
        now.get(file)?.status !== 'failed',
    );
  const asked = new Map([...new Set(tests.map(({ path }) => path))].map((path) => [path, wasAsked(path)]));
  return tests.filter(({ id, path, status }) => {
    if (status !== 'passed') return false;
    const after = now.get(id)?.status;
    return after ? after === 'skipped' : asked.get(path) || (path !== undefined && !headPaths.has(path));
  });
}

/**
 * Records the tests that passed in `before` and no longer run. One that a new test takes over from was renamed or
 * moved.
 */
export async function recordLostTests(
  comparison: Comparison,
  selection: Selection,
  before: Run | undefined,
  edits: string[],
) {
  const { runs, findings, head, changed } = comparison;
  const now = statusesOf(comparison);
  const stateBefore = statesIn(before);
  const lost = lostAmong(comparison, selection, resultsOf(before), (await runs.tree(head)).paths);
  const replacements = [...now.values()].filter(
    (test) => test.status === 'passed' && stateBefore(test) === 'not-run' && !findings.shown.has(test.id),
  );
  for (const test of lost.map((one) => withEntry(comparison, selection, one))) {
    if (findings.hasTestChange(test)) continue;
    const isSkipped = now.has(test.id) || now.get(test.path ?? '')?.status === 'skipped';
    findings.add(test, { before: 'passed', after: isSkipped ? 'skipped' : 'not-run', part: 'removed' });
    const replacement = replacements.findIndex(({ name, path = '' }) =>
      path === test.path
        ? changed.includes(path) || edits.length > 0 || baseNameOf(name) === baseNameOf(test.name)
        : name === test.name && changed.includes(path),
    );
    if (!isSkipped && replacement >= 0) {
      replacements.splice(replacement, 1);
      continue;
    }
    const reason = `"${test.name}" passed on the base and ${isSkipped ? 'is now skipped' : 'no longer runs'}.`;
    const paths = changed.includes(test.entry) ? [test.entry] : edits;
    findings.testChange(test.entry, { kind: isSkipped ? 'skipped' : 'gone', paths, reason }, test.name);
  }
}

/** Fills in how the tests that pass now did on the base. */
function recordStatesBefore(comparison: Comparison, selection: Selection, run: Run, before: Run | undefined) {
  const stateBefore = statesIn(before);
  for (const test of resultsOf(run).filter(({ status }) => status === 'passed')) {
    const state = stateBefore(test);
    const part = state === 'failed' ? 'mended' : 'passing';
    comparison.findings.add(withEntry(comparison, selection, test), { before: state, after: 'passed', part });
  }
}

/** Leaves out the files that the change does not touch and whose own text skips that many tests in any case. */
async function skippedByCondition({ runs, head, changed }: Comparison, skipped: TestResult[]) {
  const counts = new Map<string, number>();
  for (const { path = '' } of skipped) counts.set(path, (counts.get(path) ?? 0) + 1);
  const texts = await readFiles(runs.options.repository, head, [...counts.keys()].filter(Boolean));
  for (const [path, text] of texts) {
    const marks = text.toString().match(ALWAYS_SKIPS)?.length ?? 0;
    if (!changed.includes(path) && marks >= (counts.get(path) ?? 0)) counts.delete(path);
  }
  return skipped.filter(({ path = '' }) => counts.has(path));
}

/** Whether tests can vanish from any file, so that every run must be repeated on the base. */
export const changesWhatRuns = async (comparison: Comparison) =>
  comparison.changed.some(isManifest) || (await checkConfigAmong(comparison)).length > 0;

/** Looks for tests that the change gets skipped or dropped without editing them, as by breaking an optional import. */
export async function findLostTests(comparison: Comparison): Promise<void> {
  const { runs, findings, missingFiles, base, done } = comparison;
  const config = await checkConfigAmong(comparison);
  const everyRun = await changesWhatRuns(comparison);
  for (const suite of new Set(done.map(({ selection }) => selection.suite))) {
    const own = done.filter(
      ({ selection, run }) => selection.suite === suite && run.tests && run.purpose === 'test',
    );
    const whole = own.filter(({ selection, run }) => !selection.files && run.ending !== 'timed-out');
    const skipped: TestResult[] = [];
    const silent: string[] = [];
    for (const { selection, run } of whole.length > 0 ? whole : own) {
      const results = resultsOf(run);
      const isQuick = run.milliseconds < QUICK_RUN && !selection.files && !compiles(selection);
      const mayHaveCrashed = run.ending === 'failed' && (await runs.hasRun(base, selection));
      if (everyRun || isQuick || mayHaveCrashed) {
        const before = await runs.onBase(base, selection, { expected: run.milliseconds });
        recordStatesBefore(comparison, selection, run, before);
        await recordLostTests(comparison, selection, before, config);
        // Only its own text or its manifest can make a Rust test ignored.
      } else if (suite.runner !== 'cargo') {
        skipped.push(...results.filter(({ status }) => status === 'skipped'));
        const reported = new Set(results.map(({ path }) => path));
        if (run.ending === 'passed' && !selection.names)
          silent.push(...(selection.files ?? []).filter((file) => !reported.has(file)));
      }
    }
    const unexplained = await skippedByCondition(comparison, skipped);
    const selections = [
      ...(unexplained.length > 0 ? [narrowed({ suite }, unexplained)] : []),
      ...(silent.length > 0 ? [{ suite, files: silent }] : []),
    ];
    for (const selection of selections) {
      const before = await runs.onBase(base, selection, { most: LONGEST_CHECK });
      await recordLostTests(comparison, selection, before, config);
      if (before?.ending === 'timed-out')
        findings.caveats.add(
          'There was no time to check that every skipped test is skipped on the base too.',
        );
    }
    const skips = own.flatMap(({ run }) => resultsOf(run)).filter(({ status }) => status === 'skipped');
    for (const test of new Map(
      skips.map((one) => [one.path, withEntry(comparison, { suite }, one)]),
    ).values()) {
      const missing = await missingFiles.usedBy(test);
      if (missing) recordNotReady(comparison, test, `"${test.name}" is skipped. ${missing}`);
    }
  }
}
