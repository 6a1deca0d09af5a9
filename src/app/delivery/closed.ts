import type { DeliveryRequest } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import type { Project } from '../project';
import { remoteBranchOf } from './branch';

/** The job as if it had no pull request, if that was closed and the request names a new branch for another. */
export async function withoutClosedPullRequest(
  project: Project,
  job: Job,
  { branch }: DeliveryRequest,
): Promise<Job> {
  const { pullRequest, base } = job.delivery ?? {};
  if (!pullRequest || !branch || branch === remoteBranchOf(project, job)) return job;
  const { pulls } = await project.forge.connect(pullRequest.repository.host, { signIn: 'required' });
  return (await pulls.get(pullRequest)).state === 'closed' ? { ...job, delivery: { base } } : job;
}
