import { z } from 'zod';
import { fullName, type ForgeRepository } from '../../domain/forge';
import type { ForgeIssues, IssueSearch } from '../client';
import { listedIssue } from '../issues/listed';
import { ApiIssue, CommentJson, MAX_COMMENTS } from '../issues/shape';
import { inPath, type GitHubApi } from './api';

const SEARCH_PAGES = 10;
const ISSUES = 'GET /repos/{owner}/{repo}/issues';

const Issues = z.array(ApiIssue);
const Found = z.object({ items: Issues }).transform(({ items }) => items);

const phrase = (text: string) => `"${text.replaceAll('"', '')}"`;

/** Quoted, a word cannot be a qualifier that leads to another repository. */
const queryFor = (repository: ForgeRepository, { words, labels, assignee }: IssueSearch) =>
  [
    `repo:${fullName(repository)} is:issue is:open`,
    ...(assignee ? [`assignee:${assignee}`] : []),
    ...labels.map((label) => `label:${phrase(label)}`),
    ...words.map((word) => (/^#\d+$/.test(word) ? word.slice(1) : phrase(word))),
  ].join(' ');

export function gitHubIssues(api: GitHubApi): ForgeIssues {
  const issuesOf = (repository: ForgeRepository, items: ApiIssue[]) =>
    items
      .filter((item) => !item.pull_request)
      .map((item) => listedIssue(api.connection.server, repository, item));
  return {
    async page(repository, search, page) {
      const { words, labels, assignee } = search;
      if (words.length > 0) {
        const q = queryFor(repository, search);
        const { items, hasMore } = await api.page('GET /search/issues', { q }, Found, page);
        return { items: issuesOf(repository, items), hasMore: hasMore && page < SEARCH_PAGES };
      }
      const parameters = {
        ...inPath(repository),
        state: 'open',
        assignee,
        labels: labels.join(',') || undefined,
      };
      const { items, hasMore } = await api.page(ISSUES, parameters, Issues, page);
      return { items: issuesOf(repository, items), hasMore };
    },
    async changedSince(repository, since) {
      const parameters = { ...inPath(repository), state: 'all', since, sort: 'updated', direction: 'asc' };
      const items = await api.list(ISSUES, parameters, Issues);
      return { issues: issuesOf(repository, items), since: items.at(-1)?.updated_at ?? since };
    },
    async get(repository, number) {
      const parameters = { ...inPath(repository), issue_number: number };
      return issuesOf(repository, [await api.request(`${ISSUES}/{issue_number}`, parameters, ApiIssue)])[0];
    },
    comments(repository, number) {
      const parameters = { ...inPath(repository), issue_number: number };
      return api.list(`${ISSUES}/{issue_number}/comments`, parameters, z.array(CommentJson), MAX_COMMENTS);
    },
  };
}
