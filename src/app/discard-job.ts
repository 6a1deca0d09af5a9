import type { Project } from './project';

/** Stops a job, then removes it with its worktree, branch and private commits. */
export async function discardJob(project: Project, jobId: string): Promise<void> {
  const { store, engine } = project;
  const job = store.transaction(() => {
    const found = store.jobs.get(jobId);
    store.jobs.update(found, { status: 'cancelled' });
    return found;
  });
  engine.changed();
  await engine.released(jobId);
  await project.worktreeOf(job).remove();
  store.jobs.remove(jobId);
  engine.changed();
}
