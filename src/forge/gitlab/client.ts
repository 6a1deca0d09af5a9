import type { ForgeClient } from '../client';
import type { ForgeConnection } from '../connection';
import { GitLabApi } from './api';
import { gitLabFeedback } from './feedback';
import { gitLabIssues } from './issues';
import { gitLabPulls } from './merge-requests';
import { gitLabRepositories } from './projects';

export async function gitLabClient(connection: ForgeConnection): Promise<ForgeClient> {
  const api = await GitLabApi.open(connection);
  return {
    server: connection.server,
    token: connection.token,
    login: async () => (await api.user()).username,
    issues: gitLabIssues(api),
    repositories: gitLabRepositories(api),
    pulls: gitLabPulls(api),
    feedback: gitLabFeedback(api),
  };
}
