import { mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { CheckSet } from '../domain/proof/checks';
import type { Ledger } from '../domain/proof/ledger';
import { failure } from '../domain/problem';
import type { Reproduction, Run } from '../domain/proof/proof';
import { withLock } from '../platform/lock';
import { linesExecuted } from './coverage/executed';
import type { LinesRun } from './coverage/read';
import type { ReportedIssue } from './proof/cause';
import { namedTests } from './proof/named';
import { prove, type ProofRequest, type Proved } from './proof/prove';
import { reproduce, type Reproduced } from './proof/reproduce';
import { trySuites } from './proof/sample';
import { notReady } from './proof/unloaded';
import { runModelCommand, type ModelCommand } from './model-command';
import { Runs } from './runs';
import type { Sandbox } from './sandbox/sandbox';
import { judgeAddedTests, type AddedTests, type JudgedTests } from './strength/added-tests';
import { affectedSuites, bySuite } from './suites';
import { NotReady } from './worktree/commands';

export interface ProverOptions {
  checks: CheckSet;
  /** The user's. Nothing is written there. */
  checkout: string;
  /** Where the commits are, if not in the checkout. */
  repository?: string;
  /** A worktree that nothing else uses. */
  worktree: { folder: string; moveTo(commit: string): Promise<unknown> };
  /** One for each repository: stored dependencies, durations and the lock. */
  stateFolder: string;
  /** Absent: commands run with the user's rights, unless `checks` names a sandbox. */
  sandbox?: Sandbox | undefined;
  signal: AbortSignal;
  onActivity: (label: string) => void;
  onOutput?: (text: string) => void;
  /** Gets every run that a proof names. */
  onRun: (run: Run) => void;
}

/** The milliseconds that a test file is expected to need when nothing is known of it. */
const USUAL_FILE = 5000;

/** Runs a project's checks and says what they show. The caller has had the user allow the commands. */
export class Prover {
  constructor(private readonly options: ProverOptions) {}

  /** Makes the worktree runnable for a change to `paths`, or says why it is not. Without them, any one suite will do. */
  ready(commit: string, paths?: string[]): Promise<string | undefined> {
    const { checks } = this.options;
    const tests = (paths ? affectedSuites(checks, paths) : checks.suites).filter(
      (suite) => suite.kind === 'test',
    );
    // Without paths, it is not known which of several installs the user allowed.
    const suites = tests.filter((suite) => paths ?? (!suite.install || tests.length === 1));
    return this.inTurn(async (runs) => {
      if (tests.length === 0) return 'No test command was found. Name one in .fixwright.json.';
      await runs.worktree.moveTo(commit);
      let reason: string | undefined;
      for (const suite of suites) {
        try {
          await runs.worktree.prepare(suite);
          await runs.worktree.findRunner(suite);
          return undefined;
        } catch (error) {
          if (!(error instanceof NotReady)) throw error;
          reason ??= notReady(error.message);
        }
      }
      return reason;
    });
  }

  /** Runs just these files, or the whole command where its runner is not known. Throws if the environment is not ready. */
  runTests(commit: string, testFiles: string[], expectedEach = USUAL_FILE): Promise<Run[]> {
    return this.inTurn(async (runs) => {
      const { paths } = await runs.tree(commit);
      const results: Run[] = [];
      for (const [suite, files] of bySuite(
        this.options.checks,
        testFiles.filter((file) => paths.has(file)),
      )) {
        results.push(
          await runs.run(commit, { suite, files }, 'change', { expected: expectedEach * files.length }),
        );
      }
      return results;
    });
  }

  /** `commit` is `base` plus the new or changed tests, or `base` itself for tests that are already there. */
  reproduce(base: string, commit: string, testFiles: string[], issue: ReportedIssue): Promise<Reproduced> {
    return this.inTurn((runs) =>
      reproduce(runs, base, commit, testFiles, issue).catch((error: unknown): Reproduced => {
        if (!(error instanceof NotReady)) throw error;
        return { kind: 'unrunnable', reason: notReady(error.message) };
      }),
    );
  }

  /** Tests that the issue names and that fail on `base`. None if they cannot be run. */
  namedTests(base: string, issue: string): Promise<Reproduction | undefined> {
    return this.inTurn((runs) =>
      namedTests(runs, base, issue).catch((error: unknown) => {
        if (!(error instanceof NotReady)) throw error;
        return undefined;
      }),
    );
  }

  /** Runs a sample of each suite's files, to see whether they work in a worktree. */
  trySuites(commit: string): Promise<Pick<Ledger, 'files' | 'commands'>> {
    return this.inTurn((runs) => trySuites(runs, commit));
  }

  prove(request: ProofRequest): Promise<Proved> {
    return this.inTurn((runs) => prove(runs, request), request.fullSuite);
  }

  /** The lines that a reproduction runs as it fails; none where its toolchain cannot say. */
  linesExecuted(
    reproduction: Pick<Reproduction, 'commit' | 'paths' | 'tests'>,
    suspects: string[],
  ): Promise<LinesRun> {
    return this.inTurn((runs) => linesExecuted(runs, reproduction, suspects));
  }

  judgeAddedTests(request: AddedTests): Promise<JudgedTests> {
    return this.inTurn((runs) => judgeAddedTests(runs, request));
  }

  /** Runs an approved command of the plan at `commit`, and leaves what it changed in the worktree. */
  runCommand(commit: string, commandLine: string): Promise<Run> {
    return this.inTurn(async (runs) => {
      await runs.worktree.moveTo(commit);
      this.options.onActivity(`Running ${commandLine}`);
      return runs.note(await runs.worktree.write('plan', commandLine), 'change');
    });
  }

  /** Runs a command that a model chose, and leaves what it changed in the worktree. */
  runModelCommand(request: ModelCommand): Promise<Run> {
    return this.inTurn((runs) => runModelCommand(runs, request));
  }

  /** One at a time in a repository, across processes, since tests may want the same port or database. */
  private async inTurn<Result>(work: (runs: Runs) => Promise<Result>, fullSuite = false): Promise<Result> {
    const { worktree, stateFolder, signal } = this.options;
    for (const folder of [stateFolder, worktree.folder]) await mkdir(folder, { recursive: true });
    const runs = new Runs({
      ...this.options,
      checkout: await realpath(this.options.checkout),
      repository: this.options.repository ?? this.options.checkout,
      root: await realpath(worktree.folder),
      stateFolder: await realpath(stateFolder),
      moveTo: (commit) => worktree.moveTo(commit),
      fullSuite,
    });
    const onWaiting = () => this.options.onActivity("Waiting for another job's tests");
    try {
      return await withLock(path.join(stateFolder, 'runs.lock'), signal, () => work(runs), onWaiting);
    } catch (error) {
      throw error instanceof NotReady ? failure(notReady(error.message)) : error;
    }
  }
}
