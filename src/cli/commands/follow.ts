import { getJob } from '../../app/jobs/read';
import { actOnJob } from '../../app/jobs/act';
import { followPullRequest, pullRequestOf } from '../../app/delivery/follow';
import { listFeedback } from '../../app/delivery/review-round';
import { freshnessReader } from '../../app/jobs/freshness';
import { nameOf, type Feedback } from '../../domain/delivery';
import { drive } from '../drive';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import type { Result } from '../result';
import { lines, say } from '../terminal';

export const follow = (jobId: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    const pullRequest = pullRequestOf(getJob(project, jobId));
    const progress = await followPullRequest(project, jobId, { signIn: 'silent' });
    const { state, checks, reviews } = progress;
    const job = getJob(project, jobId);
    const stale = state === 'open' && (await freshnessReader(project)(job)).isStale;
    const needsWork =
      checks.some((check) => check.state === 'failed') || reviews.some(({ approves }) => !approves);
    return {
      json: { job: jobId, url: pullRequest.url, ...progress, stale },
      text: lines([
        `${nameOf(pullRequest)} is ${state}: ${pullRequest.url}`,
        ...checks.map((check) => `  Check ${check.name}: ${check.state}`),
        ...reviews.map(({ author, approves }) => `  ${author} ${approves ? 'approves' : 'requests changes'}`),
        ...(stale
          ? [
              `The proof is stale, although the description may not say so. To update it, run: fixwright deliver ${jobId} --pr --prove`,
            ]
          : []),
        ...(state === 'merged' && job.status !== 'done'
          ? [
              `Its last round was not part of the merge. Save that with: fixwright deliver ${jobId} --patch FILE`,
            ]
          : []),
        ...(state === 'open' && needsWork
          ? [`To give that to the coder, run: fixwright address ${jobId}`]
          : []),
      ]),
    };
  });

/** On the command line an id contains no space. */
const typed = (id: string) => id.replace(' ', ':');

function describe({ id, kind, from, text, path, line }: Feedback): string {
  const place = path ? ` on ${path}${line ? `:${line}` : ''}` : '';
  return `${typed(id)}  ${from}${kind === 'other' ? ' (not a collaborator)' : ''}${place}: ${text.replace(/\s+/g, ' ')}`;
}

export const address = (
  jobId: string,
  options: CommonOptions & { yes?: boolean; list?: boolean; only?: string[] },
): Promise<Result> =>
  withProject(options, async (project) => {
    pullRequestOf(getJob(project, jobId));
    if (options.list) {
      const feedback = await listFeedback(project, jobId);
      const rows = feedback.length > 0 ? feedback.map(describe) : ['No new comments and no failing checks.'];
      return { json: feedback.map((one) => ({ ...one, id: typed(one.id) })), text: lines(rows) };
    }
    await actOnJob(project, jobId, {
      type: 'addressReview',
      ids: options.only?.map((id) => id.replace(':', ' ')),
    });
    for (const { text } of getJob(project, jobId).work.notes) say(text);
    return drive(project, jobId, options.yes ?? false);
  });
