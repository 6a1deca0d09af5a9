import { withBest } from '../domain/job/candidate';
import { stepAhead, stepAt } from '../domain/job/cursor';
import type { Job, JobChanges } from '../domain/job/job';
import type { Work } from '../domain/job/work';
import { explainMove } from '../domain/job/move';
import type { Outcome } from '../domain/job/outcome';
import type { Problem } from '../domain/problem';
import type { Store } from '../store/store';
import type { JobEvent } from './events';
import { afterEvent } from './machine';

/**
 * Lets the machine move a job, and stores the result together with `changes`.
 * If the job has changed since it was read, nothing is stored and the result is undefined.
 */
export const send = (store: Store, job: Job, event: JobEvent, changes?: JobChanges): Job | undefined =>
  store.transaction(() => store.jobs.move(job, afterEvent(job, event, changes)));

/** Sends an event that ends an attempt, and stores its outcome in the same transaction. */
export function advance(
  store: Store,
  job: Job,
  event: JobEvent,
  { attemptId, outcome, ...changes }: JobChanges & { attemptId?: string; outcome: Outcome },
): Job | undefined {
  return store.transaction(() => {
    const moved = send(store, job, event, changes);
    // An answer at a gate has no attempt until now.
    if (moved)
      store.attempts.end(
        attemptId ?? store.attempts.begin(job),
        outcome,
        explainMove(job, outcome, moved.cursor),
      );
    return moved;
  });
}

/** Stops a job whose host is closing or gone. Its open attempt ends `at` that time. */
export function interrupt(store: Store, jobId: string, at: number, problem?: Problem): void {
  store.transaction(() => {
    send(store, store.jobs.get(jobId), { type: 'interrupted', problem });
    store.attempts.cutOff(jobId, at);
  });
}

/** When a step changes the code, what was said of the earlier code goes, unless a later step will judge it again. */
function outdate(job: Job, work: Work): Work {
  const role = stepAt(job)?.role;
  if (work.head === job.work.head || (role !== 'coder' && role !== 'reviewer')) return work;
  const willVerify = stepAhead(job.chain, job.cursor, 'verify') >= 0;
  const tested = { ...work, proof: undefined, risks: undefined, best: willVerify ? work.best : undefined };
  if (role === 'reviewer') return tested;
  const willReview = stepAhead(job.chain, job.cursor, 'reviewer') >= 0;
  const notes = work.notes.filter(({ from }) => (from === 'tests' ? willVerify : willReview));
  return { ...tested, notes, review: undefined, possibleBugs: undefined };
}

function eventOf(outcome: Outcome): JobEvent {
  if (outcome.kind === 'failed') return { type: 'failed', problem: outcome.problem };
  if (outcome.kind === 'needs-input') return { type: 'needsInput', need: outcome.need };
  return { type: 'finished', result: outcome.kind };
}

/** Stores what a stage has done, and moves the job on. */
export function endAttempt(
  store: Store,
  job: Job,
  { attemptId, outcome, work: written }: { attemptId: string; outcome: Outcome; work: Partial<Work> },
): Job | undefined {
  const merged = outdate(job, { ...job.work, ...written });
  const { stage, candidate } = job.cursor;
  const hasTried = stage === 'strengthen' && (outcome.kind === 'passed' || outcome.kind === 'inconclusive');
  const judges = stage === 'verify' || stage === 'review' || hasTried;
  const work = {
    ...(judges ? withBest(merged, candidate) : merged),
    ...(hasTried && { wasStrengthened: true }),
  };
  return advance(store, job, eventOf(outcome), { attemptId, outcome, work });
}
