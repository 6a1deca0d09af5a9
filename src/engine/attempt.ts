import { Prover } from '../checks/prover';
import type { Codebase } from '../codebase/codebase';
import { STAGE_OF_ROLE, WorkStage } from '../domain/cursor';
import type { Job } from '../domain/job';
import type { ChatRole, ModelName } from '../domain/model';
import { failure, problemOf, ProblemError } from '../domain/problem';
import { redact } from '../domain/redact';
import type { Activity } from '../domain/view';
import type { Worktree } from '../git/worktree';
import type { Models } from '../models/models';
import type { Knowledge, ModelFreeContext, StageResult } from '../stages/stage';
import { STAGES } from '../stages/stages';
import type { Store } from '../store/store';
import { ActivityReporter } from './activity';
import { advance } from './advance';
import { stepModel, type AttemptScope } from './step-model';

export interface AttemptHost {
  store: Store;
  models: Models;
  codebase: Codebase;
  knowledge: Knowledge;
  /** The repository's own folder under the home folder. */
  stateFolder: string;
  worktreeOf(job: Job): Worktree;
  onActivity(activity: Activity): void;
  onChange(): void;
  log(line: string): void;
}

const LONGEST_TIMER = 2 ** 31 - 1;

function modelOf({ chain, cursor, models }: Job, role: ChatRole): ModelName {
  const step = chain.steps[cursor.step];
  return (step && STAGE_OF_ROLE[step.role] === cursor.stage ? step.model : undefined) ?? models[role];
}

function contextFor(
  host: AttemptHost,
  { job, attemptId, signal, activity, changed }: AttemptScope,
): ModelFreeContext {
  const { store, codebase, stateFolder } = host;
  const worktree = host.worktreeOf(job);
  return {
    job,
    root: job.checkout,
    codebase,
    knowledge: host.knowledge,
    worktree,
    signal,
    activity: (label) => activity.start(label),
    notice(text) {
      store.attempts.addNotice(attemptId, redact(text));
      changed();
    },
    isAllowed: (command) => job.work.allowedCommands.includes(command) || store.runs.isAllowed(command),
    prover: (checks) =>
      new Prover({
        checks,
        checkout: job.checkout,
        worktree: { folder: worktree.folder, moveTo: (commit) => worktree.visit(commit) },
        stateFolder,
        signal,
        onActivity: (label) => activity.start(label),
        onRun: (run) => store.runs.save(job.id, run),
      }),
  };
}

/** Aborts when the job has worked for as long as its cap allows. Waiting at a gate is not work. */
function timeCap(store: Store, job: Job): { signal: AbortSignal; clear(): void } {
  const worked = store.attempts
    .list(job.id)
    .reduce((sum, { startedAt, endedAt = startedAt }) => sum + endedAt - startedAt, 0);
  const left = job.caps.minutes * 60_000 - worked;
  const controller = new AbortController();
  const reached = () => {
    const message = `This job has worked for its cap of ${job.caps.minutes} min. The work so far is kept. Raise the cap to go on.`;
    controller.abort(failure(message, { action: 'raiseCap', cap: 'minutes' }));
  };
  if (left <= 0) reached();
  const timer = setTimeout(reached, Math.min(Math.max(left, 0), LONGEST_TIMER));
  return { signal: controller.signal, clear: () => clearTimeout(timer) };
}

/** Runs the stage at the job's cursor once. If `stop` aborts, nothing is stored and the result is undefined. */
export async function runAttempt(host: AttemptHost, job: Job, stop: AbortSignal): Promise<Job | undefined> {
  if (stop.aborted) return undefined;
  const { store } = host;
  const stage = WorkStage.parse(job.cursor.stage);
  const cap = timeCap(store, job);
  const signal = AbortSignal.any([stop, cap.signal]);
  const attemptId = store.attempts.begin(job);
  const activity = new ActivityReporter({ jobId: job.id, attemptId }, (current) => host.onActivity(current));
  const changed = () => host.onChange();
  changed();

  let result: StageResult;
  try {
    signal.throwIfAborted();
    const scope = { store, job, attemptId, signal, activity, changed };
    const context = contextFor(host, scope);
    const definition = STAGES[stage];
    if (definition.role) {
      activity.start('Reaching the model');
      const model = await host.models.open(modelOf(job, definition.role));
      signal.throwIfAborted();
      result = await definition.run({ ...context, model: stepModel(model, scope) });
    } else result = await definition.run(context);
  } catch (error) {
    const cause: unknown = signal.aborted ? signal.reason : error;
    if (!signal.aborted && cause instanceof Error && !(cause instanceof ProblemError))
      host.log(redact(cause.stack ?? ''));
    const problem = problemOf(cause);
    result = {
      outcome: { kind: 'failed', problem: { ...problem, message: redact(problem.message) } },
      work: {},
    };
  } finally {
    cap.clear();
  }

  if (signal.reason === stop.reason && signal.aborted) return undefined;
  host.log(`Job ${job.id}: ${stage} ${result.outcome.kind}`);
  const moved = advance(store, job, { attemptId, ...result });
  changed();
  return moved;
}
