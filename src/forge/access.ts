import { badInput } from '../domain/problem';

export const GITHUB_COM = 'github.com';
const PUBLIC_API = 'https://api.github.com';

export interface ForgeServer {
  /** As remotes and links name it: in lower case, with no port. */
  host: string;
  api: string;
}

/** How a host reaches GitHub. Nothing is sent to a server that `servers` does not list. */
export interface ForgeAccess {
  servers(): ForgeServer[];
  /** With `ask`, the user may be asked to sign in. */
  token(server: ForgeServer, options: { ask: boolean }): Promise<string | undefined>;
  /** Sentences that end an error message. */
  advice: { signIn: string; nameServer: string };
}

function parseAddress(address: string, source: string): URL {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    throw badInput(`${source} must be an address that starts with https://.`);
  return new URL(address);
}

/** The Enterprise server whose pages are at `address`. */
export function enterpriseServer(address: string, source: string): ForgeServer {
  const { hostname: host, origin } = parseAddress(address, source);
  return { host, api: host.endsWith('.ghe.com') ? `https://api.${host}` : `${origin}/api/v3` };
}

function hostOfApi({ hostname, pathname }: URL): string {
  if (pathname.startsWith('/api/v3')) return hostname;
  return /^api\.(.+\.ghe\.com)$/.exec(hostname)?.[1] ?? GITHUB_COM;
}

/** The server that GITHUB_API_URL and GITHUB_SERVER_URL name, as they do in GitHub Actions; else github.com. */
export function serverOfEnvironment(): ForgeServer {
  const { GITHUB_API_URL: api, GITHUB_SERVER_URL: pages } = process.env;
  const named = pages ? enterpriseServer(pages, 'GITHUB_SERVER_URL') : undefined;
  if (!api) return named && named.host !== GITHUB_COM ? named : { host: GITHUB_COM, api: PUBLIC_API };
  const host = hostOfApi(parseAddress(api, 'GITHUB_API_URL'));
  return { host: named?.host ?? host, api: api.replace(/\/+$/, '') };
}

/** `servers` and, unless one of them stands for it, github.com. */
export const withPublicServer = (servers: ForgeServer[]): ForgeServer[] =>
  servers.some(({ host }) => host === GITHUB_COM)
    ? servers
    : [...servers, { host: GITHUB_COM, api: PUBLIC_API }];

/** For a terminal. The token belongs to the server that the environment names, and goes to no other. */
export const environmentAccess: ForgeAccess = {
  servers: () => withPublicServer([serverOfEnvironment()]),
  token: ({ host }) =>
    Promise.resolve(
      host === serverOfEnvironment().host
        ? [process.env.GH_TOKEN, process.env.GITHUB_TOKEN].map((token) => token?.trim()).find(Boolean)
        : undefined,
    ),
  advice: {
    signIn: 'Set GITHUB_TOKEN or GH_TOKEN to a token that may use the repository.',
    nameServer: 'For GitHub Enterprise, set GITHUB_API_URL to its API, such as https://HOST/api/v3.',
  },
};
