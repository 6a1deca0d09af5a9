import { send } from '../../engine/advance';
import type { Project } from '../project';

/** To be called before a worktree is removed with its private commits. */
export async function keepHandWork(
  { events }: Project,
  worktree: { saveManualChanges(): Promise<string[]> },
) {
  for (const ref of await worktree.saveManualChanges())
    events.emit('notice', `What was changed by hand in the worktree is kept. See it with: git show ${ref}`);
}

/** Stops a job, then removes it with its worktree, branch and private commits. Changes made by hand stay. */
export async function discardJob(project: Project, jobId: string): Promise<void> {
  const { store, engine } = project;
  const job = store.transaction(() => {
    const found = store.jobs.get(jobId);
    const isWorking = found.status === 'queued' || found.status === 'running';
    send(store, found, { type: isWorking ? 'cancel' : 'discard' });
    return found;
  });
  engine.changed();
  await engine.released(jobId);
  const worktree = project.worktreeOf(job);
  await keepHandWork(project, worktree);
  await worktree.remove();
  store.jobs.remove(jobId);
  engine.changed();
}
