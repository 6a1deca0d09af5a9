import { execa } from 'execa';
import type { ForgeKind, ForgeRepository } from '../domain/forge';
import { git, gitFields } from '../git/run';
import { findProgram } from '../platform/find-program';
import { pathOn, type ForgeServer } from './servers';

export interface Remote extends ForgeRepository {
  /** Its name in git, such as `origin`. */
  name: string;
  kind: ForgeKind;
}

const SCP_STYLE = /^(?:[^@/:]+@)?([^@/:\\]{2,}):(?!\/\/)(.+)$/;
const OWNER_AND_NAME = /^\/?([\w.-]+(?:\/[\w.-]+)*)\/([\w.-]+?)(?:\.git)?\/?$/;

/** The repository that a git address names, on whatever host. Credentials in it are dropped. */
export function parseRemote(address: string): ForgeRepository | undefined {
  const url = address.replace(SCP_STYLE, 'ssh://$1/$2');
  if (!/^(https?|git|(git\+)?ssh):\/\//i.test(url) || !URL.canParse(url)) return undefined;
  const { hostname, pathname } = new URL(url);
  const [, owner, repo] = OWNER_AND_NAME.exec(pathname.replace('//', '/')) ?? [];
  const host = hostname.toLowerCase().replace(/^(ssh|altssh|www)\.(?=git(hub|lab)\.com$)/, '');
  return owner && repo ? { host, owner, repo } : undefined;
}

/** People with two accounts reach a forge by an alias in their SSH configuration. `-G` only prints that. */
async function behindAlias(alias: ForgeRepository): Promise<ForgeRepository | undefined> {
  const ssh = await findProgram('ssh');
  if (!ssh) return undefined;
  const { stdout } = await execa(ssh, ['-G', '--', alias.host], { reject: false, timeout: 3000 });
  const [, host] = /^hostname (\S+)/m.exec(stdout) ?? [];
  return host ? parseRemote(`ssh://${host}/${alias.owner}/${alias.repo}`) : undefined;
}

async function repositoryOf(root: string, name: string, written: string, servers: ForgeServer[]) {
  function known(found: ForgeRepository | undefined, address = '') {
    const server = servers.find(({ host }) => host === found?.host);
    if (!found || !server) return undefined;
    const owner = /^https?:/i.test(address) ? pathOn(server, found.owner) : found.owner;
    return server.kind === 'gitlab' || !owner.includes('/')
      ? { ...found, owner, kind: server.kind }
      : undefined;
  }
  // `insteadOf` may turn a shorthand into the forge's address, or that address into a mirror's.
  const used = await git(root, ['remote', 'get-url', '--', name]);
  const parsed = parseRemote(used);
  const found = known(parsed, used) ?? known(parseRemote(written), written);
  if (found || !parsed || /^(https?|git):/i.test(used)) return found;
  return known(await behindAlias(parsed));
}

// In a clone of a fork, issues and pull requests live in `upstream`.
const precedence = ({ name }: Remote) => ['origin', 'upstream'].indexOf(name);

/** The remotes on these servers: `upstream`, then `origin`, then the rest. */
export async function findRemotes(root: string, servers: ForgeServer[]): Promise<Remote[]> {
  const rows = await gitFields(root, ['config', '-z', '--get-regexp', String.raw`^remote\..*\.url$`], {
    accept: [1],
  });
  const remotes: Remote[] = [];
  for (const row of rows) {
    const [, name = '', written = ''] = /^remote\.(.*)\.url\n(.*)/.exec(row) ?? [];
    if (!name || remotes.some((remote) => remote.name === name)) continue;
    const repository = await repositoryOf(root, name, written, servers);
    if (repository) remotes.push({ name, ...repository });
  }
  return remotes.sort((a, b) => precedence(b) - precedence(a));
}
