import type { DeliveryPreview, DeliveryRequest } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { actionsFor } from '../../engine/machine';
import { withApprovedPlan } from '../jobs/actions/allow-commands';
import { passGate, type Handler } from '../jobs/actions/handler';
import { recheck } from '../jobs/actions/proving';
import type { Project } from '../project';
import { whyUnavailable } from '../jobs/unavailable';
import { alreadyApplied, apply, prepareApply } from './apply';
import { withoutClosedPullRequest } from './closed';
import { findDestination } from './destination';
import { withDeliveryLease } from './hold';
import { preparePullRequest, previewPullRequest, sendPullRequest } from './pull-request';

/** The job, if it has a change to deliver to this checkout now. */
export function deliverableJob({ store, repository }: Project, jobId: string): Job {
  const job = store.jobs.get(jobId);
  const { applied } = job.delivery ?? {};
  if (applied)
    throw badInput(`This job was already applied, as ${applied.commit.slice(0, 7)} on ${applied.branch}.`);
  if (job.stack)
    throw badInput(
      `This job is a task of the stack ${job.stack.id}. Land the stack instead, or open its pull requests.`,
    );
  if (!actionsFor(job).includes('deliver')) throw badInput(whyUnavailable(job, 'deliver'));
  if (job.checkout !== repository.root)
    throw badInput(`This job belongs to ${job.checkout}. Deliver it there.`);
  return job;
}

export async function previewDelivery(
  project: Project,
  jobId: string,
  request: DeliveryRequest,
): Promise<DeliveryPreview> {
  const job = deliverableJob(project, jobId);
  return request.way === 'pull-request'
    ? previewPullRequest(project, await withoutClosedPullRequest(project, job, request), request.base)
    : (await prepareApply(project, job)).preview;
}

export const deliver: Handler<'deliver'> = async (project, stored, { request }) => {
  const job = await withoutClosedPullRequest(project, stored, request);
  return withDeliveryLease(project, job, request, async (lease) =>
    request.way === 'pull-request' && !(await alreadyApplied(job))
      ? sendPullRequest(project, job, request, lease)
      : apply(project, job, request, lease),
  );
};

/** Signs in and chooses the base branch now, while the user is there. */
export const approveAndDeliver: Handler<'approveAndDeliver'> = async (project, job, { commands }) => {
  const { base } = await findDestination(project, job.id, {});
  return passGate(
    project,
    job,
    { type: 'approveAndDeliver' },
    { work: withApprovedPlan(project, job, commands), delivery: { ...job.delivery, whenVerified: { base } } },
  );
};

/**
 * Opens the draft pull request that was approved with the plan, once the job is ready and its tests pass on what would
 * be merged. It is tried once; if it cannot be done, the job says why and waits like any other.
 * Undefined: there is nothing to tell yet.
 */
export async function deliverUnattended(project: Project, jobId: string): Promise<Job | undefined> {
  const job = project.store.jobs.get(jobId);
  const approved = job.delivery?.whenVerified;
  if (!approved || !actionsFor(job).includes('deliver')) return undefined;
  const { proof, deliveryProof } = job.work;
  if (proof?.result !== 'proven' && proof?.result !== 'tests-pass') {
    const problem = `No draft pull request was opened, because the change is not verified. ${proof?.reason ?? ''}`;
    const told = project.store.jobs.update(job, {
      delivery: { ...job.delivery, whenVerified: undefined, problem },
    });
    project.engine.changed();
    return told;
  }
  const request = { way: 'pull-request', draft: true, base: approved.base } as const;
  if (!deliveryProof) {
    // Delivery will meet the same error again, and report it.
    const prepared = await preparePullRequest(project, job, request.base).catch(() => undefined);
    if (prepared?.preview.stale && prepared.result.unmerged.length === 0) {
      await recheck(project, job, 'delivery', prepared.result);
      project.engine.changed();
      return undefined;
    }
  }
  return withDeliveryLease(project, job, request, (lease) =>
    sendPullRequest(project, job, request, lease, true),
  );
}
