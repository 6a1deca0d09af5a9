import { isDeepStrictEqual } from 'node:util';
import { Progress, type PullRequest } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { send } from '../../engine/advance';
import type { ConnectOptions } from '../../forge/forge';
import { refsOf } from '../../git/commits';
import { resolveCommit } from '../../git/repository';
import type { Project } from '../project';
import { preparePullRequest } from './pull-request';

export function pullRequestOf({ id, delivery }: Job): PullRequest {
  if (!delivery?.pullRequest)
    throw badInput(`This job has no pull request. To open one, run: fixwright deliver ${id} --pr`);
  return delivery.pullRequest;
}

/** A closed pull request can be reopened, but is not worth asking about unless the user looks at it. */
export const isFollowed = ({ delivery }: Job) =>
  delivery?.pullRequest !== undefined && !delivery.applied && (delivery.progress?.state ?? 'open') === 'open';

/** Fetches and stores the state of the job's pull request. Once it is merged, the issue is closed. */
export async function followPullRequest(
  project: Project,
  jobId: string,
  options: ConnectOptions,
): Promise<Progress> {
  const { store, forge, engine } = project;
  const read = store.jobs.get(jobId);
  const pullRequest = pullRequestOf(read);
  const { pulls, feedback, token } = await forge.connect(pullRequest.repository.host, options);
  const { state, head, base, draft } = await pulls.get(pullRequest);
  const known = (await resolveCommit(read.checkout, `${refsOf(jobId)}pushed`)) ?? read.delivery?.sent?.commit;
  const hasMoved =
    state === 'open' && token !== undefined && (head !== known || base !== read.delivery?.base);
  // This fetches both branches, by which the proof is then judged.
  if (hasMoved) await preparePullRequest(project, read, undefined, options.signal);
  const [checks, reviews] = await Promise.all([
    feedback.checks(pullRequest, head),
    feedback.reviews(pullRequest),
  ]);
  const latest = [...new Map(reviews.map((review) => [review.author, review])).values()];
  // As it would be read back, so that it can be compared with what is stored.
  const progress = Progress.parse(JSON.parse(JSON.stringify({ state, checks, reviews: latest })));

  const hasChanged = store.transaction(() => {
    const job = store.jobs.find(jobId);
    // Storing it would make the result of a step that is in progress stale.
    if (!job?.delivery || (job.status !== 'done' && job.status !== 'ready')) return false;
    const delivery = {
      ...job.delivery,
      progress,
      ...(hasMoved && { base }),
      pullRequest: { ...pullRequest, draft },
    };
    if (isDeepStrictEqual(delivery, job.delivery)) return false;
    if (state === 'merged' && job.delivery.progress?.state !== 'merged')
      store.issues.save({ ...store.issues.get(job.issueId), status: 'closed' });
    return send(store, job, { type: 'pullRequestChanged' }, { delivery }) !== undefined;
  });
  if (hasChanged || hasMoved) engine.changed();
  return progress;
}
