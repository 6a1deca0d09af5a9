import type { NamedForge } from '../domain/forge';
import {
  gitHubOfEnvironment,
  namedServer,
  PUBLIC_GITLAB,
  withPublicServers,
  type ForgeServer,
} from './servers';

/** How a host reaches forges. Nothing is sent to a server that `servers` does not list. */
export interface ForgeAccess {
  servers(): ForgeServer[];
  /** With `ask`, the user may be asked to sign in. */
  token(server: ForgeServer, options: { ask: boolean }): Promise<string | undefined>;
  /** Sentences that end an error message. */
  advice: { signIn(server: ForgeServer): string; nameServer: string };
}

/** What a token must be allowed to do, in the words of the forge's own page for making one. */
export const TOKEN_RIGHTS = {
  github: 'that may use the repository',
  gitlab: 'with the scope api',
  gitea: 'that may write repositories and issues, and read your user',
  forgejo: 'that may write repositories and issues, and read your user',
};

const TOKEN_VARIABLES = {
  github: ['GH_TOKEN', 'GITHUB_TOKEN'],
  gitlab: ['GITLAB_TOKEN'],
  gitea: ['GITEA_TOKEN', 'FORGEJO_TOKEN'],
};

/** The servers that the user has named, each with the variables that may contain its token. */
function accounts(named: NamedForge[]): { server: ForgeServer; variables: string[] }[] {
  const { GITLAB_HOST, GITLAB_CI, CI_SERVER_URL, GITEA_SERVER_URL } = process.env;
  const gitLab = GITLAB_HOST?.replace(/^(?!https?:)(?=.)/i, 'https://') || (GITLAB_CI && CI_SERVER_URL);
  const all = [
    ...(gitLab ? [{ server: namedServer({ kind: 'gitlab', url: gitLab }, 'GITLAB_HOST') }] : []),
    ...(GITEA_SERVER_URL
      ? [{ server: namedServer({ kind: 'gitea', url: GITEA_SERVER_URL }, 'GITEA_SERVER_URL') }]
      : []),
    ...named.map((one) => ({ server: namedServer(one), own: one.tokenVariable })),
    { server: gitHubOfEnvironment() },
    { server: PUBLIC_GITLAB },
  ];
  // A usual variable belongs to the first server of its kind alone, so a remote cannot lead it to another.
  const taken = new Set<string>();
  return all.map(({ server, own }: { server: ForgeServer; own?: string }) => {
    const usual = TOKEN_VARIABLES[server.kind === 'forgejo' ? 'gitea' : server.kind];
    const variables = own ? [own] : usual.filter((name) => !taken.has(name));
    for (const name of variables) taken.add(name);
    return { server, variables };
  });
}

/** For a terminal, where tokens are in the environment. */
export function environmentAccess(named: NamedForge[] = []): ForgeAccess {
  const variablesFor = ({ api }: ForgeServer) =>
    accounts(named).flatMap(({ server, variables }) => (server.api === api ? variables : []));
  return {
    servers: () => withPublicServers(accounts(named).map(({ server }) => server)),
    token: (server) =>
      Promise.resolve(
        variablesFor(server)
          .map((name) => process.env[name]?.trim())
          .find(Boolean),
      ),
    advice: {
      signIn(server) {
        const rights = `a token ${TOKEN_RIGHTS[server.kind]}`;
        const variables = variablesFor(server).reverse();
        if (variables.length > 0) return `Set ${variables.join(' or ')} to ${rights}.`;
        return server.kind === 'github'
          ? `Your token belongs to the server in GITHUB_API_URL. Unset that, and give ${rights}.`
          : `Name ${server.pages} under "forges" in config.json, with the "tokenVariable" that contains ${rights}.`;
      },
      nameServer:
        'Add a self-hosted GitLab or Gitea server under "forges" in config.json, including its base path, if any. For GitHub Enterprise, set GITHUB_API_URL to its API, such as https://HOST/api/v3.',
    },
  };
}
