import type { ForgeClient } from '../client';
import type { ForgeConnection } from '../connection';
import { GiteaApi } from './api';
import { giteaFeedback } from './feedback';
import { giteaIssues } from './issues';
import { giteaPulls } from './pulls';
import { giteaRepositories } from './repositories';

export async function giteaClient(connection: ForgeConnection): Promise<ForgeClient> {
  const api = await GiteaApi.open(connection);
  return {
    server: connection.server,
    token: connection.token,
    login: () => api.login(),
    issues: giteaIssues(api),
    repositories: giteaRepositories(api),
    pulls: giteaPulls(api),
    feedback: giteaFeedback(api),
  };
}
