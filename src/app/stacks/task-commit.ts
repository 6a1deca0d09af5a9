import type { Job } from '../../domain/job/job';
import { hasStarted } from '../../domain/stack/stack';
import { haveSameFiles } from '../../git/commits';
import type { Project } from '../project';
import { branchesOfStack } from './context';
import { tipOf } from './results';

/** The commit that stands for a stack's job: its task's branch, once that has the job's change. */
export async function commitOfTask({ store }: Project, job: Job, stackId: string): Promise<string> {
  const stack = store.stacks.find(stackId);
  const entries = stack?.entries.filter(hasStarted) ?? [];
  const entry = entries.find(({ run }) => run.jobId === job.id);
  if (!stack || entry?.run.taken !== job.work.head) return job.work.head;
  const merged = job.delivery?.applied?.commit;
  if (!merged) return tipOf(entry, await branchesOfStack(stack));

  // A stack that was merged onto newer commits, or that a hook changed, is code that no task's tests ran on.
  const last = entries.at(-1)?.run.result ?? job.work.head;
  return (await haveSameFiles(job.checkout, merged, last)) ? (entry.run.result ?? job.work.head) : merged;
}
