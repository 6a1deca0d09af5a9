import { z } from 'zod';
import type { ForgeRepository } from '../../domain/forge';
import type { ForgeIssues, ListedIssue } from '../client';
import { listedIssue } from '../issues/listed';
import { ApiIssue, CommentJson, MAX_COMMENTS } from '../issues/shape';
import type { GiteaApi } from './api';

/** Changes come in no useful order, so all of them must be read. */
const MAX_CHANGES = 50_000;

const Attached = z.object({
  assets: z
    .array(z.object({ name: z.string(), uuid: z.string(), browser_download_url: z.string() }))
    .nullish(),
});
const Issue = ApiIssue.extend(Attached.shape);
type Issue = z.infer<typeof Issue>;
const Comments = z.array(CommentJson.and(Attached));

/** A dropped image is shown below the text without being named in it. */
function withImages(body: string, { assets }: z.infer<typeof Attached>): string {
  const images = assets?.filter(
    ({ name, uuid }) => /\.(png|jpe?g|gif|webp)$/i.test(name) && !body.includes(uuid),
  );
  return [body, ...(images?.map((image) => `![](${image.browser_download_url})`) ?? [])].join('\n\n');
}

const hasAll = ({ labels = [] }: ListedIssue, wanted: string[]) =>
  wanted.every((name) => labels.some((label) => label.toLowerCase() === name.toLowerCase()));

export function giteaIssues(api: GiteaApi): ForgeIssues {
  const { repos } = api.gitea;
  const listed = (repository: ForgeRepository, issue: Issue) =>
    listedIssue(api.connection.server, repository, {
      ...issue,
      body: withImages(issue.body ?? '', issue),
      assignees: issue.assignees ?? [],
    });
  return {
    async page(repository, { words, labels, assignee }, page) {
      const q = words.join(' ').replace(/(^| )#(?=\d)/g, '$1') || undefined;
      const filter = {
        state: 'open',
        type: 'issues',
        q,
        labels: labels.join(',') || undefined,
        assigned_by: assignee,
      } as const;
      const { items, hasMore } = await api.page(
        (paging) => repos.issueListIssues(repository.owner, repository.repo, { ...filter, ...paging }),
        z.array(Issue),
        page,
      );
      // Gitea ignores a label that it does not know.
      return {
        items: items.map((one) => listed(repository, one)).filter((one) => hasAll(one, labels)),
        hasMore,
      };
    },
    async changedSince(repository, since) {
      const filter = { state: 'all', type: 'issues', since } as const;
      const items = await api.list(
        (paging) => repos.issueListIssues(repository.owner, repository.repo, { ...filter, ...paging }),
        z.array(Issue),
        MAX_CHANGES,
      );
      const newest = items.reduce(
        (time, one) => Math.max(time, Date.parse(one.updated_at)),
        Date.parse(since),
      );
      return { issues: items.map((one) => listed(repository, one)), since: new Date(newest).toISOString() };
    },
    async get(repository, number) {
      const issue = await api.one(repos.issueGetIssue(repository.owner, repository.repo, number), Issue);
      return issue.pull_request ? undefined : listed(repository, issue);
    },
    async comments({ owner, repo }, number) {
      const comments = await api.one(repos.issueGetComments(owner, repo, number), Comments);
      return comments
        .slice(0, MAX_COMMENTS)
        .map((one) => ({ author: one.author, body: withImages(one.body, one) }));
    },
  };
}
