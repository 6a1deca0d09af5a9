import { JobAction, type JobActionType } from '../../domain/job/action';
import type { Job } from '../../domain/job/job';
import type { AutoApprover } from '../../domain/job/outcome';
import { badInput } from '../../domain/problem';
import { actionsFor } from '../../engine/machine';
import { decide, requestChanges } from './actions/delivering';
import type { Handler } from './actions/handler';
import { answer, pickFiles, relocate } from './actions/locating';
import { approve, editPlan, replan, widen } from './actions/planning';
import { adoptTest, allowCommands, checkNeeded, overruleTest, reprove } from './actions/proving';
import { rebase } from './actions/rebase';
import { cancel, offer, resume, retry } from './actions/running';
import { instruct, permit } from './actions/steering';
import { acceptTestChanges, refuseTestChanges } from './actions/test-changes';
import { approveAndDeliver, deliver } from '../delivery/deliver';
import { addressReview } from '../delivery/review-round';
import { discardJob } from './discard';
import type { Project } from '../project';
import { whyUnavailable } from './unavailable';

const HANDLERS: { [Type in JobActionType]: Handler<Type> } = {
  answer,
  pickFiles,
  relocate,
  approve,
  approveAndDeliver,
  reject: cancel,
  editPlan,
  replan,
  widen,
  allowCommands,
  permit,
  instruct,
  reprove,
  checkNeeded,
  overruleTest,
  adoptTest,
  acceptTestChanges,
  refuseTestChanges,
  rebase,
  decide,
  requestChanges,
  deliver,
  addressReview,
  cancel,
  resume,
  retry,
  offer,
  discard: (project, job) => discardJob(project, job.id).then(() => job),
};

/** Carries out what a person, or an auto-approver, asks of a job, if the machine allows it now. */
export async function actOnJob(
  project: Project,
  jobId: string,
  request: JobAction,
  by?: AutoApprover,
): Promise<void> {
  const { data: action, error } = JobAction.safeParse(request);
  if (!action) throw badInput(error.issues.map(({ message }) => message).join(' '));
  const handle = HANDLERS[action.type] as Handler<JobActionType>;
  let stored: Job | undefined;
  // A lost race is judged again against what the winner stored.
  while (!stored) {
    const job = project.store.jobs.get(jobId);
    if (!actionsFor(job).includes(action.type)) throw badInput(whyUnavailable(job, action.type));
    stored = await handle(project, job, action, by);
  }
  project.host.log(`Job ${jobId}: ${by ?? 'you'} chose ${action.type}`);
  project.engine.changed();
}
