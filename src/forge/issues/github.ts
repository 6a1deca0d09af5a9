import { z } from 'zod';
import type { ForgeRepository } from '../../domain/forge';
import type { IncomingIssue } from '../../domain/incoming-issue';
import { MAX_ISSUE_CHARACTERS } from '../../domain/issue';
import type { IssueFilter } from '../../domain/issue-list';
import { badInput } from '../../domain/problem';
import type { GitHub } from '../client';
import { keyOf, originAt } from './reference';
import { CommentJson, incomingOf, IssueJson } from './shape';

const MOST_COMMENTS = 300;
const SEARCH_PAGES = 10;

const ApiIssue = IssueJson.extend({ number: z.int(), html_url: z.string(), updated_at: z.string() });
type ApiIssue = z.infer<typeof ApiIssue>;
const Found = z.object({ items: z.array(ApiIssue) }).transform(({ items }) => items);

export type ListedIssue = IncomingIssue & { key: string };

const phrase = (text: string) => `"${text.replaceAll('"', '')}"`;

/** The issues of one repository on GitHub. */
export class GitHubIssues {
  private readonly place: { owner: string; repo: string };

  constructor(
    private readonly github: GitHub,
    { owner, repo }: ForgeRepository,
  ) {
    this.place = { owner, repo };
  }

  /** Undefined without a token, and for one that is no person's, as in GitHub Actions. */
  async login(): Promise<string | undefined> {
    if (!this.github.token) return undefined;
    const user = this.github.request('GET /user', {}, z.object({ login: z.string() }));
    return (await user.catch(() => undefined))?.login;
  }

  /** A page of the open ones, newest first. It may be empty while more remain, since pull requests fill pages too. */
  async page({ text, labels }: IssueFilter, assignee: string | undefined, page: number) {
    const { github, place } = this;
    const words = text.split(/\s+/).filter(Boolean);
    if (words.length === 0) {
      const parameters = { ...place, state: 'open', assignee, labels: labels.join(',') || undefined };
      const { items, hasMore } = await github.page(
        'GET /repos/{owner}/{repo}/issues',
        parameters,
        z.array(ApiIssue),
        page,
      );
      return { issues: this.issuesOf(items), hasMore };
    }
    // Quoted, a word cannot be a qualifier that leads to another repository.
    const q = [
      `repo:${place.owner}/${place.repo} is:issue is:open`,
      ...(assignee ? [`assignee:${assignee}`] : []),
      ...labels.map((label) => `label:${phrase(label)}`),
      ...words.map((word) => (/^#\d+$/.test(word) ? word.slice(1) : phrase(word))),
    ].join(' ');
    const { items, hasMore } = await github.page('GET /search/issues', { q }, Found, page);
    return { issues: this.issuesOf(items), hasMore: hasMore && page < SEARCH_PAGES };
  }

  /** Those changed since a time, closed ones too, and the time to go on from. */
  async changedSince(since: string) {
    const parameters = { ...this.place, state: 'all', since, sort: 'updated', direction: 'asc' };
    const items = await this.github.list('GET /repos/{owner}/{repo}/issues', parameters, z.array(ApiIssue));
    return { issues: this.issuesOf(items), since: items.at(-1)?.updated_at ?? since };
  }

  /** With its comments. */
  async get(number: number): Promise<ListedIssue> {
    const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}';
    const parameters = { ...this.place, issue_number: number };
    const [issue] = this.issuesOf([await this.github.request(route, parameters, ApiIssue)]);
    if (!issue) throw badInput(`#${number} is a pull request. Name an issue.`);
    const comments =
      issue.comments ??
      (await this.github.list(`${route}/comments`, parameters, z.array(CommentJson), MOST_COMMENTS));
    // Half is ample room for the body, which GitHub keeps within 65,536 characters.
    let room = MAX_ISSUE_CHARACTERS / 2;
    return { ...issue, comments: comments.filter(({ body }) => (room -= body.length) >= 0) };
  }

  private issuesOf(items: ApiIssue[]): ListedIssue[] {
    return items
      .filter((item) => !item.pull_request)
      .map((item) => {
        // The address has the repository's present name, which a remote may be behind on.
        const { owner, repository } = originAt(item.html_url) ?? {
          ...this.place,
          repository: this.place.repo,
        };
        const origin = {
          host: this.github.server.host,
          owner,
          repository,
          number: item.number,
          url: item.html_url,
        };
        return { ...incomingOf(item), body: item.body ?? '', origin, key: keyOf(origin) };
      });
  }
}
