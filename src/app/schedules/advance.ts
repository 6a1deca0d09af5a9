import type { JobAction } from '../../domain/job/action';
import type { Stage } from '../../domain/job/cursor';
import type { Job } from '../../domain/job/job';
import { problemOf } from '../../domain/problem';
import { actOnJob } from '../jobs/act';
import type { Project } from '../project';

/** How a scheduled job passes its gates. Delivery is the user's. */
const GATE_ACTIONS: Partial<Record<Stage, JobAction>> = {
  question: { type: 'answer', text: '' },
  candidates: { type: 'pickFiles', paths: [] },
  approval: { type: 'approve' },
  commands: { type: 'allowCommands', allow: 'job' },
  permission: { type: 'permit', allow: 'unattended' },
  scope: { type: 'widen', paths: [] },
};

function stepFor({ status, cursor: { stage }, work }: Job, allowCommands: boolean): JobAction | undefined {
  if (status === 'interrupted') return { type: 'resume' };
  if (status !== 'waiting') return undefined;
  // Approving a plan also allows its commands.
  const asksToRun = stage === 'commands' || (stage === 'approval' && work.plan?.commands.length !== 0);
  return asksToRun && !allowCommands ? undefined : GATE_ACTIONS[stage];
}

/** Whether this job's schedule will advance it, so that the user need not be notified. */
export const continuesUnattended = ({ store, repository }: Project, job: Job) =>
  stepFor(job, false) !== undefined &&
  store.schedules.unfinished(repository.root).some(({ jobId }) => jobId === job.id);

/** Moves scheduled jobs through their gates. One that has reached delivery or stopped is the user's from then on. */
export async function advanceScheduledJobs(project: Project, { allowCommands = false } = {}): Promise<void> {
  const { store, repository, host } = project;
  for (const { id, jobId, status } of store.schedules.unfinished(repository.root)) {
    if (!jobId || status === 'queued' || status === 'running') continue;
    if (status !== 'waiting' && status !== 'interrupted') {
      store.schedules.close(id);
      continue;
    }
    const job = store.jobs.find(jobId);
    const action = job && stepFor(job, allowCommands);
    // Another window may be first, or be the only one that can reach the job's models.
    if (action)
      await actOnJob(project, jobId, action, 'schedule').catch((error: unknown) =>
        host.log(`Job ${jobId}: ${problemOf(error).message}`),
      );
  }
}

/** For a host that serves no queue: runs one scheduled job until it needs the user. */
export async function finishJob(
  project: Project,
  jobId: string,
  options: { allowCommands?: boolean },
): Promise<Job> {
  for (;;) {
    const { revision } = await project.engine.run(jobId);
    await advanceScheduledJobs(project, options);
    const job = project.store.jobs.get(jobId);
    if (job.revision === revision) return job;
  }
}
