import type { Call } from '../domain/job/attempt';
import type { Cursor } from '../domain/job/cursor';
import type { Job } from '../domain/job/job';
import type { Store } from '../store/store';

const placeOf = ({ stage, step, task, round, candidate }: Cursor) =>
  [stage, step, task, round, candidate].join();

/** The calls of the attempts that were stopped in the middle of this very step, oldest first. */
export function earlierCalls(store: Store, job: Job, attemptId = job.work.continues): Call[] {
  const start = attemptId === undefined ? undefined : store.attempts.startOf(job.id, attemptId);
  if (attemptId === undefined || !start) return [];
  const isSameStep =
    start.base === job.base.commit &&
    start.work.head === job.work.head &&
    placeOf(start.cursor) === placeOf(job.cursor);
  if (!isSameStep) return [];
  const { continues } = start.work;
  return [
    ...(continues === undefined ? [] : earlierCalls(store, job, continues)),
    ...store.calls.list(attemptId),
  ];
}
