import { isDeepStrictEqual } from 'node:util';
import { Progress } from '../../domain/delivery';
import type { Job } from '../../domain/job';
import { badInput } from '../../domain/problem';
import type { ConnectOptions } from '../../forge/forge';
import type { Project } from '../project';

/** A closed pull request can be reopened, but is not worth asking about unless the user looks at it. */
export const isFollowed = ({ delivery }: Job) =>
  delivery?.pullRequest !== undefined && !delivery.applied && (delivery.progress?.state ?? 'open') === 'open';

/** Asks the forge how the job's pull request stands, and stores that. Once it is merged, the issue is closed. */
export async function followPullRequest(
  project: Project,
  jobId: string,
  options: ConnectOptions,
): Promise<Progress> {
  const { store, forge, engine } = project;
  const { pullRequest } = store.jobs.get(jobId).delivery ?? {};
  if (!pullRequest) throw badInput('This job has no pull request.');
  const { pulls, feedback } = await forge.connect(pullRequest.repository.host, options);
  const { state, head, draft } = await pulls.get(pullRequest);
  const [checks, reviews] = await Promise.all([
    feedback.checks(pullRequest, head),
    feedback.reviews(pullRequest),
  ]);
  const latest = [...new Map(reviews.map((review) => [review.author, review])).values()];
  // As it would be read back, so that it can be compared with what is stored.
  const progress = Progress.parse(JSON.parse(JSON.stringify({ state, checks, reviews: latest })));

  const hasChanged = store.transaction(() => {
    const job = store.jobs.find(jobId);
    // Storing it would make the result of a step that is under way stale.
    if (!job?.delivery || (job.status !== 'done' && job.status !== 'ready')) return false;
    const delivery = { ...job.delivery, progress, pullRequest: { ...pullRequest, draft } };
    if (isDeepStrictEqual(delivery, job.delivery)) return false;
    if (state === 'merged' && job.delivery.progress?.state !== 'merged')
      store.issues.save({ ...store.issues.get(job.issueId), status: 'closed' });
    return store.jobs.update(job, { delivery }) !== undefined;
  });
  if (hasChanged) engine.changed();
  return progress;
}
