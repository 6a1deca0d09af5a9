import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { PullRequest } from '../domain/delivery';
import { fullName, type ForgeRepository } from '../domain/forge';
import { failure } from '../domain/problem';
import type { GitHub } from './client';
import { hasStatus } from './errors';

export const LONGEST_DESCRIPTION = 65_536;
const FORK_MILLISECONDS = 120_000;

const Repository = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }),
  default_branch: z.string(),
  permissions: z.object({ pull: z.boolean(), push: z.boolean() }).optional(),
});

const Pull = z.object({
  number: z.int(),
  html_url: PullRequest.shape.url,
  draft: z.boolean().default(false),
  title: z.string(),
  state: z.string(),
  merged_at: z.string().nullable(),
  body: z.string().nullable(),
  head: z.object({ sha: z.string() }),
});
export type Pull = z.infer<typeof Pull>;

export const inPath = ({ owner, repo }: ForgeRepository) => ({ owner, repo });

const named = (host: string, { owner, name }: z.infer<typeof Repository>) => ({
  host,
  owner: owner.login,
  repo: name,
});

/** `repository` is its name today, which an old remote may not have. */
export async function describeRepository(github: GitHub, remote: ForgeRepository) {
  const found = await github.request('GET /repos/{owner}/{repo}', inPath(remote), Repository);
  return {
    repository: named(remote.host, found),
    defaultBranch: found.default_branch,
    // An app's token, such as that of GitHub Actions, is told that it may do nothing at all.
    isReadOnly: found.permissions?.pull === true && !found.permissions.push,
  };
}

/** The user's fork, once it can be pushed to. GitHub answers with the one that they have, if they have one. */
export async function forkOf(github: GitHub, home: ForgeRepository, signal?: AbortSignal) {
  const made = await github.request('POST /repos/{owner}/{repo}/forks', inPath(home), Repository);
  const fork = named(home.host, made);
  const branch = { ...inPath(fork), branch: made.default_branch };
  for (let wait = 250; wait < FORK_MILLISECONDS; wait *= 2) {
    try {
      await github.request('GET /repos/{owner}/{repo}/branches/{branch}', branch, z.object({}));
      return fork;
    } catch (error) {
      if (!hasStatus(error, 404, 409)) throw error;
    }
    await sleep(wait, undefined, { signal });
  }
  throw failure(`GitHub is still making your fork ${fullName(fork)}. Try again in a few minutes.`);
}

/** The newest pull request, open or not, from a branch of `owner`'s. */
export async function findPull(github: GitHub, home: ForgeRepository, owner: string, branch: string) {
  const filter = { ...inPath(home), head: `${owner}:${branch}`, state: 'all' };
  return (await github.page('GET /repos/{owner}/{repo}/pulls', filter, z.array(Pull))).items[0];
}

export const getPull = (github: GitHub, { repository, number }: PullRequest) =>
  github.request(
    'GET /repos/{owner}/{repo}/pulls/{pull_number}',
    { ...inPath(repository), pull_number: number },
    Pull,
  );

export async function createPull(
  github: GitHub,
  home: ForgeRepository,
  {
    owner,
    branch,
    ...rest
  }: Record<'owner' | 'branch' | 'base' | 'title' | 'body', string> & { draft: boolean },
): Promise<Pull> {
  try {
    const parameters = { ...inPath(home), ...rest, head: `${owner}:${branch}` };
    return await github.request('POST /repos/{owner}/{repo}/pulls', parameters, Pull);
  } catch (error) {
    // The answer to a request that did succeed can get lost, and a list can lag behind.
    const existing = await findPull(github, home, owner, branch).catch(() => undefined);
    if (existing) return existing;
    if (rest.draft && hasStatus(error, 422) && /draft/i.test(error.message))
      throw failure(
        `${fullName(home)} takes no draft pull requests. The branch is pushed: open an ordinary one.`,
      );
    throw error;
  }
}

export const rewordPull = (
  github: GitHub,
  { repository, number }: PullRequest,
  words: { title: string; body: string },
) =>
  github.request(
    'PATCH /repos/{owner}/{repo}/pulls/{pull_number}',
    { ...inPath(repository), pull_number: number, ...words },
    Pull,
  );
