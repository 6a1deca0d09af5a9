import type { DeliveryRequest } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import type { Project } from '../project';
import { prepareApply } from './apply';
import { withoutClosedPullRequest } from './closed';
import { draftPullRequestFile } from './pull-request-file';
import type { MergeResult } from './merge-result';
import { preparePullRequest } from './pull-request';

/** The code that a delivery would give its branch now. */
export async function resultOfDelivery(
  project: Project,
  job: Job,
  request: DeliveryRequest | 'export',
): Promise<MergeResult> {
  if (request === 'export') return (await draftPullRequestFile(project, job)).result;
  if (request.way === 'pull-request')
    return (
      await preparePullRequest(project, await withoutClosedPullRequest(project, job, request), request.base)
    ).result;
  return (await prepareApply(project, job)).result;
}
