import { z } from 'zod';
import { Check, type PullRequest } from '../../domain/delivery';
import { fullName } from '../../domain/forge';
import type { CheckWithLog, Comment, ForgeFeedback } from '../client';
import { unless, withoutLog } from '../errors';
import { ACCESS, type GitLabApi } from './api';

const Account = z.object({ id: z.int(), username: z.string() });
const Note = z.object({
  id: z.number(),
  author: Account,
  body: z.string(),
  system: z.boolean(),
  internal: z.boolean().optional(),
  resolved: z.boolean().nullish(),
  position: z.object({ new_path: z.string().nullish(), new_line: z.coerce.number().nullish() }).nullish(),
});
const Discussion = z.object({ notes: z.array(Note) });
const Reviewer = z.object({ user: Account, state: z.string() });
const Approvals = z.object({ approved_by: z.array(z.object({ user: Account })).default([]) });
const WithPipeline = z.object({
  head_pipeline: z.object({ id: z.number(), project_id: z.int(), sha: z.string() }).nullish(),
});
const Status = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  allow_failure: z.boolean(),
  description: z.string().nullish(),
  target_url: Check.shape.url,
});

/** The accounts of access tokens, which report coverage and deployments. */
const BOT = /^(project|group)_\d+_bot/;
const SECTION_MARK = /section_(start|end):\d+:\S+\r/g;

const STATES: Record<string, Check['state']> = {
  success: 'passed',
  failed: 'failed',
  canceled: 'skipped',
  skipped: 'skipped',
  manual: 'skipped',
};

async function commentsOn(api: GitLabApi, { repository, number }: PullRequest): Promise<Comment[]> {
  const project = fullName(repository);
  const discussions = await api.list(
    (paging) => api.gitlab.MergeRequestDiscussions.all(project, number, paging),
    Discussion,
  );
  const open = discussions
    .map(({ notes }) =>
      notes.filter(
        ({ system, internal, resolved, author, position }) =>
          !system && !internal && !resolved && (position ?? !BOT.test(author.username)),
      ),
    )
    .flatMap((notes) => notes.map((note, at) => ({ ...note, first: at > 0 ? notes[0] : undefined })));
  const members = new Set<number>();
  for (const id of new Set(open.map(({ author }) => author.id)))
    if ((await api.accessOf(project, id)) >= ACCESS.reporter) members.add(id);
  return open.map(({ id, author, body, position, first }) => ({
    id: `note ${id}`,
    author: author.username,
    isCollaborator: members.has(author.id),
    text: body,
    thread: first && { text: first.body, isCollaborator: members.has(first.author.id) },
    path: position?.new_path ?? undefined,
    line: position?.new_line ?? undefined,
  }));
}

/** Its pipeline may run in the fork, or on the result of merging, so the head commit alone would not find it. */
async function checksOn(api: GitLabApi, { repository, number }: PullRequest): Promise<CheckWithLog[]> {
  const { MergeRequests, Commits, Jobs } = api.gitlab;
  const { head_pipeline: pipeline } = await api.one(
    MergeRequests.show(fullName(repository), number),
    WithPipeline,
  );
  if (!pipeline) return [];
  const statuses = await api
    .list(
      (paging) =>
        Commits.allStatuses(pipeline.project_id, pipeline.sha, { ...paging, ...{ pipelineId: pipeline.id } }),
      Status,
    )
    .catch(unless([403, 404], []));
  return statuses.map(({ id, name, status, allow_failure, description, target_url }) => ({
    id: `job ${id}`,
    name,
    state: status === 'failed' && allow_failure ? 'skipped' : (STATES[status] ?? 'pending'),
    url: target_url,
    details: async () => ({
      summary: description ?? '',
      log: await api
        .one(Jobs.showLog(pipeline.project_id, id), z.string())
        .then((log) => log.replace(SECTION_MARK, ''), withoutLog),
    }),
  }));
}

export const gitLabFeedback = (api: GitLabApi): ForgeFeedback => ({
  comments: (pullRequest) => commentsOn(api, pullRequest),
  async reviews({ repository, number }) {
    const { MergeRequests, MergeRequestApprovals } = api.gitlab;
    const project = fullName(repository);
    const [reviewers, approvals] = await Promise.all([
      api.one(MergeRequests.showReviewers(project, number), z.array(Reviewer)),
      api.one(MergeRequestApprovals.showConfiguration(project, { mergerequestIId: number }), Approvals),
    ]);
    return [
      ...approvals.approved_by.map(({ user }) => ({ author: user.username, approves: true })),
      ...reviewers.flatMap(({ user, state }) =>
        state === 'requested_changes' ? { author: user.username, approves: false } : [],
      ),
    ];
  },
  checks: (pullRequest) => checksOn(api, pullRequest),
});
