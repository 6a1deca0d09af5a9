import type { Suite } from '../../domain/proof/checks';
import { isNamedAsATest } from '../suites';
import { runAndCompare } from './compare';
import type { Comparison } from './comparison';

const SECOND = 1000;
const FIRST_BATCH = 4;
const LARGEST_BATCH = 80;
const USUAL_BATCH = 20 * SECOND;
const SHORTEST_RUN = 8 * SECOND;
const SURELY_QUICK = 10 * SECOND;
/** Extra time for the files nearest to the change, one by one, if a slow file in their batch used up the time. */
const GRACE = 20 * SECOND;
const EXTRA_TIME = 35 * SECOND;

/** Cargo links a program for each of these, so compiling hundreds takes far longer than running them. */
const OWN_PROGRAM = /^(?!(.*\/)?src\/)(.*\/)?tests\/[^/]+\.rs$/;
const MAX_PROGRAMS = 40;
const PROGRAMS_IN_A_BATCH = 12;
/** How many times its share of the time such a suite may spend on compiling. */
const COMPILING_SHARE = 3;

export const hasManyPrograms = (files: string[]) =>
  files.filter((file) => OWN_PROGRAM.test(file)).length > MAX_PROGRAMS;

const sum = (numbers: number[]) => numbers.reduce((all, one) => all + one, 0);

/** Runs as much of one suite as the time allows: all of it at once if that fits, else its files in batches, nearest first. */
export class SuiteRun {
  private open: string[];
  private ranWhole: boolean;
  private size = FIRST_BATCH;
  /** Files that were cut off together, so that it is not known which of them is slow. */
  private readonly cutOff = new Set<string>();

  /** `deadline` is a value of `runs.spent`. */
  constructor(
    private readonly comparison: Comparison,
    private readonly suite: Suite,
    private readonly files: string[],
    private deadline: number,
    private readonly proximity: () => Promise<(file: string) => number>,
  ) {
    this.open = suite.runner === 'other' ? [] : files;
    this.ranWhole = this.done.some(({ selection }) => !selection.files);
  }

  async run(): Promise<void> {
    const { runs, findings } = this.comparison;
    const known = await runs.durationOf({ suite: this.suite });
    const onlyWhole = this.open.length === 0;
    const lastCompiling = this.compiling + COMPILING_SHARE * this.left;
    for (;;) {
      this.open = this.open.filter((file) => !findings.hasEntryFor(file));
      if (findings.hasFailed || this.left < this.shortestRun) break;
      if (this.isSlowToCompile && this.compiling > lastCompiling) break;
      if (!this.ranWhole && (onlyWhole || this.fitsWhole(known))) await this.runWhole(onlyWhole);
      else if (this.begun.length > 0) await this.finishBegun();
      else if (this.open.length > 0) await this.runBatch();
      else break;
    }
    findings.expect(this.open);
    // Cargo also runs the examples in documentation, which are no files of tests.
    if (!this.ranWhole && (onlyWhole || this.suite.runner === 'cargo'))
      findings.leaveOut(findings.command(this.suite), findings.hasFailed ? 'stopped' : 'time');
  }

  /** Starting it costs far more than any file. */
  private get isBuildTool(): boolean {
    return this.suite.language === 'jvm' || this.suite.language === 'dotnet';
  }

  private get isSlowToCompile(): boolean {
    return this.left < Infinity && hasManyPrograms(this.files);
  }

  /** The milliseconds that the proof has spent on it so far. */
  private get compiling(): number {
    return sum(
      this.comparison.runs.record.map(({ run }) => (run.purpose === 'build' ? run.milliseconds : 0)),
    );
  }

  private get done() {
    return this.comparison.done.filter(({ selection }) => selection.suite === this.suite);
  }

  /** A run with less time would most likely be cut off, and then cost a run on the base too. */
  private get shortestRun(): number {
    const { start = 0, perFile = 0 } = this.pace ?? {};
    const hasStarted = this.done.length > 2;
    return Math.max(SHORTEST_RUN, hasStarted ? 2 * (start + perFile) : 0);
  }

  private get left(): number {
    const { runs } = this.comparison;
    return runs.hasFullTime ? Infinity : this.deadline - runs.spent;
  }

  /** What the runs so far suggest that starting the runner costs, and each file. Nothing before the first. */
  private get pace(): { start: number; perFile: number } | undefined {
    const all = this.done.filter(
      ({ selection, run }) => selection.files && !selection.names && run.ending !== 'timed-out',
    );
    const [first, ...later] = all;
    if (!first) return undefined;
    // The first run also fills the runner's caches. Taken for the usual pace, it would keep every batch small.
    const wasCold = later.length > 0 && later.every(({ run }) => run.milliseconds < first.run.milliseconds);
    const runs = wasCold ? later : all;
    const times = runs.map(({ run }) => run.milliseconds);
    const start = Math.min(...times) * (this.isBuildTool ? 0.97 : runs.length > 1 ? 0.8 : 0.5);
    const count = sum(runs.map(({ selection }) => selection.files?.length ?? 0));
    return { start, perFile: (sum(times) - start * runs.length) / count };
  }

  private fitsWhole(known: number | undefined): boolean {
    const { pace, files, open } = this;
    if (this.isSlowToCompile) return false;
    const time = known ?? (pace && pace.start + pace.perFile * files.length);
    if (time === undefined) return files.length <= FIRST_BATCH;
    if (this.cutOff.size > 0 && this.left < Infinity) return false;
    // The whole suite repeats what has run.
    const isWorthIt = time < SURELY_QUICK || open.length > files.length / 2 || this.left === Infinity;
    return time < 0.4 * this.left && (isWorthIt || this.suite.runner === 'cargo');
  }

  private async runWhole(isAllThereIs: boolean): Promise<void> {
    this.ranWhole = true;
    // If it is cut off, the base needs time too, to tell slowness from a hang.
    const most = Math.max((isAllThereIs ? 0.8 : 0.6) * this.left, 3 * SHORTEST_RUN);
    const { ending, wasProgressing } = await runAndCompare(this.comparison, { suite: this.suite }, { most });
    if (ending === 'passed') this.exclude(this.open.splice(0));
    else if (ending === 'timed-out' && (!wasProgressing || this.left === Infinity))
      this.retryAlone(this.open);
  }

  /** The files of which only the change's own tests have run. */
  private get begun(): string[] {
    const isBegun = (file: string) => {
      const last = this.done.findLast(({ selection }) => selection.files?.includes(file) ?? true);
      return last?.selection.names !== undefined;
    };
    return this.open.filter(isBegun);
  }

  /** No test is likelier to break than those beside the change's own, so they may take the static checks' time too. */
  private async finishBegun(): Promise<void> {
    const { comparison, suite, begun } = this;
    this.open = this.open.filter((file) => !begun.includes(file));
    const most = this.left + EXTRA_TIME;
    const { ending } = await runAndCompare(comparison, { suite, files: begun }, { most });
    if (ending === 'passed') this.exclude(begun);
    else if (ending === 'timed-out') comparison.findings.expect(begun);
    else this.open.unshift(...begun);
  }

  private async runBatch(): Promise<void> {
    const { comparison, suite, pace, left } = this;
    const { findings } = comparison;
    const score = await this.proximity();
    const scores = new Map(this.open.map((file) => [file, score(file)]));
    this.open.sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));

    const isRetry = this.cutOff.has(this.open[0] ?? '');
    // One run does not tell a slow file from a slow start.
    const least = this.done.length > 1 ? 1 : FIRST_BATCH;
    const affordable = pace ? Math.floor(Math.min(USUAL_BATCH, left / 2) / pace.perFile) : Infinity;
    const files = this.open.splice(0, isRetry ? 1 : Math.max(least, Math.min(this.size, affordable)));
    const growth = this.isBuildTool ? LARGEST_BATCH : 4;
    this.size = Math.min(growth * this.size, this.isSlowToCompile ? PROGRAMS_IN_A_BATCH : LARGEST_BATCH);
    const expected = (pace?.start ?? 0) + (pace?.perFile ?? 0) * files.length;
    const most = Math.min(
      Math.max(0.6 * left, SHORTEST_RUN + 1.5 * expected),
      (isRetry ? SHORTEST_RUN : 2 * USUAL_BATCH) + 2 * expected,
    );
    const { ending, wasProgressing } = await runAndCompare(comparison, { suite, files }, { most });

    const rest = files.filter((file) => !findings.hasEntryFor(file));
    if (ending === 'passed') this.exclude(rest);
    else if (findings.hasFailed) findings.expect(rest);
    else if (ending === 'timed-out' && files.length === 1) findings.expect(rest);
    else if (ending === 'failed' && rest.length === files.length)
      for (const file of rest) findings.leaveOut(file, 'checkout', `${file} gave no result, as on the base.`);
    else {
      // One file's crash or slowness must not keep the others from running.
      this.open.unshift(...rest);
      if (wasProgressing && rest.length < files.length) this.size = files.length - rest.length;
      else if (ending === 'timed-out') this.retryAlone(rest);
    }
  }

  private retryAlone(files: string[]): void {
    const { runs, findings } = this.comparison;
    if (runs.hasFullTime && this.ranWhole) {
      findings.expect(this.open.splice(0));
      return;
    }
    if (this.cutOff.size === 0 && this.done.length <= 3)
      this.deadline = Math.max(this.deadline, runs.spent + GRACE);
    for (const file of files) this.cutOff.add(file);
  }

  /** A file that was asked for and gave no result contains no test that this command runs. */
  private exclude(files: string[]): void {
    const { findings } = this.comparison;
    for (const file of files)
      if (!findings.hasEntryFor(file) && isNamedAsATest(file)) findings.leaveOut(file, 'excluded');
  }
}
