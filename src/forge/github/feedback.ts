import { z } from 'zod';
import type { PullRequest, Review } from '../../domain/delivery';
import type { Comment } from '../client';
import { allPages } from '../pages';
import { isPlainApproval } from '../reviews';
import { inPath, type GitHubApi } from './api';
import { pullInPath } from './pulls';

const Said = z.object({
  id: z.number(),
  user: z.object({ login: z.string(), type: z.string() }).nullable(),
  author_association: z.string().optional(),
  body: z.string().nullish(),
});
const Reviews = z.array(Said.extend({ state: z.string() }));
const LineComment = Said.extend({
  path: z.string(),
  line: z.int().nullish(),
  side: z.string().optional(),
  in_reply_to_id: z.number().nullish(),
});

const THREADS = `query($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved comments(first: 1) { nodes { fullDatabaseId } } }
    }
  } }
}`;
const Thread = z.object({
  isResolved: z.boolean(),
  comments: z.object({ nodes: z.array(z.object({ fullDatabaseId: z.coerce.number() })) }),
});
const reviewThreads = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(Thread),
});
const Threads = z.object({ repository: z.object({ pullRequest: z.object({ reviewThreads }) }) });

/** The first comment of each. Only GraphQL knows that a thread is resolved. */
async function resolvedThreads(api: GitHubApi, { repository, number }: PullRequest): Promise<number[]> {
  let after: string | null = null;
  const threads = await allPages(async () => {
    const found = await api.graphql(THREADS, { ...inPath(repository), number, after }, Threads);
    const { nodes, pageInfo } = found.repository.pullRequest.reviewThreads;
    after = pageInfo.endCursor;
    return { items: nodes, hasMore: pageInfo.hasNextPage };
  });
  return threads.flatMap(
    ({ isResolved, comments }) => (isResolved && comments.nodes[0]?.fullDatabaseId) || [],
  );
}

const said = (kind: string, { id, user, author_association = '', body }: z.infer<typeof Said>): Comment => ({
  id: `${kind} ${id}`,
  author: user?.login ?? 'Someone',
  isCollaborator: ['OWNER', 'MEMBER', 'COLLABORATOR'].includes(author_association),
  text: body ?? '',
});

const listReviews = (api: GitHubApi, pullRequest: PullRequest) =>
  api.list('GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews', pullInPath(pullRequest), Reviews);

export async function commentsOn(api: GitHubApi, pullRequest: PullRequest): Promise<Comment[]> {
  const issue = { ...inPath(pullRequest.repository), issue_number: pullRequest.number };
  const [reviews, onLines, talk] = await Promise.all([
    listReviews(api, pullRequest),
    api.list(
      'GET /repos/{owner}/{repo}/pulls/{pull_number}/comments',
      pullInPath(pullRequest),
      z.array(LineComment),
    ),
    api.list('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', issue, z.array(Said)),
  ]);
  const resolved = onLines.length > 0 ? await resolvedThreads(api, pullRequest) : [];
  return [
    ...reviews
      .filter(({ state, body }) =>
        state === 'APPROVED'
          ? !isPlainApproval(body ?? '')
          : state === 'CHANGES_REQUESTED' || state === 'COMMENTED',
      )
      .map((review) => said('review', review)),
    ...onLines
      .filter(({ id, in_reply_to_id }) => !resolved.includes(in_reply_to_id ?? id))
      .map((comment) => ({
        ...said('line', comment),
        thread: onLines
          .filter(({ id }) => id === comment.in_reply_to_id)
          .map((first) => said('line', first))[0],
        path: comment.path,
        // A line on the left is one of the old file.
        line: comment.side === 'LEFT' ? undefined : (comment.line ?? undefined),
      })),
    // Bots review on lines; in the conversation they report coverage and deployments.
    ...talk.filter(({ user }) => user?.type !== 'Bot').map((comment) => said('comment', comment)),
  ];
}

export const reviewsOf = async (api: GitHubApi, pullRequest: PullRequest): Promise<Review[]> =>
  (await listReviews(api, pullRequest)).flatMap(({ user, state }) =>
    user && (state === 'APPROVED' || state === 'CHANGES_REQUESTED')
      ? { author: user.login, approves: state === 'APPROVED' }
      : [],
  );
