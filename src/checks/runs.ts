import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { Run } from '../domain/proof';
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
const PATIENCE = 10 * SECOND;
const LONGEST_START = 30 * SECOND;
const LONGEST_BUILD = 900 * SECOND;

const Baseline = z.object({ run: Run, allowance: z.number() });

export type Side = 'base' | 'change';

export interface RunsOptions extends Omit<RunnableOptions, 'onSetUp'> {
  fullSuite: boolean;
  onRun(run: Run): void;
}

/** The runs of one request: their time limits, their record, and the cache of those on a base. */
export class Runs {
  readonly record: { run: Run; on: Side }[] = [];
  readonly worktree: Runnable;
  /** The longest that any run may take. */
  readonly allowance: number;
  private readonly baselines: Cache<z.infer<typeof Baseline>>;
  private readonly startUps: Cache<number>;
  private readonly known = new Map<string, Run>();
  private readonly trees = new Map<string, { hash: string; paths: Set<string> }>();

  constructor(readonly options: RunsOptions) {
    const { checks, stateFolder, fullSuite } = options;
    this.worktree = new Runnable({ ...options, onSetUp: (run) => this.note(run, 'change') });
    const configured = checks.timeLimitSeconds && checks.timeLimitSeconds * SECOND;
    this.allowance = fullSuite ? Math.max(FULL_ALLOWANCE, configured ?? 0) : (configured ?? ALLOWANCE);
    this.baselines = new Cache(path.join(stateFolder, 'baselines'), Baseline);
    this.startUps = new Cache(path.join(stateFolder, 'start-ups'), z.number());
  }

  async tree(commit: string): Promise<{ hash: string; paths: Set<string> }> {
    const { checkout } = this.options;
    const tree = this.trees.get(commit) ?? {
      hash: await treeOf(checkout, commit),
      paths: new Set((await listTree(checkout, commit)).keys()),
    };
    this.trees.set(commit, tree);
    return tree;
  }

  note(run: Run, on: Side): Run {
    if (this.record.some((noted) => noted.run.id === run.id)) return run;
    this.record.push({ run, on });
    this.options.onRun(run);
    return run;
  }

  /** With `expected`, the milliseconds that its tests are thought to need, a hang is ended early. */
  async run(commit: string, selection: Selection, on: Side, expected?: number): Promise<Run> {
    const { suite, files } = selection;
    await this.worktree.moveTo(commit);
    const what =
      files && suite.runner !== 'other'
        ? files.length === 1
          ? files.join()
          : `${files.length} test files`
        : suite.command;
    this.options.onActivity(`Running ${what}${on === 'base' ? ' on the base' : ''}`);
    const run = this.note(await this.runWithinLimit(selection, expected), on);
    if (run.ending === 'not-started' && suite.kind === 'test') throw new NotReady(run.output);
    return run;
  }

  /** The run of those of the selection's files that `base` has, from the cache if it is there. */
  async baseline(base: string, selection: Selection, expected?: number): Promise<Run | undefined> {
    const there = await this.within(base, selection);
    if (!there) return undefined;
    const cached = await this.cached(base, there);
    if (cached) return this.note(cached, 'base');
    const run = await this.run(base, there, 'base', expected);
    const key = await this.keyOf(base, there);
    this.known.set(key, run);
    // A failure that names no test may be the environment's, which the user can mend at any moment.
    const isSettled =
      run.ending !== 'failed' ||
      there.suite.kind !== 'test' ||
      run.tests?.some((test) => test.id !== test.path);
    if (isSettled && run.ending !== 'not-started')
      await this.baselines.set(key, { run, allowance: this.allowance });
    return run;
  }

  /** What `baseline` would return, if that takes no run. */
  async cached(base: string, selection: Selection): Promise<Run | undefined> {
    const there = await this.within(base, selection);
    if (!there) return undefined;
    const key = await this.keyOf(base, there);
    const stored = this.known.has(key) ? undefined : await this.baselines.get(key);
    if (stored && (stored.run.ending !== 'timed-out' || stored.allowance >= this.allowance)) {
      this.known.set(key, { ...stored.run, id: randomUUID() });
    }
    return this.known.get(key);
  }

  private async within(commit: string, { suite, files }: Selection): Promise<Selection | undefined> {
    const { paths } = await this.tree(commit);
    if (suite.folder && ![...paths].some((file) => file.startsWith(`${suite.folder}/`))) return undefined;
    if (!files || suite.runner === 'other') return { suite };
    const there = files.filter((file) => paths.has(file)).sort();
    return there.length > 0 ? { suite, files: there } : undefined;
  }

  private async keyOf(commit: string, { suite, files }: Selection): Promise<string> {
    const { setUp, copy, sandbox } = this.options.checks;
    const { folder, command, before, scripts } = suite;
    const { hash } = await this.tree(commit);
    return JSON.stringify([
      hash,
      folder,
      command,
      before,
      scripts,
      files,
      setUp,
      copy,
      sandbox,
      this.worktree.dependencies,
    ]);
  }

  private async runWithinLimit(selection: Selection, expected: number | undefined): Promise<Run> {
    const { suite } = selection;
    const attempt = (milliseconds: number, dry = false) =>
      runSuite(this.worktree, this.options.root, selection, { milliseconds, dry });
    const limitFor = (startUp: number) =>
      expected === undefined || this.options.checks.timeLimitSeconds
        ? this.allowance
        : Math.min(this.allowance, PATIENCE + 3 * expected + 2 * startUp);

    if (suite.runner === 'other') return attempt(limitFor(PATIENCE));
    if (RUNNERS[suite.runner].compiles) {
      const build = await attempt(LONGEST_BUILD, true);
      return attempt(limitFor(Math.min(build.milliseconds, LONGEST_START)));
    }
    const key = [suite.folder, suite.command];
    const limit = limitFor((await this.startUps.get(key)) ?? 0);
    const run = await attempt(limit);
    if (run.ending !== 'timed-out' || limit === this.allowance) return run;

    // Starting the runner with no test to run tells a hang from a slow start or a busy machine.
    const start = await attempt(LONGEST_START, true);
    if (start.ending === 'timed-out') return run;
    await this.startUps.set(key, start.milliseconds);
    return start.milliseconds > limit / 3 ? attempt(limitFor(start.milliseconds)) : run;
  }
}
