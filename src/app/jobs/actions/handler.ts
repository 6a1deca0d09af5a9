import type { JobAction, JobActionType } from '../../../domain/job/action';
import type { Job } from '../../../domain/job/job';
import type { AutoApprover } from '../../../domain/job/outcome';
import type { Project } from '../../project';

/** Carries out an action that the machine allows. Undefined: the job changed meanwhile, and nothing was stored. */
export type Handler<Type extends JobActionType> = (
  project: Project,
  job: Job,
  action: Extract<JobAction, { type: Type }>,
  by?: AutoApprover,
) => Job | undefined | Promise<Job | undefined>;
