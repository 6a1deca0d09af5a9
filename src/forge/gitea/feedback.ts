import { z } from 'zod';
import { Check, type PullRequest } from '../../domain/delivery';
import { fullName } from '../../domain/forge';
import type { CheckWithLog, Comment, ForgeFeedback } from '../client';
import { unless, withoutLog } from '../errors';
import { isPlainApproval } from '../reviews';
import type { GiteaApi } from './api';

const Account = z.object({ id: z.number(), login: z.string() });
const Said = z.object({ id: z.number(), user: Account.nullable(), body: z.string() });
const Reviews = z.array(Said.extend({ state: z.string(), dismissed: z.boolean(), comments_count: z.int() }));
/** One of the two positions is 0: a line is either the new file's or the old one's. */
const LineComment = Said.extend({
  path: z.string(),
  position: z.int(),
  original_position: z.int(),
  resolver: Account.nullish(),
});
const Status = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: z.string(),
  target_url: z.string(),
});
const Statuses = z.object({ statuses: z.array(Status).nullable() }).transform(({ statuses }) => statuses);
const Jobs = z.object({ jobs: z.array(z.object({ id: z.number(), html_url: z.string() })) });

const STATES: Record<string, Check['state']> = {
  success: 'passed',
  failure: 'failed',
  error: 'failed',
  pending: 'pending',
};

async function listReviews(api: GiteaApi, { repository: { owner, repo }, number }: PullRequest) {
  const reviews = await api.list(
    (paging) => api.gitea.repos.repoListPullReviews(owner, repo, number, paging),
    Reviews,
  );
  return reviews.filter(({ state }) => state !== 'PENDING');
}

async function commentsOn(api: GiteaApi, pullRequest: PullRequest): Promise<Comment[]> {
  const { repos } = api.gitea;
  const { repository, number } = pullRequest;
  const { owner, repo } = repository;
  const [reviews, talk, writers] = await Promise.all([
    listReviews(api, pullRequest),
    api.one(repos.issueGetComments(owner, repo, number), z.array(Said)),
    // Only an administrator may ask for another's rights. Whoever can be assigned may write.
    api.one(repos.repoGetAssignees(owner, repo), z.array(Account)),
  ]);
  const onLines: z.infer<typeof LineComment>[] = [];
  for (const { id } of reviews.filter(({ comments_count }) => comments_count > 0))
    onLines.push(
      ...(await api.one(repos.repoGetPullReviewComments(owner, repo, number, id), z.array(LineComment))),
    );
  onLines.sort((a, b) => a.id - b.id);

  const said = (kind: string, { id, user, body }: z.infer<typeof Said>): Comment => ({
    id: `${kind} ${id}`,
    author: user?.login ?? 'Someone',
    isCollaborator: writers.some((writer) => writer.id === user?.id),
    text: body,
  });
  return [
    ...reviews
      .filter(({ state, body, dismissed }) => !dismissed && !(state === 'APPROVED' && isPlainApproval(body)))
      .map((review) => said('review', review)),
    ...onLines.flatMap((comment) => {
      const { path, position, original_position } = comment;
      // A thread is the comments on one line, and its first says whether it is resolved.
      const first = onLines.find(
        (one) =>
          one.path === path && one.position === position && one.original_position === original_position,
      );
      const thread = first && first !== comment ? said('line', first) : undefined;
      return first?.resolver ? [] : { ...said('line', comment), thread, path, line: position || undefined };
    }),
    // The account of Actions has a negative number.
    ...talk.filter(({ user }) => (user?.id ?? 0) >= 0).map((comment) => said('comment', comment)),
  ];
}

/** A status of Actions links to its job's page. Gitea serves the log from 1.24 on. */
async function logAt(api: GiteaApi, { repository }: PullRequest, page: string): Promise<string | undefined> {
  const [place] = /\/actions\/runs\/\d+\/jobs\/\d+$/.exec(page) ?? [];
  if (!place) return undefined;
  const request = { path: `/repos/${fullName(repository)}/actions/jobs`, method: 'GET', secure: true };
  const jobs = await api.list(
    (paging) => api.gitea.request({ ...request, query: { status: 'failure', ...paging } }),
    Jobs.transform((found) => found.jobs),
  );
  const job = jobs.find(({ html_url }) => html_url.endsWith(place));
  return (
    job &&
    api.one(
      api.gitea.request({ ...request, path: `${request.path}/${job.id}/logs`, format: 'text' }),
      z.string(),
    )
  );
}

async function checksOn(api: GiteaApi, pullRequest: PullRequest, head: string): Promise<CheckWithLog[]> {
  const { owner, repo } = pullRequest.repository;
  const statuses = await api
    .list((paging) => api.gitea.repos.repoGetCombinedStatusByRef(owner, repo, head, paging), Statuses)
    .catch(unless([403, 404], []));
  return statuses.map(({ id, context, status, description, target_url }) => ({
    // Their numbers restart with each commit.
    id: `status ${head.slice(0, 7)}-${id}`,
    name: context,
    state: STATES[status] ?? 'skipped',
    url: Check.shape.url.parse(
      target_url.startsWith('/') ? new URL(target_url, api.connection.server.pages).href : target_url,
    ),
    details: async () => ({
      summary: description,
      log: await logAt(api, pullRequest, target_url).catch(withoutLog),
    }),
  }));
}

export const giteaFeedback = (api: GiteaApi): ForgeFeedback => ({
  comments: (pullRequest) => commentsOn(api, pullRequest),
  reviews: async (pullRequest) =>
    (await listReviews(api, pullRequest)).flatMap(({ user, state, dismissed }) =>
      user && !dismissed && (state === 'APPROVED' || state === 'REQUEST_CHANGES')
        ? { author: user.login, approves: state === 'APPROVED' }
        : [],
    ),
  checks: (pullRequest, head) => checksOn(api, pullRequest, head),
});
