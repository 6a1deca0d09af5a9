import { badInput } from '../../domain/problem';
import type { Project } from '../project';

/** The folder in which the user can try the job's change. */
export async function openWorktree(project: Project, jobId: string): Promise<string> {
  const job = project.store.jobs.get(jobId);
  const worktree = project.worktreeOf(job);
  const head = await worktree.head();
  if (head === undefined && job.work.head === job.base.commit) {
    throw badInput('This job has no worktree yet. It gets one when the plan is approved.');
  }
  if (head !== job.work.head && job.status !== 'running') await worktree.moveTo(job.work.head);
  return worktree.folder;
}
