import type { Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { statsOf } from '../../git/index-file';
import { gitFields } from '../../git/run';
import { classifyUntracked } from '../../git/untracked';
import { reasonByName } from './skip';

export interface Seen {
  bytes: number;
  /** Changes whenever the content may have. Empty when it cannot be trusted to. */
  stamp: string;
  /** Why the file is left out. */
  reason?: string;
}

/** Whether `path` is one of `places` or lies in one. The empty place is the whole repository. */
export const isWithin = (path: string, places: readonly string[]) =>
  places.some((place) => place === '' || (path.startsWith(place) && (path[place.length] ?? '/') === '/'));

const PACKAGES = /^(?:.*?\/)?node_modules(?=\/)/;

async function listed(root: string, places: readonly string[]) {
  const pathspecs = places.includes('') ? [] : places.map((place) => `:(literal)${place}`);
  const list = (...which: string[]) => gitFields(root, ['ls-files', '-z', ...which, '--', ...pathspecs]);
  const isWanted = (name: string) => isWithin(name, places);
  // The limits on untracked files count the whole repository, which an event in an ignored folder need not read.
  const hasUntracked = pathspecs.length === 0 || (await list('--others', '--exclude-standard')).length > 0;
  const [tracked, untracked] = await Promise.all([list('--cached'), hasUntracked && classifyUntracked(root)]);
  if (!untracked) return { paths: tracked, leftOut: [] };
  return {
    paths: [...tracked, ...untracked.kept.filter(isWanted)],
    leftOut: untracked.leftOut.filter(({ files }) => files.some(isWanted)),
  };
}

/** The files within `places` that git tracks or would track, as they are on disk. */
export async function scan(
  root: string,
  places: readonly string[],
  wasListed: (path: string) => boolean,
): Promise<Map<string, Seen>> {
  // Saving a file cannot change whether git ignores it, and starting git is most of what a save would cost.
  const areSaves = places.every((place) => wasListed(place) && statsOf(join(root, place))?.isFile());
  const { paths, leftOut } = areSaves ? { paths: places, leftOut: [] } : await listed(root, places);

  // git still lists the tracked files of a folder that a link has replaced.
  const realFolders = new Map([['.', true]]);
  const isRealFolder = (folder: string): boolean => {
    const real =
      realFolders.get(folder) ??
      (isRealFolder(posix.dirname(folder)) && statsOf(join(root, folder))?.isDirectory() === true);
    realFolders.set(folder, real);
    return real;
  };

  const seen = new Map<string, Seen>();
  const leaveOut = (path: string, reason: string) => seen.set(path, { bytes: 0, stamp: '', reason });
  for (const { path, reason } of leftOut) leaveOut(path, reason);
  for (const name of paths) {
    const path = name.replace(/\/$/, '');
    const packages = PACKAGES.exec(path)?.[0];
    if (packages) {
      if (isRealFolder(packages)) leaveOut(packages, 'installed packages');
      continue;
    }
    const stats = isRealFolder(posix.dirname(path)) ? statsOf(join(root, path)) : undefined;
    if (!stats) continue;
    const reason = stats.isFile() ? reasonByName(path, stats.size) : reasonByType(stats);
    if (reason) leaveOut(path, reason);
    else seen.set(path, { bytes: stats.size, stamp: stampOf(stats) });
  }
  return seen;
}

function reasonByType(stats: Stats): string {
  if (stats.isSymbolicLink()) return 'link';
  return stats.isDirectory() ? 'submodule or nested repository' : 'not a regular file';
}

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  // A second write within one tick of the file system's clock would leave the same stamp.
  const tick = ctimeMs % 1000 === 0 ? 2000 : 50;
  return Date.now() - ctimeMs < tick ? '' : `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}
