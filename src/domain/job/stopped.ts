import type { Stage } from './cursor';
import type { Job, JobStatus } from './job';

/** Rejecting a plan is stored as a cancellation at its approval. */
export const isPlanRejected = (status: JobStatus, stage: Stage) =>
  status === 'cancelled' && stage === 'approval';

/** Why a job that failed, was cancelled or was interrupted has stopped; `undefined` for any other. */
export function whyStopped({ status, cursor, problem }: Job): string | undefined {
  if (problem) return problem.message;
  if (isPlanRejected(status, cursor.stage)) return 'The plan was rejected, and your files are unchanged.';
  if (status === 'cancelled') return 'The job was cancelled. Its work so far is kept.';
  if (status === 'interrupted')
    return 'The window or terminal that ran this job closed, reloaded or stopped responding. Its work so far is kept.';
  return undefined;
}
