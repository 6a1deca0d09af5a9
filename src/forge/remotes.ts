import { execa } from 'execa';
import type { ForgeRepository } from '../domain/forge';
import { git, gitFields } from '../git/run';

export interface Remote extends ForgeRepository {
  /** Its name in git, such as `origin`. */
  name: string;
}

const SCP_STYLE = /^(?:[^@/:]+@)?([^@/:\\]{2,}):(?!\/\/)(.+)$/;
const OWNER_AND_NAME = /^\/?([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/;

/** The repository that a git address names, on whatever host. Credentials in it are dropped. */
export function parseRemote(address: string): ForgeRepository | undefined {
  const url = address.replace(SCP_STYLE, 'ssh://$1/$2');
  if (!/^(https?|git|(git\+)?ssh):\/\//i.test(url) || !URL.canParse(url)) return undefined;
  const { hostname, pathname } = new URL(url);
  const [, owner, repo] = OWNER_AND_NAME.exec(pathname.replace('//', '/')) ?? [];
  const host = hostname.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, '');
  return owner && repo ? { host, owner, repo } : undefined;
}

/** People with two accounts reach GitHub by an alias in their SSH configuration. `-G` only prints that. */
async function behindAlias(alias: ForgeRepository): Promise<ForgeRepository | undefined> {
  const { stdout } = await execa('ssh', ['-G', '--', alias.host], { reject: false, timeout: 3000 });
  const [, host] = /^hostname (\S+)/m.exec(stdout) ?? [];
  return host ? parseRemote(`ssh://${host}/${alias.owner}/${alias.repo}`) : undefined;
}

async function repositoryOf(root: string, name: string, written: string, hosts: string[]) {
  const known = (found?: ForgeRepository) => (found && hosts.includes(found.host) ? found : undefined);
  // `insteadOf` may turn a shorthand into GitHub's address, or GitHub's address into a mirror's.
  const used = await git(root, ['remote', 'get-url', '--', name]);
  const parsed = parseRemote(used);
  const found = known(parsed) ?? known(parseRemote(written));
  if (found || !parsed || /^(https?|git):/i.test(used)) return found;
  return known(await behindAlias(parsed));
}

// In a clone of a fork, issues and pull requests live in `upstream`.
const precedence = ({ name }: Remote) => ['origin', 'upstream'].indexOf(name);

/** The remotes on these hosts: `upstream`, then `origin`, then the rest. */
export async function findRemotes(root: string, hosts: string[]): Promise<Remote[]> {
  const rows = await gitFields(root, ['config', '-z', '--get-regexp', String.raw`^remote\..*\.url$`], {
    accept: [1],
  });
  const remotes: Remote[] = [];
  for (const row of rows) {
    const [, name = '', written = ''] = /^remote\.(.*)\.url\n(.*)/.exec(row) ?? [];
    if (!name || remotes.some((remote) => remote.name === name)) continue;
    const repository = await repositoryOf(root, name, written, hosts);
    if (repository) remotes.push({ name, ...repository });
  }
  return remotes.sort((a, b) => precedence(b) - precedence(a));
}
