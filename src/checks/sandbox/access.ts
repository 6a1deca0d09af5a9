import { readFile, realpath, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { bundlePath } from '../../platform/folders';
import { CACHES, programsLinkedIn, REGISTRY_SETTINGS, TOOLCHAINS, toolchainsOn } from './toolchains';

/** What one command may reach. The system's own files are readable; the user's home is not, but for toolchains. */
export interface Access {
  /** Where it starts. */
  folder: string;
  writable: string[];
  readable: string[];
  /** Files among those that it must not read. */
  secrets?: string[];
  /** Its PATH. */
  programs?: string | undefined;
  /** It may reach the network, and read how to sign in to package registries. */
  network?: boolean;
  /** The real path of a socket of ours, in a writable folder, that it may connect to. */
  socket?: string;
}

/** A rule for a real path and all below it. A deeper one wins. */
export interface PathRule {
  path: string;
  /** `hidden` looks empty; so does `temporary`, which may be written to. */
  mode: 'read' | 'write' | 'hidden' | 'temporary';
  isFile: boolean;
}

const CONTAINS_SECRET = /passw|token|secret|_auth|extraheader|:\/\/[^\s/@]+@/i;
const MODES: PathRule['mode'][] = ['temporary', 'hidden', 'read', 'write'];

async function existing(paths: string[], mode: PathRule['mode']): Promise<PathRule[]> {
  const found = await Promise.all(
    paths
      .filter((one) => path.isAbsolute(one))
      .map(async (name) => {
        const real = await realpath(name).catch(() => undefined);
        return real ? [{ path: real, mode, isFile: !(await stat(real)).isDirectory() }] : [];
      }),
  );
  return found.flat();
}

export const containsSecret = (file: string) =>
  readFile(file, 'utf8').then(
    (text) => CONTAINS_SECRET.test(text),
    () => false,
  );

const isWithin = (inner: string, outer: string) => `${inner}/`.startsWith(path.join(outer, '/'));

/** The rules for one command, in the order in which they apply. */
export async function pathRulesFor(access: Access, ownHome: string): Promise<PathRule[]> {
  const home = os.homedir();
  const inHome = (names: string[]) => names.map((name) => path.join(home, name));
  const settings = inHome(REGISTRY_SETTINGS);
  const isSecret = await Promise.all(
    settings.map(async (file) => !access.network && (await containsSecret(file))),
  );
  // Sockets, such as those of Docker and of an SSH agent, live in /run and the temporary folders.
  const closed = [
    ...(await existing([home, ownHome, '/run', '/var/tmp'], 'hidden')),
    ...(await existing([os.tmpdir(), '/tmp'], 'temporary')),
  ];
  const { GOCACHE = '', GOMODCACHE = '', GOPATH = '', PATH = '' } = process.env;
  const writable = [...inHome(CACHES), GOCACHE, GOMODCACHE, path.join(GOPATH, 'pkg'), ...access.writable];
  // Programs there must stay writable for an install, and a link that a command has made must not open anything.
  const isFixed = (folder: string) => !writable.some((one) => path.isAbsolute(one) && isWithin(folder, one));
  const ownPrograms = PATH.split(path.delimiter).filter(
    (folder) => isFixed(folder) && closed.some((one) => isWithin(folder, one.path)),
  );
  const linked = await Promise.all(ownPrograms.map((folder) => programsLinkedIn(folder, home)));
  const readable = [
    ...linked.flat(),
    ...inHome(TOOLCHAINS),
    ...toolchainsOn(access.programs ?? '', home).filter(isFixed),
    ...settings.filter((_file, index) => !isSecret[index]),
    ...access.readable,
    bundlePath(''),
    ...(access.network ? ['/etc/resolv.conf'] : []),
  ];
  const opened = [...(await existing(readable, 'read')), ...(await existing(writable, 'write'))].filter(
    (place) => !closed.some((one) => isWithin(one.path, place.path)),
  );
  const secrets = await existing(access.secrets ?? [], 'hidden');
  const ordered = [...closed, ...opened].sort(
    (a, b) => a.path.length - b.path.length || MODES.indexOf(a.mode) - MODES.indexOf(b.mode),
  );
  return [...new Map([...ordered, ...secrets].map((place) => [place.path, place])).values()];
}
