import { Workspace } from '../../agent/workspace';
import type { ModelFreeContext } from '../stage';

/** Runs `work` on the job's worktree, which must exist. If it stops, the worktree is back on the job's change. */
export async function inWorkspace<Result>(
  { job, root, worktree, signal }: ModelFreeContext,
  start: string,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const workspace = new Workspace({ id: job.id, root, worktree }, start);
  await workspace.goTo(start);
  try {
    return await work(workspace);
  } catch (error) {
    if (!signal.aborted) await worktree.restore(job.work.head);
    throw error;
  }
}
