import type { JobAction, JobActionType } from '../../../domain/job/action';
import type { Job, JobChanges } from '../../../domain/job/job';
import type { Work } from '../../../domain/job/work';
import type { AutoApprover } from '../../../domain/job/outcome';
import { type JobEvent } from '../../../engine/events';
import { advance } from '../../../engine/advance';
import type { Project } from '../../project';

/** Carries out an action that the machine allows. Undefined: the job changed meanwhile, and nothing was stored. */
export type Handler<Type extends JobActionType> = (
  project: Project,
  job: Job,
  action: Extract<JobAction, { type: Type }>,
  by?: AutoApprover,
) => Job | undefined | Promise<Job | undefined>;

/** Answers the gate at which a job waits, and stores the answer as an attempt that passed. */
export const passGate = (
  { store }: Project,
  job: Job,
  event: JobEvent,
  {
    by,
    work,
    ...changes
  }: Omit<JobChanges, 'work'> & { by?: AutoApprover | undefined; work?: Partial<Work> },
) =>
  advance(store, job, event, { ...changes, outcome: { kind: 'passed', by }, work: { ...job.work, ...work } });
