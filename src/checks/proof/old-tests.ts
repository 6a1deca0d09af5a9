import path from 'node:path';
import type { Suite } from '../../domain/proof/checks';
import { readFiles } from '../../git/trees';
import type { Selection } from '../run-suite';
import { isTestFile } from '../tree';
import { changedTestsIn, selectionsOf, selectionsReading } from './changed-tests';
import { checkConfigAmong } from './check-config';
import { withEntry, type Comparison } from './comparison';
import { dataOfTests, recordEditedExamples, losesAnExample } from './expectations';
import { overlayPaths } from './overlay';
import { recordLostTests, lostAmong } from './lost-tests';
import { onlyEditedTests } from './python-tests';
import { commandOf, COMMAND, didNotLoad, failedIn, ranNothing, resultsOf, statesIn } from './results';
import { withRustTestsOf } from './rust-tests';
import { narrowed, withNames } from './selections';
import { unlessNotReady } from './suite-runs';
import { onlyAddsTests, weakeningOf } from './test-edits';
import { causeIn } from './unloaded';

/** A suite this quick is repeated whole when what all its tests share was edited. */
const QUICK_SUITE = 20_000;
const LONGEST_RUN = 60_000;
/** A runner loads these for tests that do not ask for them. */
const LOADED_UNASKED = /(^|\/)(__mocks__\/|(setup|spec_helper|bootstrap)[^/]*$)/i;

/** Notes what the change does to tests that were there. Returns the files in which it does more than add tests. */
async function editedTests({ runs, findings, base, head, changed }: Comparison): Promise<string[]> {
  const { repository } = runs.options;
  const paths = changed.filter((file) => isTestFile(file) || file.endsWith('.rs'));
  const [before, after] = await Promise.all([
    readFiles(repository, base, paths),
    readFiles(repository, head, paths),
  ]);
  return [...before].flatMap(([file, bytes]) => {
    const [old, now] = [bytes.toString(), after.get(file)?.toString()];
    if (now === undefined) return isTestFile(file) || old.includes('#[test]') ? [file] : [];
    findings.weakenings.set(file, weakeningOf(file, old, now));
    return onlyAddsTests(old, now) && !losesAnExample(file, old, now) ? [] : [file];
  });
}

/** A slow file need not run whole for an edit inside a few of its tests. */
async function withEditedNames({ runs, base, head }: Comparison, selection: Selection): Promise<Selection> {
  const { suite, files = [] } = selection;
  if (suite.runner !== 'pytest') return selection;
  const [before, after] = await Promise.all([
    readFiles(runs.options.repository, base, files),
    readFiles(runs.options.repository, head, files),
  ]);
  const names = files.map((file) =>
    onlyEditedTests(String(before.get(file) ?? ''), String(after.get(file) ?? '')),
  );
  return names.every((some) => some !== undefined) ? withNames(selection, names.flat()) : selection;
}

async function runOld(
  comparison: Comparison,
  commit: string,
  asked: Selection,
  edits: string[],
): Promise<void> {
  const { runs, findings, base, head, changed } = comparison;
  const there = await runs.within(commit, asked);
  if (!there) return;
  const expected = await runs.durationOf(there);
  const run = await runs.run(
    commit,
    there,
    'change',
    { expected, most: LONGEST_RUN },
    ' in their base version',
  );
  if (there.names && run.ending !== 'timed-out' && ranNothing(run) && failedIn(run).length === 0)
    return runOld(comparison, commit, { ...asked, names: undefined }, edits);

  const hang = { id: COMMAND, name: commandOf(run), status: 'failed' as const };
  const failing = [...failedIn(run), ...(run.ending === 'timed-out' ? [hang] : [])];
  const lost = lostAmong(comparison, there, resultsOf(run), (await runs.tree(head)).paths);
  if (failing.length === 0 && lost.length === 0) return;

  const selection = lost.length > 0 || run.milliseconds < QUICK_SUITE ? there : narrowed(there, failing);
  const before = await runs.onBase(base, selection, { most: LONGEST_RUN });
  const stateBefore = statesIn(before);
  for (const test of failing.map((one) => withEntry(comparison, there, one))) {
    const state = stateBefore(test);
    if (state === 'timed-out')
      findings.markUnverified(
        test.entry,
        'undecided',
        `The edited tests in ${test.entry} timed out in their base version.`,
      );
    if (state !== 'passed') continue;
    const snapshots = edits.filter((file) =>
      path.posix.basename(file).startsWith(path.posix.basename(test.entry)),
    );
    const paths = changed.includes(test.entry) ? [...new Set([test.entry, ...snapshots])] : edits;
    const reason =
      didNotLoad(test) && test.message
        ? `The old version of ${test.entry} does not load with the change: ${causeIn(test.message)}`
        : `"${test.name}" passed on the base, and fails without the change's edits to ${paths.length === 1 ? paths.join() : 'the tests'}.`;
    findings.testChange(test.entry, { kind: 'rewritten', paths, reason }, test.name);
  }
  await recordLostTests(comparison, selection, before, edits);
}

/**
 * A change cannot verify itself by editing tests, so it is also run against them and their configuration in their base
 * version.
 */
export async function runOldTests(comparison: Comparison, suites: Suite[]): Promise<void> {
  const { runs, base, head, changed, done } = comparison;
  const { repository } = runs.options;
  await recordEditedExamples(comparison);
  const edited = await editedTests(comparison);
  const config = await checkConfigAmong(comparison);
  const rust = await withRustTestsOf(repository, head, base, edited);
  const old = await changedTestsIn(comparison, base, suites);
  const data = await dataOfTests(comparison);
  const support = [...old.support.filter((file) => edited.includes(file)), ...data];
  const shared = [...config, ...changed.filter((file) => isTestFile(file) && LOADED_UNASKED.test(file))];
  const files = [...old.files.filter((file) => edited.includes(file)), ...rust.keys()];
  if (files.length + support.length + shared.length === 0) return;

  const { commit } = await overlayPaths(
    repository,
    head,
    base,
    [...changed.filter(isTestFile), ...data, ...config],
    rust,
  );
  const edits = [...new Set([...support, ...shared])];
  const direct = selectionsOf(comparison, files);
  const chosen = [
    // An edited helper or setting can affect any test of these files.
    ...(edits.length > 0 ? direct : await Promise.all(direct.map((one) => withEditedNames(comparison, one)))),
    ...(await selectionsReading(comparison, support, old.all)),
  ];
  for (const suite of suites) {
    const ran = done.filter(({ selection }) => selection.suite === suite);
    const whole = ran.find(({ selection, run }) => !selection.files && run.milliseconds < QUICK_SUITE);
    const own = chosen.filter((selection) => selection.suite === suite);
    const nearest = shared.length > 0 || (support.length > 0 && own.length === 0) ? ran.slice(0, 2) : [];
    const selections =
      whole && edits.length > 0 ? [whole.selection] : [...own, ...nearest.map((one) => one.selection)];
    // A command that names no files may owe its result to any of them.
    const behind = suite.runner === 'other' ? [...files, ...edits] : edits;
    for (const selection of selections)
      await unlessNotReady(comparison, suite, () => runOld(comparison, commit, selection, behind));
  }
}
