// Repositories and pull requests as GitHub's API gives them, which Gitea's follows.
import { z } from 'zod';
import { PullRequest } from '../domain/delivery';
import type { Pull, RepositoryFacts } from './client';

export const RepositoryJson = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }),
  default_branch: z.string(),
  permissions: z.object({ pull: z.boolean(), push: z.boolean() }).nullish(),
});

export const factsOf = (host: string, json: z.infer<typeof RepositoryJson>): RepositoryFacts => ({
  repository: { host, owner: json.owner.login, repo: json.name },
  defaultBranch: json.default_branch,
  // An app's token, such as that of GitHub Actions, is told that it may do nothing at all.
  isReadOnly: json.permissions?.pull === true && !json.permissions.push,
});

export const PullJson = z
  .object({
    number: z.int(),
    html_url: PullRequest.shape.url,
    draft: z.boolean().default(false),
    title: z.string(),
    state: z.string(),
    merged_at: z.string().nullable(),
    body: z.string().nullable(),
    head: z.object({ sha: z.string() }),
    base: z.object({ ref: z.string() }),
  })
  .transform(({ number, html_url, draft, title, state, merged_at, body, head, base }): Pull => ({
    number,
    url: html_url,
    draft,
    title,
    body: body ?? '',
    state: state === 'open' ? 'open' : merged_at ? 'merged' : 'closed',
    head: head.sha,
    base: base.ref,
  }));
