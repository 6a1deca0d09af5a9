import type { ForgeKind, NamedForge } from '../domain/forge';
import { badInput } from '../domain/problem';

export const GITHUB_COM = 'github.com';

export interface ForgeServer {
  kind: ForgeKind;
  /** As remotes and links name it: in lower case, with no port. */
  host: string;
  /** The addresses of its pages and its API, with no slash at the end. */
  pages: string;
  api: string;
}

const trimmed = (address: string) => address.replace(/\/+$/, '');

function parseAddress(address: string, source: string): URL {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    throw badInput(`${source} must be an address that starts with https://.`);
  return new URL(address);
}

/** A GitLab or Gitea server may be under a path. `source` says where its address was given. */
export function namedServer({ kind, url }: NamedForge, source = 'A forge’s url'): ForgeServer {
  const { hostname, origin, pathname } = parseAddress(url, source);
  const pages = origin + trimmed(pathname).replace(/\/api\/v\d$/, '');
  return { kind, host: hostname, pages, api: `${pages}/api/${kind === 'gitlab' ? 'v4' : 'v1'}` };
}

const gitHubAt = (host: string, api: string): ForgeServer => ({
  kind: 'github',
  host,
  pages: api.endsWith('/api/v3') ? new URL(api).origin : `https://${host}`,
  api,
});

const PUBLIC_GITHUB = gitHubAt(GITHUB_COM, 'https://api.github.com');
export const PUBLIC_GITLAB = namedServer({ kind: 'gitlab', url: 'https://gitlab.com' });
const PUBLIC_SERVERS = [
  PUBLIC_GITHUB,
  PUBLIC_GITLAB,
  namedServer({ kind: 'gitea', url: 'https://gitea.com' }),
  namedServer({ kind: 'forgejo', url: 'https://codeberg.org' }),
];

/** `servers`, then the public ones. Of two on one host, the first counts. */
export const withPublicServers = (servers: ForgeServer[]): ForgeServer[] =>
  [...servers, ...PUBLIC_SERVERS].filter(
    (one, at, all) => all.findIndex(({ host }) => host === one.host) === at,
  );

/** The GitHub Enterprise server whose pages are at `address`. */
export function enterpriseServer(address: string, source: string): ForgeServer {
  const { hostname: host, origin } = parseAddress(address, source);
  return gitHubAt(host, host.endsWith('.ghe.com') ? `https://api.${host}` : `${origin}/api/v3`);
}

function hostOfApi({ hostname, pathname }: URL): string {
  if (pathname.startsWith('/api/v3')) return hostname;
  return /^api\.(.+\.ghe\.com)$/.exec(hostname)?.[1] ?? GITHUB_COM;
}

/** The server that GITHUB_API_URL and GITHUB_SERVER_URL name, as they do in GitHub Actions; else github.com. */
export function gitHubOfEnvironment(): ForgeServer {
  const { GITHUB_API_URL: api, GITHUB_SERVER_URL: pages } = process.env;
  const named = pages ? enterpriseServer(pages, 'GITHUB_SERVER_URL') : undefined;
  if (!api) return named && named.host !== GITHUB_COM ? named : PUBLIC_GITHUB;
  const host = hostOfApi(parseAddress(api, 'GITHUB_API_URL'));
  return gitHubAt(named?.host ?? host, trimmed(api));
}

/** A path from an address on the server, without the folder that the server itself is in. */
export function pathOn({ pages }: ForgeServer, path: string): string {
  const folder = `${trimmed(new URL(pages).pathname)}/`.slice(1);
  return path.startsWith(folder) ? path.slice(folder.length) : path;
}
