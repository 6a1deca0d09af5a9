import { z } from 'zod';
import type { ForgeRepositories } from '../client';
import { unless } from '../errors';
import { factsOf, RepositoryJson } from '../repository-shape';
import { inPath, type GitHubApi } from './api';

export const gitHubRepositories = (api: GitHubApi): ForgeRepositories => ({
  describe: async (remote) =>
    factsOf(remote.host, await api.request('GET /repos/{owner}/{repo}', inPath(remote), RepositoryJson)),
  async forkOf(home) {
    // GitHub answers with the fork that the user has, if they have one.
    const made = await api.request('POST /repos/{owner}/{repo}/forks', inPath(home), RepositoryJson);
    const { repository: fork, defaultBranch: branch } = factsOf(home.host, made);
    return api.connection.waitForFork(fork, () =>
      api
        .request('GET /repos/{owner}/{repo}/branches/{branch}', { ...inPath(fork), branch }, z.object({}))
        .then(() => true, unless([404, 409], false)),
    );
  },
});
