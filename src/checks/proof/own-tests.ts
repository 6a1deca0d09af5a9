import type { Suite } from '../../domain/proof/checks';
import type { Run, TestResult } from '../../domain/proof/proof';
import { listed } from '../../domain/text';
import type { Selection } from '../run-suite';
import { isTestFile } from '../tree';
import { changedTestsIn, selectionsOf, selectionsReading } from './changed-tests';
import { runAndCompare } from './compare';
import type { Comparison } from './comparison';
import { overlayPaths } from './overlay';
import { changedNames } from './proximity';
import { recordReproduced, isWhole, testsBehind, type ReproducedTests } from './reproduction';
import { causeIn } from './unloaded';
import { didNotLoad, failedIn, hangOf, ranNothing, statesIn } from './results';
import { withRustTestsOf } from './rust-tests';
import { withNames } from './selections';
import { unlessNotReady } from './suite-runs';

/** The change's own new and changed tests, and how they ran with it. */
export interface OwnTests {
  /** The base with these tests laid over it. */
  before: string;
  runs: { selection: Selection; run: Run }[];
  /** Their files, and the helpers and data that changed with them. */
  files: string[];
  support: string[];
}

const ranNone = (run: Run) => run.ending !== 'timed-out' && ranNothing(run) && failedIn(run).length === 0;

export async function changedPythonTests(comparison: Comparison, files: string[]): Promise<string[]> {
  const python = files.filter((file) => file.endsWith('.py'));
  // A name that is part of a path, as that of a helper called `test` is, would select the whole file.
  return (await changedNames(comparison, python)).filter(
    (name) => name.startsWith('test') && !python.some((file) => file.includes(name)),
  );
}

/** Runs the change's own tests with the change. */
export async function runOwnTests(comparison: Comparison, suites: Suite[]): Promise<OwnTests> {
  const { runs, findings, base, head, changed } = comparison;
  const { repository } = runs.options;
  const rust = await withRustTestsOf(repository, base, head, changed);
  const { commit: before } = await overlayPaths(repository, base, head, changed.filter(isTestFile), rust);
  const { all, files: known, excluded, support } = await changedTestsIn(comparison, head, suites);
  const files = [...known, ...rust.keys()];
  if (files.length === 0) files.push(...excluded);
  else if (excluded.length > 0)
    findings.caveats.add(
      `The project's test command does not run the change's tests in ${listed(excluded)}.`,
    );

  const tests = await changedPythonTests(comparison, files);
  const own = selectionsOf(comparison, files).map((one) => withNames(one, tests));
  const readers = await selectionsReading(
    comparison,
    support,
    all.filter((file) => !files.includes(file)),
  );
  const others = readers.filter((one) => one.files ?? !own.some(({ suite }) => suite === one.suite));
  return { before, runs: await runEach(comparison, [...own, ...others]), files, support };
}

async function runEach(comparison: Comparison, selections: Selection[]): Promise<OwnTests['runs']> {
  const done: OwnTests['runs'] = [];
  for (const selection of selections) {
    if (comparison.findings.hasFailed) break;
    await unlessNotReady(comparison, selection.suite, async () => {
      done.push({ selection, run: await runAndCompare(comparison, selection) });
    });
  }
  return done;
}

async function failingWithoutFix(comparison: Comparison, own: OwnTests): Promise<ReproducedTests[]> {
  const { runs, findings, missingFiles, base, head } = comparison;
  const shown: ReproducedTests[] = [];
  for (const { selection, run } of own.runs.filter((one) => !ranNone(one.run))) {
    const { milliseconds } = run;
    const failed = await runs.onBase(own.before, selection, { expected: milliseconds });
    if (!failed || (failed.ending === 'timed-out' && run.ending === 'timed-out')) continue;
    const hangs =
      failed.ending === 'timed-out' ? (selection.files ?? []).map((file) => hangOf(failed, file)) : [];
    const stateNow = statesIn(run);
    const failures: TestResult[] = [];
    const passing: TestResult[] = [];
    for (const failure of failedIn(failed).length > 0 ? failedIn(failed) : hangs) {
      // An exit code says something about the new tests only if it is 0 without them.
      if (!run.tests && (await runs.onBase(base, selection))?.ending !== 'passed') continue;
      if (await missingFiles.namedBy(failure)) continue;
      const tests = (await testsBehind(comparison, failure, run)).filter(
        (test) => stateNow(test) === 'passed',
      );
      if (tests.length === 0) continue;
      for (const test of tests) recordReproduced(comparison, selection, failure, test);
      failures.push(failure);
      passing.push(...tests);
    }
    const [first] = failures;
    if (!first) continue;
    if (run.tests && failures.every((failure) => isWhole(failure) && didNotLoad(failure)))
      findings.caveats.add(
        `The change's tests fail on the base before any assertion: ${causeIn(first.message).replace(/\s+/g, ' ')}`,
      );
    shown.push({ selection, failures, passing, before: own.before, after: head, milliseconds });
  }
  return shown;
}

/** Those that fail without the rest of the change are its reproduction. */
export async function ownReproduction(comparison: Comparison, own: OwnTests): Promise<ReproducedTests[]> {
  const { runs, findings, head } = comparison;
  const hasFix = (await runs.tree(own.before)).hash !== (await runs.tree(head)).hash;
  const shown = hasFix ? await failingWithoutFix(comparison, own) : [];
  const filtered = own.runs.flatMap(({ selection: { names, ...unfiltered } }) => (names ? [unfiltered] : []));
  if (shown.length > 0 || filtered.length === 0) return shown;
  // The names were a guess at which tests of these files changed.
  const wider = await runEach(comparison, filtered);
  own.runs.push(...wider);
  return hasFix && !findings.hasFailed ? failingWithoutFix(comparison, { ...own, runs: wider }) : [];
}

/** Other tests that pass must not verify a change whose own tests never ran, or still fail. */
export function requireOwnTestsToPass({ findings }: Comparison, own: OwnTests): void {
  const ran = own.runs.filter(({ run }) => run.ending !== 'timed-out' && !ranNone(run));
  const hasRun = (file: string) =>
    findings.isFinished(file) || ran.some(({ run }) => run.tests?.some(({ path }) => path === file) ?? true);
  const unrun = own.files.filter((file) => !hasRun(file));
  const remedy =
    'Check that no code ends their process early, or name the command that runs them in .fixwright.json.';
  const failing = findings
    .summary()
    .tests.find(({ part, path = '' }) => part === 'already-failing' && own.files.includes(path));
  if (unrun.length > 0)
    findings.unconfirm(`The change's own tests in ${listed(unrun)} did not run. ${remedy}`);
  else if (failing)
    findings.unconfirm(
      `"${failing.name}" fails with the change and on the base, and the change edits its file. Make it pass.`,
    );
  else if (own.files.length === 0 && own.support.length > 0 && findings.leftAnyForTime)
    findings.unconfirm(`No test that ran needs the change's ${listed(own.support)}. Run the full suite.`);
}
