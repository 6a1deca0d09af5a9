import { z } from 'zod';
import type { SourcePage } from '../summary';

/** What research needs of a client for github.com. */
export interface GitHubReader {
  request<Value>(
    route: `GET /${string}`,
    parameters: Record<string, unknown>,
    schema: z.ZodType<Value>,
  ): Promise<Value>;
}

const MAX_ISSUES = 2;
const LONGEST_POST = 30_000;

const body = z
  .string()
  .nullish()
  .transform((text) => text?.slice(0, LONGEST_POST) ?? '');
const Issues = z.object({
  items: z.array(
    z.object({
      number: z.int(),
      title: z.string(),
      html_url: z.string(),
      state: z.string(),
      body,
      comments: z.int(),
    }),
  ),
});
const Comments = z.array(z.object({ body }));
const Releases = z.array(z.object({ tag_name: z.string(), body }));

function placeOf(repository: string) {
  const [owner, repo] = repository.split('/');
  return { owner, repo };
}

/** The nearest issues with their comments, which usually have the solution. */
export async function searchIssues(
  github: GitHubReader,
  repository: string,
  query: string,
): Promise<SourcePage[]> {
  const { items } = await github.request('GET /search/issues', { q: query, per_page: MAX_ISSUES }, Issues);
  const commentsOn = (number: number) =>
    github.request(
      'GET /repos/{owner}/{repo}/issues/{issue_number}/comments',
      { ...placeOf(repository), issue_number: number },
      Comments,
    );
  return Promise.all(
    items.slice(0, MAX_ISSUES).map(async (issue) => ({
      title: `${issue.title} (${issue.state})`,
      url: issue.html_url,
      text: [issue, ...(issue.comments > 0 ? await commentsOn(issue.number) : [])]
        .map((post) => post.body)
        .join('\n\n'),
      chosen: true,
    })),
  );
}

/** The latest releases as one changelog. */
export async function readReleases(github: GitHubReader, repository: string): Promise<SourcePage[]> {
  const releases = await github.request('GET /repos/{owner}/{repo}/releases', placeOf(repository), Releases);
  const text = releases.map((release) => `# ${release.tag_name}\n${release.body}`).join('\n\n');
  return [{ title: `Releases of ${repository}`, url: `https://github.com/${repository}/releases`, text }];
}
