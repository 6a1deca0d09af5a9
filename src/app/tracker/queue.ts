import { Priority } from '../../domain/issues/issue';
import { isInProgress } from '../../domain/issues/list';
import type { Job } from '../../domain/job/job';
import { newestJob } from './issues';
import type { Project } from '../project';
import { startJob, type JobRequest } from '../jobs/start';
import { refreshIssue } from './forge';

interface Options {
  request?: Omit<JobRequest, 'issueId'>;
  /** Stops queueing more; what is queued stays. */
  signal?: AbortSignal;
  onQueued?(job: Job, warning: string | undefined): void;
}

/** Queues a job for each open issue that has none under way. The most urgent goes first, as it may start at once. */
export async function queueIssues(project: Project, ids: string[], options: Options = {}): Promise<Job[]> {
  const issues = ids
    .map((id) => project.store.issues.get(id))
    .sort((a, b) => Priority.options.indexOf(a.priority) - Priority.options.indexOf(b.priority));
  const isDue = (id: string) =>
    project.store.issues.get(id).status === 'open' && !isInProgress(newestJob(project, id));
  const jobs: Job[] = [];
  let warning: string | undefined;
  for (const { id } of issues) {
    if (options.signal?.aborted) break;
    if (!isDue(id)) continue;
    // Once the forge has failed, waiting for it again with every issue would only delay the queue.
    warning ??= await refreshIssue(project, id);
    if (!isDue(id)) continue;
    const job = await startJob(project, { ...options.request, issueId: id });
    jobs.push(job);
    options.onQueued?.(job, warning);
  }
  return jobs;
}
