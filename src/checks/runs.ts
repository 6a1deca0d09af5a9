import path from 'node:path';
import { z } from 'zod';
import type { Suite } from '../domain/proof/checks';
import type { Run } from '../domain/proof/proof';
import { counted, shorten } from '../domain/text';
import { treeOf } from '../git/commits';
import { listTree } from '../git/trees';
import { Cache } from './cache';
import { runSuite, type Selection } from './run-suite';
import { RUNNERS } from './runners/runners';
import { NotReady } from './worktree/commands';
import { Runnable, type RunnableOptions } from './worktree/runnable';

const SECOND = 1000;
const ALLOWANCE = 120 * SECOND;
const FULL_ALLOWANCE = 3600 * SECOND;
/** What tests get beyond the time that they are expected to need. */
const GRACE_MILLISECONDS = 10 * SECOND;
const LONGEST_START = 30 * SECOND;
const LONGEST_BUILD = 1800 * SECOND;
const LONGEST_LABEL = 60;

export type Side = 'base' | 'change';

/** In milliseconds. */
export interface Limits {
  /** What the tests are thought to need, so that a hang is ended early. */
  expected?: number | undefined;
  /** What the proof can spare. */
  most?: number | undefined;
}

export interface RunsOptions extends Omit<RunnableOptions, 'onSetUp'> {
  /** Where the commits are. */
  repository: string;
  fullSuite: boolean;
  onRun(run: Run): void;
}

export const compiles = ({ suite }: Selection) =>
  suite.runner !== 'other' && RUNNERS[suite.runner].compiles === true;

const keyOf = ({ suite, files, names }: Selection) =>
  JSON.stringify([suite.folder, suite.command, files?.toSorted(), names]);

/** Such as "12 test files with vitest in packages/cart". */
function labelOf({ suite, files }: Selection): string {
  const command = shorten(suite.command, LONGEST_LABEL);
  if (files?.length === 1 && suite.runner !== 'other') return `${files.join()} with ${command}`;
  const what = files && suite.runner !== 'other' ? `${counted(files.length, 'test file')} with ` : '';
  return `${what}${command}${suite.folder && ` in ${suite.folder}`}`;
}

/** The runs of one request, with their time limits. No result outlives it, since the machine may have changed. */
export class Runs {
  readonly record: { run: Run; on: Side }[] = [];
  readonly worktree: Runnable;
  /** The longest that any run may take. */
  readonly allowance: number;
  /** The user has said how long tests may take, so none is left out to save time. */
  readonly hasFullTime: boolean;
  /** The milliseconds that checks have taken, without installing and compiling. */
  spent = 0;
  private readonly durations: Cache<number>;
  private readonly earlier = new Map<string, Run>();
  private readonly trees = new Map<string, { hash: string; paths: Set<string> }>();
  /** For each suite, what it has last compiled. */
  private readonly compiled = new Map<Suite, string>();

  /** That of the current run, which its builds share. */
  private side: Side = 'change';

  private readonly cutOff = new AbortController();
  /** The current runs are not part of a proof, and tell nothing of how long tests take. */
  private isUnrecorded = false;

  constructor(readonly options: RunsOptions) {
    const { checks, stateFolder, fullSuite } = options;
    const signal = AbortSignal.any([options.signal, this.cutOff.signal]);
    this.worktree = new Runnable({ ...options, signal, onSetUp: (run) => this.note(run, this.side) });
    const configured = checks.timeLimitSeconds && checks.timeLimitSeconds * SECOND;
    this.allowance = fullSuite ? Math.max(FULL_ALLOWANCE, configured ?? 0) : (configured ?? ALLOWANCE);
    this.hasFullTime = fullSuite || configured !== undefined;
    this.durations = new Cache(path.join(stateFolder, 'durations'), z.number());
  }

  async tree(commit: string): Promise<{ hash: string; paths: Set<string> }> {
    const { repository } = this.options;
    const tree = this.trees.get(commit) ?? {
      hash: await treeOf(repository, commit),
      paths: new Set((await listTree(repository, commit)).keys()),
    };
    this.trees.set(commit, tree);
    return tree;
  }

  note(run: Run, on: Side): Run {
    if (this.isUnrecorded || this.record.some((noted) => noted.run.id === run.id)) return run;
    this.record.push({ run, on });
    this.options.onRun(run);
    return run;
  }

  /** How long the selection took when it last ran to its end, in any job. */
  durationOf = (selection: Selection) => this.durations.get(keyOf(selection));

  /** `why` ends the line of progress. */
  async run(commit: string, selection: Selection, on: Side, limits: Limits = {}, why = ''): Promise<Run> {
    this.side = on;
    await this.worktree.moveTo(commit);
    const label = `${labelOf(selection)}${why || (on === 'base' ? ' on the base' : '')}`;
    const { suite } = selection;
    const key = commit + keyOf({ ...selection, names: undefined });
    const skipsCompiling =
      suite.runner !== 'other' && RUNNERS[suite.runner].isSlowToStart && this.compiled.has(suite);
    const compile = async () => {
      if (!compiles(selection) || this.compiled.get(suite) === key) return false;
      this.options.onActivity(`Compiling for ${label}`);
      await this.compile(selection, on);
      this.compiled.set(suite, key);
      return true;
    };
    const attempt = () => {
      this.options.onActivity(`Running ${label}`);
      return this.runWithinLimit(selection, limits);
    };
    if (!skipsCompiling) await compile();
    else if (this.compiled.get(suite) !== key) this.compiled.set(suite, '');
    let run = await attempt();
    // Time that may have gone into compiling must not pass for a hang.
    if (run.ending === 'timed-out' && (await compile())) run = await attempt();
    this.note(run, on);
    if (run.ending === 'not-started' && selection.suite.kind === 'test') throw new NotReady(run.output);
    if (this.isUnrecorded) return run;
    this.earlier.set(commit + keyOf(selection), run);
    const ranItsTests = run.ending === 'passed' || run.tests?.some(({ status }) => status === 'passed');
    if (ranItsTests && run.ending !== 'timed-out')
      await this.durations.set(keyOf(selection), run.milliseconds);
    return run;
  }

  /** Does `work`, builds included, until the clock reaches `deadline`. Its runs are not recorded, and none can follow. */
  async until<Result>(deadline: number, work: () => Promise<Result>): Promise<Result | undefined> {
    this.isUnrecorded = true;
    const timer = setTimeout(() => this.cutOff.abort(), deadline - Date.now());
    try {
      return await work();
    } catch (error) {
      this.options.signal.throwIfAborted();
      if (this.cutOff.signal.aborted || error instanceof NotReady) return undefined;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** The run of those of the selection's files that `base` has, if it has any. It is made once. */
  async onBase(base: string, selection: Selection, limits?: Limits): Promise<Run | undefined> {
    const there = await this.within(base, selection);
    if (!there) return undefined;
    return this.earlier.get(base + keyOf(there)) ?? this.run(base, there, 'base', limits);
  }

  /** Whether `onBase` would take no run. */
  async hasRun(base: string, selection: Selection): Promise<boolean> {
    const there = await this.within(base, selection);
    return there !== undefined && this.earlier.has(base + keyOf(there));
  }

  async within(commit: string, selection: Selection): Promise<Selection | undefined> {
    const { suite, files } = selection;
    const { paths } = await this.tree(commit);
    if (suite.folder && ![...paths].some((file) => file.startsWith(`${suite.folder}/`))) return undefined;
    if (!files || suite.runner === 'other') return { suite };
    const there = files.filter((file) => paths.has(file));
    return there.length > 0 ? { ...selection, files: there } : undefined;
  }

  /** Outside the time limit. An error is left for the run itself to report, test by test. */
  private async compile(selection: Selection, on: Side): Promise<void> {
    const limit = { milliseconds: LONGEST_BUILD, dry: true };
    const run = await runSuite(this.worktree, this.options.root, selection, limit);
    if (run.ending === 'passed') this.note({ ...run, purpose: 'build' }, on);
  }

  private async runWithinLimit(selection: Selection, { expected, most }: Limits): Promise<Run> {
    const { suite } = selection;
    const attempt = async (milliseconds: number, dry = false) => {
      const run = await runSuite(this.worktree, this.options.root, selection, { milliseconds, dry });
      if (run.purpose !== 'build') this.spent += run.milliseconds;
      return run;
    };
    const longest =
      this.hasFullTime && !this.isUnrecorded ? this.allowance : Math.min(this.allowance, most ?? Infinity);
    const limitFor = (startUp: number) =>
      expected === undefined || this.options.checks.timeLimitSeconds
        ? longest
        : Math.min(longest, GRACE_MILLISECONDS + 3 * expected + 2 * startUp);

    if (suite.runner === 'other' || compiles(selection)) return attempt(limitFor(GRACE_MILLISECONDS));
    const key = ['start-up', suite.folder, suite.command];
    const limit = limitFor((await this.durations.get(key)) ?? 0);
    const run = await attempt(limit);
    if (run.ending !== 'timed-out' || limit === longest) return run;

    // Starting the runner with no test to run tells a hang from a slow start or a busy machine.
    const start = await attempt(LONGEST_START, true);
    if (start.ending === 'timed-out') return run;
    await this.durations.set(key, start.milliseconds);
    return start.milliseconds > limit / 3 ? attempt(limitFor(start.milliseconds)) : run;
  }
}
