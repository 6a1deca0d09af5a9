import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { LeftOut } from '../domain/left-out';
import { gitFields } from './run';

const MEGABYTE = 2 ** 20;
const LIMITS = { fileBytes: 5 * MEGABYTE, bytes: 20 * MEGABYTE, files: 2000 };
const TOO_LARGE = `untracked file over ${LIMITS.fileBytes / MEGABYTE} MB`;
const TOO_MUCH = `untracked data over ${LIMITS.bytes / MEGABYTE} MB or ${LIMITS.files.toLocaleString('en')} files`;
const FILES_IN_A_TURN = 1000;

const PACKAGE_FOLDER =
  /(^|\/)(node_modules|bower_components|jspm_packages|\.pnpm-store|\.yarn\/(cache|unplugged)|site-packages|__pypackages__|\.venv|\.tox|\.nox|\.pixi|\.terraform|vendor\/bundle)$/;
/** Files by which a folder is known, whatever it is called or only under a name that is too common alone. */
const MARKERS = [
  { file: 'pyvenv.cfg', reason: 'Python environment' },
  { file: 'conda-meta', reason: 'conda environment' },
  { file: 'CACHEDIR.TAG', reason: 'cache' },
  { file: 'composer/installed.json', name: 'vendor', reason: 'installed packages' },
  { file: 'Manifest.lock', name: 'Pods', reason: 'installed packages' },
];

interface Group {
  path: string;
  files: string[];
  bytes: number;
}

export interface Untracked {
  /** A nested repository ends in a slash. */
  kept: string[];
  leftOut: (LeftOut & { files: string[] })[];
}

function reasonOfFolder(root: string, folder: string): string | undefined {
  const own = posix.basename(folder);
  const marker = MARKERS.find(({ file, name = own }) => name === own && existsSync(join(root, folder, file)));
  return marker?.reason ?? (PACKAGE_FOLDER.test(folder) ? 'installed packages' : undefined);
}

function sizeOf(file: string): number {
  try {
    return lstatSync(file).size;
  } catch {
    return 0;
  }
}

/** Over 1 is over a limit. */
const weightOf = (files: number, bytes: number) => Math.max(files / LIMITS.files, bytes / LIMITS.bytes);
const weigh = ({ files, bytes }: Group) => weightOf(files.length, bytes);
const joinGroups = (path: string, groups: Group[]): Group => ({
  path,
  files: groups.flatMap(({ files }) => files),
  bytes: groups.reduce((sum, { bytes }) => sum + bytes, 0),
});

async function trackedFolders(root: string): Promise<Set<string>> {
  const folders = new Set(['.']);
  for (const name of await gitFields(root, ['ls-files', '-z', '--cached']))
    for (let folder = posix.dirname(name); !folders.has(folder); folder = posix.dirname(folder))
      folders.add(folder);
  return folders;
}

/** The files by the subfolder of `folder` that contains them, and those directly in it by their ending. */
function split(folder: string, files: string[]) {
  const start = folder === '.' ? 0 : folder.length + 1;
  const [subfolders, kinds] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const name of files) {
    const slash = name.slice(0, -1).indexOf('/', start);
    const ending = posix.extname(name).replace(/^\.\d+$/, '');
    const [groups, key] =
      slash < 0 ? [kinds, `${name.slice(0, start)}*${ending}`] : [subfolders, name.slice(0, slash)];
    if (!groups.get(key)?.push(name)) groups.set(key, [name]);
  }
  return { subfolders, kinds };
}

/** Sorts the untracked files that git does not ignore into the user's work, and data or installed packages. */
export async function classifyUntracked(root: string): Promise<Untracked> {
  const all = await gitFields(root, ['ls-files', '-z', '--others', '--exclude-standard']);
  const leftOut: Untracked['leftOut'] = [];
  let tracked: Promise<Set<string>> | undefined;
  const containsTracked = async (folder: string) => (await (tracked ??= trackedFolders(root))).has(folder);
  let measured = 0;

  async function keptFiles(path: string, names: string[]): Promise<Group> {
    const group: Group = { path, files: [], bytes: 0 };
    for (const name of names) {
      if (++measured % FILES_IN_A_TURN === 0) await nextTurn();
      const bytes = sizeOf(join(root, name));
      if (bytes > LIMITS.fileBytes) leftOut.push({ path: name, reason: TOO_LARGE, files: [name] });
      else {
        group.files.push(name);
        group.bytes += bytes;
      }
    }
    return group;
  }

  // Deepest first, so that source beside a heap of data stays.
  async function keptIn(folder: string, files: string[]): Promise<Group> {
    const reason = reasonOfFolder(root, folder);
    if (reason && !(await containsTracked(folder))) {
      leftOut.push({ path: folder, reason, files });
      return joinGroups(folder, []);
    }
    const earlier = leftOut.length;
    const { subfolders, kinds } = split(folder, files);
    const groups: Group[] = [];
    for (const [path, names] of subfolders) groups.push(await keptIn(path, names));
    for (const [path, names] of kinds) groups.push(await keptFiles(path, names));
    const whole = joinGroups(folder, groups);
    let [count, { bytes }] = [whole.files.length, whole];
    if (weigh(whole) <= 1) return whole;

    const isNew = !(await containsTracked(folder));
    groups.sort((one, other) => weigh(one) - weigh(other));
    for (let heaviest; weightOf(count, bytes) > 1 && (heaviest = groups.pop());) {
      // A new folder that is data throughout goes as one.
      if (isNew && (groups.length === 0 || weigh(heaviest) < weightOf(count, bytes) / 2)) {
        leftOut.splice(earlier, Infinity, { path: folder, reason: TOO_MUCH, files });
        return joinGroups(folder, []);
      }
      leftOut.push({ path: heaviest.path, reason: TOO_MUCH, files: heaviest.files });
      count -= heaviest.files.length;
      bytes -= heaviest.bytes;
    }
    return joinGroups(folder, groups);
  }

  return { kept: (await keptIn('.', all)).files, leftOut };
}
