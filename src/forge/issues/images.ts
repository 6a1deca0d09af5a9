import type { NamedImage } from '../../domain/image';
import type { Origin } from '../../domain/issues/issue';
import { failure } from '../../domain/problem';
import { connectionFailure, request } from '../../models/http';
import { readImage } from '../../platform/read-image';
import { GITHUB_COM, type ForgeServer } from '../servers';

const MAX_REDIRECTS = 4;
const MILLISECONDS = 20_000;

/** By their exact names: anyone can make a bucket whose name is merely alike. */
const HOSTS_OF_GITHUB_COM = [
  'user-images.githubusercontent.com',
  'private-user-images.githubusercontent.com',
  'raw.githubusercontent.com',
  'github-production-user-asset-6210df.s3.amazonaws.com',
];
/** Where uploads are. An issue must not be able to have any other page read with the user's token. */
const UPLOADS = {
  github: /^\/(user-attachments\/assets|[^/]+\/[^/]+\/assets\/\d+|storage\/user\/\d+\/files)\/[\w-]+$/,
  gitlab: /^\/api\/v4\/projects\/[^/]+\/uploads\/[\da-f]{32}\/[^/]+$/,
  gitea: /^(\/[^/]+\/[^/]+)?\/attachments\/[\da-f-]{36}$/,
};
const IN_GITLAB_TEXT = /^(?:.*\/-\/project\/(\d+)|\/(.+?)(?:\/-)?)?(\/uploads\/[\da-f]{32}\/[^/]+)$/;

/** Whether an address is the server's own, and whether the token may go with a request for it. */
export function accessTo(
  server: ForgeServer,
  { href, origin, pathname, username, password }: URL,
): 'none' | 'anonymous' | 'token' {
  if (username || password) return 'none';
  if (href.startsWith(`${server.pages}/`)) {
    const within = (origin + pathname).slice(server.pages.length);
    return UPLOADS[server.kind === 'forgejo' ? 'gitea' : server.kind].test(within) ? 'token' : 'anonymous';
  }
  if (server.kind !== 'github') return 'none';
  const hosts =
    server.host === GITHUB_COM ? HOSTS_OF_GITHUB_COM : [`media.${server.host}`, `raw.${server.host}`];
  return hosts.some((host) => origin === `https://${host}`) ? 'anonymous' : 'none';
}

const parse = (address: string, base?: string) =>
  URL.canParse(address, base) ? new URL(address, base) : undefined;

/** GitLab and Gitea write an upload's address without the server, and GitLab takes a token only at its API. */
export function addressOfImage(
  { kind, pages, api }: ForgeServer,
  { owner, repository }: Origin,
  written: string,
) {
  if (kind === 'github') return written;
  const path = written.startsWith(`${pages}/`) ? written.slice(pages.length) : written;
  if (kind !== 'gitlab')
    return /^\/?attachments\//.test(path) ? `${pages}/${path.replace(/^\//, '')}` : written;
  const [, id, project = `${owner}/${repository}`, upload] =
    (path.startsWith('/') && IN_GITLAB_TEXT.exec(path)) || [];
  return upload ? `${api}/projects/${id ?? encodeURIComponent(project)}${upload}` : written;
}

interface Account {
  server: ForgeServer;
  token: string | undefined;
}

async function follow({ server, token }: Account, address: string, name: string): Promise<NamedImage> {
  const signal = AbortSignal.timeout(MILLISECONDS);
  let url = parse(address);
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const access = url ? accessTo(server, url) : 'none';
    if (!url || access === 'none')
      throw failure(`${name} was not fetched: it is not on a host of ${server.host}.`);
    const headers = {
      'user-agent': 'fixwright',
      ...(token &&
        access === 'token' && { authorization: `${server.kind === 'gitlab' ? 'Bearer' : 'token'} ${token}` }),
    };
    const response = await request(url.href, { headers, redirect: 'manual', signal });
    if (response.ok) return readImage(response.body ?? [], name);
    await response.body?.cancel();
    const next = response.status < 400 && response.headers.get('location');
    if (!next) throw failure(`${name} could not be fetched: ${url.hostname} answered ${response.status}.`);
    url = parse(next, url.href);
  }
  throw failure(`${name} could not be fetched: it is redirected too often.`);
}

/** An image in one of a server's issues. Each redirect is checked as the first address is. */
export const fetchImage = (account: Account, address: string, name: string): Promise<NamedImage> =>
  follow(account, address, name).catch((error: unknown) => {
    const reason = connectionFailure(error);
    throw reason ? failure(`${name} could not be fetched: ${reason}.`) : error;
  });
