import { z } from 'zod';
import { PullRequest } from '../../domain/delivery';
import { fullName } from '../../domain/forge';
import type { ForgePulls, Pull, PullText } from '../client';
import { withLineFeeds } from '../issues/shape';
import type { GitLabApi } from './api';
import { projectOf } from './projects';

const DRAFT = /^\s*(draft:|\[draft\]|\(draft\))\s*/i;
/** GitLab runs such a line, as `/merge`, with the sender's rights. */
const QUICK_ACTION = /^(?=\/\w+(\s|$))/gm;

const MergeRequest = z
  .object({
    iid: z.int(),
    web_url: PullRequest.shape.url,
    title: z.string(),
    description: z.string().nullable(),
    draft: z.boolean(),
    state: z.string(),
    sha: z.string().nullable(),
    target_branch: z.string(),
    source_project_id: z.int().nullable(),
  })
  .transform((json): Pull & { sourceId: number | null } => ({
    number: json.iid,
    url: json.web_url,
    title: json.title.replace(DRAFT, ''),
    body: json.description ?? '',
    draft: json.draft,
    // `locked` lasts only while it is being merged.
    state: json.state === 'merged' || json.state === 'closed' ? json.state : 'open',
    head: json.sha ?? '',
    base: json.target_branch,
    sourceId: json.source_project_id,
  }));

const asSent = ({ title, body, draft }: PullText) => ({
  title: draft ? `Draft: ${title.replace(DRAFT, '')}` : title,
  description: withLineFeeds(body).trim().replace(QUICK_ACTION, '\\'),
});

export function gitLabPulls(api: GitLabApi): ForgePulls {
  const { MergeRequests } = api.gitlab;
  return {
    longestDescription: 1_000_000,
    async find({ home, source, branch }) {
      const filter = { projectId: fullName(home), sourceBranch: branch };
      const found = await api.list((paging) => MergeRequests.all({ ...filter, ...paging }), MergeRequest);
      const { id } = await projectOf(api, source);
      return found.find(({ sourceId }) => sourceId === id);
    },
    get: ({ repository, number }) => api.one(MergeRequests.show(fullName(repository), number), MergeRequest),
    async create({ home, source, branch, base }, text) {
      const { title, description } = asSent(text);
      const options = { description, targetProjectId: (await projectOf(api, home)).id };
      return api.one(MergeRequests.create(fullName(source), branch, base, title, options), MergeRequest);
    },
    reword: ({ repository, number }, text) =>
      api.one(
        MergeRequests.edit(fullName(repository), number, { ...asSent(text), targetBranch: text.base }),
        MergeRequest,
      ),
  };
}
