import { paged, type StandInGitHub } from './server';

export interface StandInIssue {
  number: number;
  title: string;
  body?: string | null;
  state?: 'open' | 'closed';
  labels?: string[];
  assignees?: string[];
  comments?: { author: string; body: string }[];
  isPullRequest?: boolean;
  updatedAt?: string;
}

const createdAt = (number: number) => new Date(Date.UTC(2026, 0, 1, 0, number)).toISOString();

/** Gives the stand-in a repository's issues. It reads `issues` at each request, so a test may change them. */
export function serveIssues(
  github: StandInGitHub,
  issues: StandInIssue[],
  fullName = 'acme/shop',
  pages = 'https://github.com',
) {
  const jsonOf = (issue: StandInIssue) => ({
    number: issue.number,
    title: issue.title,
    body: issue.body,
    state: issue.state ?? 'open',
    html_url: `${pages}/${fullName}/${issue.isPullRequest ? 'pull' : 'issues'}/${issue.number}`,
    labels: issue.labels?.map((name) => ({ name })),
    assignees: issue.assignees?.map((login) => ({ login })),
    comments: issue.comments?.length ?? 0,
    pull_request: issue.isPullRequest ? {} : undefined,
    created_at: createdAt(issue.number),
    updated_at: issue.updatedAt ?? createdAt(issue.number),
  });
  const isHere = ({ owner, repo }) => `${owner}/${repo}`.toLowerCase() === fullName.toLowerCase();
  const named = ({ params }) =>
    isHere(params) && issues.find(({ number }) => number === Number(params.issue_number));
  const matching = ({ state = 'open', assignee = '', labels = [], words = [], since = '' }) =>
    issues
      .filter(
        (issue) =>
          (state === 'all' || state === (issue.state ?? 'open')) &&
          (!assignee || issue.assignees?.includes(assignee)) &&
          labels.every((label) => issue.labels?.includes(label)) &&
          words.every((word) => `${issue.title} ${issue.body}`.toLowerCase().includes(word.toLowerCase())),
      )
      .map(jsonOf)
      .filter(({ updated_at }) => updated_at >= since)
      .sort((a, b) => (since ? a.updated_at.localeCompare(b.updated_at) : b.number - a.number));

  github.route('GET /repos/{owner}/{repo}/issues', (request) => {
    const { params } = request;
    if (isHere(params)) return paged(request, matching({ ...params, labels: params.labels?.split(',') }));
  });
  github.route('GET /repos/{owner}/{repo}/issues/{issue_number}', (request) => {
    const issue = named(request);
    if (issue) return jsonOf(issue);
  });
  github.route('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', (request) => {
    const issue = named(request);
    const comments = (issue && issue.comments) || [];
    return paged(
      request,
      comments.map(({ author, body }) => ({ user: { login: author }, body })),
    );
  });
  github.route('GET /search/issues', (request) => {
    const all = (pattern: RegExp) => [...request.params.q.matchAll(pattern)].map(([, value]) => value);
    const found = matching({
      assignee: all(/ assignee:(\S+)/g)[0],
      labels: all(/ label:"([^"]*)"/g),
      words: all(/ "([^" ]+)"/g),
    });
    return paged(request, found, (items) => ({ items, total_count: found.length }));
  });
  return issues;
}
