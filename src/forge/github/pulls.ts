import { z } from 'zod';
import type { PullRequest } from '../../domain/delivery';
import { fullName } from '../../domain/forge';
import { failure } from '../../domain/problem';
import type { ForgePulls } from '../client';
import { hasStatus } from '../errors';
import { PullJson } from '../repository-shape';
import { inPath, type GitHubApi } from './api';

const PULLS = '/repos/{owner}/{repo}/pulls';

export const pullInPath = ({ repository, number }: PullRequest) => ({
  ...inPath(repository),
  pull_number: number,
});

export const gitHubPulls = (api: GitHubApi): ForgePulls => ({
  longestDescription: 65_536,
  async find({ home, source, branch }) {
    const filter = { ...inPath(home), head: `${source.owner}:${branch}`, state: 'all' };
    return (await api.page(`GET ${PULLS}`, filter, z.array(PullJson))).items[0];
  },
  get: (pullRequest) => api.request(`GET ${PULLS}/{pull_number}`, pullInPath(pullRequest), PullJson),
  create: ({ home, source, branch, base }, text) =>
    api
      .request(
        `POST ${PULLS}`,
        { ...inPath(home), ...text, base, head: `${source.owner}:${branch}` },
        PullJson,
      )
      .catch((error: unknown) => {
        if (!text.draft || !hasStatus(error, 422) || !/draft/i.test(error.message)) throw error;
        throw failure(
          `${fullName(home)} does not support draft pull requests. The branch is pushed: open a regular one.`,
        );
      }),
  reword: (pullRequest, { title, body, base }) =>
    api.request(`PATCH ${PULLS}/{pull_number}`, { ...pullInPath(pullRequest), title, body, base }, PullJson),
});
