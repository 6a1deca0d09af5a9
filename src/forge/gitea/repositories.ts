import { z } from 'zod';
import type { ForgeRepositories } from '../client';
import { hasStatus } from '../errors';
import { factsOf, RepositoryJson } from '../repository-shape';
import type { GiteaApi } from './api';

export const giteaRepositories = (api: GiteaApi): ForgeRepositories => ({
  describe: async ({ host, owner, repo }) =>
    factsOf(host, await api.one(api.gitea.repos.repoGet(owner, repo), RepositoryJson)),
  async forkOf({ host, owner, repo }) {
    const { repos } = api.gitea;
    const fork = await api
      .one(repos.createFork(owner, repo, {}), RepositoryJson)
      .catch(async (error: unknown) => {
        if (!hasStatus(error, 409)) throw error;
        const login = await api.login();
        const forks = await api.list(
          (paging) => repos.listForks(owner, repo, paging),
          z.array(RepositoryJson),
        );
        const own = forks.find((one) => one.owner.login === login);
        if (!own) throw error;
        return own;
      });
    return factsOf(host, fork).repository;
  },
});
