import type { JobAction } from '../../domain/action';
import type { Stage } from '../../domain/cursor';
import type { Job } from '../../domain/job';
import { actOnJob } from '../act-on-job';
import type { Project } from '../project';

/** The gates that a scheduled job passes by itself. Commands need the user's word, and delivery is theirs. */
const PASSES: Partial<Record<Stage, JobAction>> = {
  question: { type: 'answer', text: '' },
  candidates: { type: 'pickFiles', paths: [] },
  approval: { type: 'approve' },
  scope: { type: 'widen', paths: [] },
};

function stepFor({ status, cursor: { stage } }: Job, allowCommands: boolean): JobAction | undefined {
  if (status === 'interrupted') return { type: 'resume' };
  if (status !== 'waiting') return undefined;
  return stage === 'commands' && allowCommands ? { type: 'allowCommands', allow: 'job' } : PASSES[stage];
}

/** Whether this job's schedule will move it on, so that the user need not be called. */
export const goesOnAlone = ({ store, repository }: Project, job: Job) =>
  stepFor(job, false) !== undefined &&
  store.schedules.openOrders(repository.root).some(({ jobId }) => jobId === job.id);

/** Moves scheduled jobs through their gates. One that has reached delivery or stopped is the user's from then on. */
export async function attendJobs(project: Project, { allowCommands = false } = {}): Promise<void> {
  const { store, repository, host } = project;
  for (const { id, jobId, status } of store.schedules.openOrders(repository.root)) {
    if (!jobId || status === 'queued' || status === 'running') continue;
    if (status !== 'waiting' && status !== 'interrupted') {
      store.schedules.close(id);
      continue;
    }
    const job = store.jobs.find(jobId);
    const action = job && stepFor(job, allowCommands);
    // Another window may be first, or be the only one that can reach the job's models.
    if (action)
      await actOnJob(project, jobId, action).catch((error: unknown) =>
        host.log(`Job ${jobId}: ${String(error)}`),
      );
  }
}

/** For a host that serves no queue: runs one scheduled job as far as it goes alone. */
export async function finishJob(
  project: Project,
  jobId: string,
  options: { allowCommands?: boolean },
): Promise<Job> {
  for (;;) {
    const { revision } = await project.engine.run(jobId);
    await attendJobs(project, options);
    const job = project.store.jobs.get(jobId);
    if (job.revision === revision) return job;
  }
}
