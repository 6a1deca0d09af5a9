import { NeedsInput } from '../agent/needs-input';
import { Provers } from '../checks/provers';
import type { FoundSandbox } from '../checks/sandbox/sandbox';
import type { Codebase } from '../codebase/codebase';
import type { Agent } from '../domain/chain/agent';
import { stepAt, WorkStage } from '../domain/job/cursor';
import type { Job } from '../domain/job/job';
import type { Work } from '../domain/job/work';
import { failure, problemOf, ProblemError } from '../domain/problem';
import { redact } from '../domain/redact';
import type { Activity } from '../protocol/job-view';
import type { Repository } from '../git/repository';
import type { Worktree } from '../git/worktree';
import type { Models } from '../models/models';
import type { Knowledge, ModelFreeContext, StageResult } from '../stages/stage';
import type { Store } from '../store/store';
import { ActivityReporter } from '../agent/activity';
import { endAttempt } from './advance';
import { runStage } from './run-stage';
import type { AttemptScope } from '../agent/step-model';

export interface AttemptHost {
  store: Store;
  repository: Repository;
  models: Models;
  findSandbox(): Promise<FoundSandbox>;
  agents(): Agent[];
  codebaseOf(job: Job, signal: AbortSignal): Promise<Codebase>;
  knowledge: Knowledge;
  /** The repository's own folder under the home folder. */
  stateFolder: string;
  worktreeOf(job: Job): Worktree;
  onActivity(activity: Activity): void;
  onChange(): void;
  log(line: string): void;
}

const LONGEST_TIMER = 2 ** 31 - 1;

async function contextFor(
  host: AttemptHost,
  { job, attemptId, signal, activity, changed, told }: AttemptScope,
  kept: Partial<Work>,
): Promise<ModelFreeContext> {
  const { store, repository, stateFolder } = host;
  return {
    job,
    root: job.checkout,
    codebase: await host.codebaseOf(job, signal),
    knowledge: host.knowledge,
    worktree: host.worktreeOf(job),
    images: store.images.of(['job', job.id]),
    told: told.map(({ text }) => text),
    kept,
    foundSandbox: await host.findSandbox(),
    signal,
    activity: (label) => activity.start(label),
    notice(text) {
      store.attempts.addNotice(attemptId, redact(text));
      changed();
    },
    isAllowed: (command) =>
      !job.work.commandsRefused &&
      (job.work.allowedCommands.includes(command) || store.runs.isAllowed(command)),
    provers: new Provers({
      repository,
      stateFolder,
      signal,
      onActivity: (label) => activity.start(label),
      onRun: (run) => store.runs.save(job.id, run),
    }),
  };
}

/** The milliseconds that the attempt may take, by the job's cap or its step's time-out, and what is said then. */
function limitOf(store: Store, job: Job): { milliseconds: number; reached: ProblemError } {
  // Waiting at a gate is not work.
  const worked = store.attempts
    .list(job.id)
    .reduce((sum, { startedAt, endedAt = startedAt }) => sum + endedAt - startedAt, 0);
  const left = job.caps.minutes * 60_000 - worked;
  const { id = '', timeoutMinutes = Infinity } = stepAt(job) ?? {};
  if (timeoutMinutes * 60_000 < left) {
    const message = `Step "${id}" was stopped at its time-out of ${timeoutMinutes} min. The earlier work is kept. Resume to try again, or choose another model.`;
    return { milliseconds: timeoutMinutes * 60_000, reached: failure(message, { action: 'chooseModel' }) };
  }
  const message = `This job has worked for its cap of ${job.caps.minutes} min. The work so far is kept. Raise the cap to continue.`;
  return {
    milliseconds: Math.min(Math.max(left, 0), LONGEST_TIMER),
    reached: failure(message, { action: 'raiseCap', cap: 'minutes' }),
  };
}

/** What an attempt comes to that has thrown. */
function resultOf(
  host: AttemptHost,
  { signal, attemptId, wasCutShort }: AttemptScope,
  error: unknown,
): StageResult {
  const cause: unknown = signal.aborted ? signal.reason : error;
  if (cause instanceof NeedsInput)
    return {
      outcome: { kind: 'needs-input', need: cause.need },
      work: { ...cause.work, continues: attemptId },
    };
  if (!signal.aborted && cause instanceof Error && !(cause instanceof ProblemError))
    host.log(redact(cause.stack ?? ''));
  const problem = problemOf(cause);
  return {
    outcome: { kind: 'failed', problem: { ...problem, message: redact(problem.message) } },
    // A conversation that came to a bad end would only come to it again.
    work: { continues: signal.aborted || wasCutShort ? attemptId : undefined },
  };
}

/** Runs the stage at the job's cursor once. If `stop` aborts, nothing is stored and the result is undefined. */
export async function runAttempt(host: AttemptHost, job: Job, stop: AbortSignal): Promise<Job | undefined> {
  if (stop.aborted) return undefined;
  const { store } = host;
  const stage = WorkStage.parse(job.cursor.stage);
  const attemptId = store.attempts.begin(job);
  const activity = new ActivityReporter({ jobId: job.id, attemptId }, (current) => host.onActivity(current));
  const changed = () => host.onChange();
  changed();

  const { milliseconds, reached } = limitOf(store, job);
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(reached), milliseconds);
  const signal = AbortSignal.any([stop, limit.signal]);
  const scope = { store, job, attemptId, signal, activity, changed, told: store.instructions.list(job.id) };
  const kept: Partial<Work> = { continues: undefined };
  let result: StageResult;
  try {
    if (milliseconds === 0) throw reached;
    signal.throwIfAborted();
    result = await runStage(host, scope, await contextFor(host, scope, kept));
  } catch (error) {
    result = resultOf(host, scope, error);
  } finally {
    clearTimeout(timer);
  }

  if (signal.reason === stop.reason && signal.aborted) return undefined;
  host.log(`Job ${job.id}: ${stage} ${result.outcome.kind}`);
  const moved = endAttempt(store, job, {
    attemptId,
    outcome: result.outcome,
    work: { ...kept, ...result.work },
  });
  // The change to review may be an earlier candidate's, and the branch must hold that one.
  if (moved?.cursor.stage === 'delivery' && moved.work.head !== (result.work.head ?? job.work.head))
    await host
      .worktreeOf(moved)
      .moveTo(moved.work.head)
      .catch((error: unknown) => host.log(problemOf(error).message));
  changed();
  return moved;
}
