import { z } from 'zod';
import { fullName, type ForgeRepository } from '../../domain/forge';
import type { ForgeIssues } from '../client';
import { unless } from '../errors';
import { listedIssue } from '../issues/listed';
import { MAX_COMMENTS, withLineFeeds } from '../issues/shape';
import type { GitLabApi } from './api';

const Account = z.object({ username: z.string() });
const Issue = z.object({
  iid: z.int(),
  title: z.string(),
  description: z.string().nullable(),
  state: z.string(),
  web_url: z.string(),
  labels: z.array(z.string()),
  assignees: z.array(Account).default([]),
  user_notes_count: z.int(),
  created_at: z.string(),
  updated_at: z.string(),
});
const Note = z.object({
  author: Account,
  body: z.string(),
  system: z.boolean(),
  internal: z.boolean().optional(),
});

const isNumber = (word: string) => /^#\d+$/.test(word);

export function gitLabIssues(api: GitLabApi): ForgeIssues {
  const { Issues, IssueNotes } = api.gitlab;
  const listed = (repository: ForgeRepository, issue: z.infer<typeof Issue>) =>
    listedIssue(api.connection.server, repository, {
      ...issue,
      number: issue.iid,
      html_url: issue.web_url,
      description: undefined,
      body: withLineFeeds(issue.description ?? ''),
      assignees: issue.assignees.map(({ username }) => username),
      comments: issue.user_notes_count,
    });
  return {
    async page(repository, { words, labels, assignee }, page) {
      const filter = {
        projectId: fullName(repository),
        state: 'opened',
        labels: labels.join(',') || undefined,
        assigneeUsername: assignee ? [assignee] : undefined,
        iids: words.filter(isNumber).map((word) => Number(word.slice(1))),
        search: words.filter((word) => !isNumber(word)).join(' ') || undefined,
      };
      const { items, hasMore } = await api.page(
        (paging) => Issues.all({ ...filter, ...paging }),
        Issue,
        page,
      );
      return { items: items.map((issue) => listed(repository, issue)), hasMore };
    },
    async changedSince(repository, since) {
      const filter = {
        projectId: fullName(repository),
        updatedAfter: since,
        orderBy: 'updated_at',
        sort: 'asc',
      };
      const items = await api.list((paging) => Issues.all({ ...filter, ...paging }), Issue);
      return {
        issues: items.map((issue) => listed(repository, issue)),
        since: items.at(-1)?.updated_at ?? since,
      };
    },
    get: async (repository, number) =>
      listed(repository, await api.one(Issues.show(number, { projectId: fullName(repository) }), Issue)),
    async comments(repository, number) {
      const notes = await api
        .list((paging) => IssueNotes.all(fullName(repository), number, { sort: 'asc', ...paging }), Note)
        // Even a public project shows its comments only to an account.
        .catch(unless(api.connection.token ? [] : [401], []));
      // An internal note must not find its way into a public description.
      return notes
        .filter(({ system, internal }) => !system && !internal)
        .slice(0, MAX_COMMENTS)
        .map(({ author, body }) => ({ author: author.username, body: withLineFeeds(body) }));
    },
  };
}
