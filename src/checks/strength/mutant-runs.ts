import type { Run, TestResult } from '../../domain/proof/proof';
import { hasCoverage, runWithCoverage } from '../coverage/coverage';
import type { LinesRun } from '../coverage/read';
import type { Comparison } from '../proof/comparison';
import { overlayPaths } from '../proof/overlay';
import { didNotLoad, failedIn } from '../proof/results';
import { byName } from '../proof/selections';
import type { Selection } from '../run-suite';
import { affectedSuites } from '../suites';
import type { CodeChange } from '../syntax/changed-code';
import type { Mutant } from '../syntax/types';
import type { Tests } from './choose-tests';

const GRACE_MILLISECONDS = 5000;
const MAX_FILES_TO_REPEAT = 3;
const DOES_NOT_COMPILE =
  /\[(build|setup) failed\]|could not compile `|COMPILATION ERROR|Compilation fail|\bTS\d{4,5}\b|\b(Syntax|Indentation)Error\b|Transform failed|Parse failure/;

export type FileMutant = Mutant & { path: string };

/** `unknown`: the tests were slow, or pass nowhere, so the run shows nothing. */
export type MutantResult =
  { kind: 'missed' | 'uncompiled' | 'unknown' } | { kind: 'caught'; selection: Selection; by: TestResult[] };

const notFailed = ({ tests = [] }: Run) => tests.filter(({ status }) => status !== 'failed').length;
const hasPassing = ({ tests, ending }: Run) =>
  tests?.some(({ status }) => status === 'passed') ?? ending === 'passed';

function isUncompiled(run: Run): boolean {
  if (run.purpose === 'build') return true;
  const failures = failedIn(run).filter(didNotLoad);
  return failures.some(({ message = '' }) => DOES_NOT_COMPILE.test(message + run.output));
}

/** Runs mutants of a change against some tests, and reports the result of each. */
export class MutantRuns {
  /** Each selection's run on the change as it is. */
  private readonly unmutated = new Map<Selection, Run>();

  constructor(
    private readonly comparison: Comparison,
    private readonly change: CodeChange,
    readonly tests: Tests,
  ) {}

  /** The lines of the changed files that these tests run, as far as their toolchains say. */
  async linesRun(): Promise<LinesRun> {
    const { runs, head, findings } = this.comparison;
    const all: LinesRun = new Map();
    for (const selection of this.tests.selections.filter(({ suite }) => hasCoverage(runs, suite))) {
      const paths = this.change.code.map(({ path }) => path).filter((path) => this.reaches(selection, path));
      if (paths.length === 0) continue;
      const limits = { most: 2 * GRACE_MILLISECONDS + 4 * this.tests.milliseconds };
      const { run, lines } = await runWithCoverage(runs, head, selection, { paths }, limits);
      // Coverage can itself make a test fail, which must not excuse that test when a mutant does.
      const isAsUsual = failedIn(run).every(({ id }) => findings.everFailed.has(id));
      if (isAsUsual && run.ending !== 'timed-out' && hasPassing(run)) this.unmutated.set(selection, run);
      for (const [path, own] of lines) all.set(path, new Set([...(all.get(path) ?? []), ...own]));
    }
    return all;
  }

  /** The few of these tests that caught something. */
  cutDownTo({ selection, by }: Extract<MutantResult, { kind: 'caught' }>): MutantRuns {
    const files = [...new Set(by.map(({ path }) => path))].slice(0, MAX_FILES_TO_REPEAT);
    const some = by.filter(({ path }) => files.includes(path));
    if (some.length === 0) return this;
    const tests = { ...this.tests, selections: [byName(selection, some)] };
    return new MutantRuns(this.comparison, this.change, tests);
  }

  /** Makes all these mutants at once. Their edits must not overlap. */
  async resultOf(mutants: FileMutant[]): Promise<MutantResult> {
    const { runs, head } = this.comparison;
    const paths = [...new Set(mutants.map(({ path }) => path))];
    const editsIn = (file: string) => mutants.flatMap(({ path, edits }) => (path === file ? edits : []));
    const texts = new Map(paths.map((path) => [path, this.change.edited(path, editsIn(path))]));
    const { commit } = await overlayPaths(runs.options.repository, head, head, [], texts);
    const [first] = mutants;
    const why =
      first && mutants.length === 1 ? `a mutant of ${first.path}:${first.line}` : `${mutants.length} mutants`;
    let result: MutantResult = { kind: 'missed' };
    for (const selection of this.tests.selections.filter((one) =>
      paths.some((path) => this.reaches(one, path)),
    )) {
      const own = await this.judge(selection, (most) =>
        runs.run(commit, selection, 'change', { most }, ` on ${why}`),
      );
      if (own.kind === 'caught' || own.kind === 'uncompiled') return own;
      if (own.kind === 'unknown') result = own;
    }
    return result;
  }

  private reaches({ suite }: Selection, path: string): boolean {
    return affectedSuites(this.comparison.runs.options.checks, [path]).includes(suite);
  }

  /** It is made only when something has failed, since a run in which all passes needs nothing to compare with. */
  private async unmutatedRun(selection: Selection): Promise<Run> {
    const { runs, head, done } = this.comparison;
    const same = (one: Selection) => JSON.stringify(one) === JSON.stringify(selection);
    const run =
      this.unmutated.get(selection) ??
      done.find((one) => one.run.ending !== 'timed-out' && same(one.selection))?.run ??
      (await runs.run(head, selection, 'change', {}, ' with no mutant'));
    this.unmutated.set(selection, run);
    return run;
  }

  private async judge(
    selection: Selection,
    runMutant: (most: number) => Promise<Run>,
  ): Promise<MutantResult> {
    const limitFor = (milliseconds: number) => GRACE_MILLISECONDS + 3 * milliseconds;
    const limit = limitFor(this.unmutated.get(selection)?.milliseconds ?? this.tests.milliseconds);
    let run = await runMutant(limit);
    const { everFailed } = this.comparison.findings;
    if (run.ending === 'passed' && hasPassing(run)) return { kind: 'missed' };
    if (isUncompiled(run)) return { kind: 'uncompiled' };

    const before = await this.unmutatedRun(selection);
    if (before.ending === 'timed-out' || !hasPassing(before)) return { kind: 'unknown' };
    if (run.ending === 'timed-out' && limit < 2.5 * before.milliseconds)
      run = await runMutant(limitFor(before.milliseconds));
    const passed = new Set(before.tests?.flatMap(({ id, status }) => (status === 'passed' ? id : [])));
    const by = failedIn(run).filter(({ id }) => passed.has(id) && !everFailed.has(id));
    if (by.length > 0) return { kind: 'caught', selection, by };
    if (run.ending === 'timed-out')
      return run.wasProgressing ? { kind: 'unknown' } : { kind: 'caught', selection, by };
    // A crash leaves tests without a result. They are counted, because some have a new name in every run.
    const flaky = failedIn(run).filter(({ id }) => passed.has(id)).length;
    const hasCrashed =
      run.ending !== 'passed' && (!before.tests || notFailed(run) + flaky < notFailed(before));
    return hasCrashed ? { kind: 'caught', selection, by } : { kind: 'missed' };
  }
}
