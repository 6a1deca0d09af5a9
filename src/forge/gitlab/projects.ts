import { z } from 'zod';
import { fullName, type ForgeRepository } from '../../domain/forge';
import { failure } from '../../domain/problem';
import type { ForgeRepositories } from '../client';
import { ACCESS, type GitLabApi } from './api';

const Access = z.object({ access_level: z.int() }).nullish();
const Project = z.object({
  id: z.int(),
  path: z.string(),
  namespace: z.object({ full_path: z.string() }),
  default_branch: z.string().nullish(),
  import_status: z.string().optional(),
  permissions: z.object({ project_access: Access, group_access: Access }).optional(),
});

const named = (host: string, { namespace, path }: z.infer<typeof Project>) => ({
  host,
  owner: namespace.full_path,
  repo: path,
});

export const projectOf = (api: GitLabApi, repository: ForgeRepository) =>
  api.one(api.gitlab.Projects.show(fullName(repository)), Project);

export const gitLabRepositories = (api: GitLabApi): ForgeRepositories => ({
  async describe(remote) {
    const project = await projectOf(api, remote);
    const repository = named(remote.host, project);
    const roles = Object.values(project.permissions ?? {}).map((role) => role?.access_level ?? 0);
    // `permissions` leaves out a role that comes through a group with which the project is shared.
    const canPush =
      Math.max(...roles) >= ACCESS.developer ||
      (await api.accessOf(fullName(repository), (await api.user()).id)) >= ACCESS.developer;
    return { repository, defaultBranch: project.default_branch ?? 'main', isReadOnly: !canPush };
  },
  async forkOf(home) {
    const { Projects } = api.gitlab;
    const owned = await api.page(
      (paging) => Projects.allForks(fullName(home), { owned: true, ...paging }),
      Project,
    );
    const fork = named(home.host, owned.items[0] ?? (await api.one(Projects.fork(fullName(home)), Project)));
    return api.connection.waitForFork(fork, async () => {
      const { import_status: status = 'none' } = await projectOf(api, fork);
      if (status === 'failed')
        throw failure(`GitLab could not create your fork ${fullName(fork)}. Delete it there, and try again.`);
      return status === 'none' || status === 'finished';
    });
  },
});
