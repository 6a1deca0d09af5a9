import { z } from 'zod';
import type { ForgeClient } from '../client';
import type { ForgeConnection } from '../connection';
import { GitHubApi } from './api';
import { checksOn } from './checks';
import { commentsOn, reviewsOf } from './feedback';
import { gitHubIssues } from './issues';
import { gitHubPulls } from './pulls';
import { gitHubRepositories } from './repositories';

export async function gitHubClient(connection: ForgeConnection): Promise<ForgeClient> {
  const api = await GitHubApi.open(connection);
  return {
    server: connection.server,
    token: connection.token,
    login: async () => (await api.request('GET /user', {}, z.object({ login: z.string() }))).login,
    issues: gitHubIssues(api),
    repositories: gitHubRepositories(api),
    pulls: gitHubPulls(api),
    feedback: {
      comments: (pullRequest) => commentsOn(api, pullRequest),
      reviews: (pullRequest) => reviewsOf(api, pullRequest),
      checks: ({ repository }, head) => checksOn(api, repository, head),
    },
  };
}
