import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';

const statsOf = (file: string) => stat(file, { bigint: true }).catch(() => undefined);

/**
 * What a folder keeps when it is renamed or moved on its disk, and no copy has. Its number alone is given out
 * again, so there is none where the disk keeps no time of creation. A disk's own number changes when it is replugged.
 */
export async function identityOf(folder: string): Promise<string | undefined> {
  const stats = await statsOf(folder);
  return stats?.ino && stats.birthtimeNs > 0 ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
}

/** Whether this is its own path, rather than a link to it or its name in another letter case. */
export const isRealPath = async (folder: string) => (await realpath(folder).catch(() => '')) === folder;

/** Nearest first. */
function foldersAbove(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [] : [parent, ...foldersAbove(parent)];
}

/** The identities of the folders above it that are on its disk. */
export async function identitiesAbove(folder: string): Promise<string[]> {
  const disk = (await statsOf(folder))?.dev;
  const identities: string[] = [];
  for (const above of foldersAbove(folder)) {
    const identity = (await statsOf(above))?.dev === disk && (await identityOf(above));
    if (!identity) break;
    identities.push(identity);
  }
  return identities;
}

/** True only if its disk is there and it is not. An unplugged disk takes the folders above it along. */
export async function isGone(folder: string, above: string[]): Promise<boolean> {
  for (const one of [folder, ...foldersAbove(folder)]) {
    const code = await stat(one).then(
      () => undefined,
      (error: unknown) => (error as NodeJS.ErrnoException).code,
    );
    if (code !== 'ENOENT') return one !== folder && above.includes((await identityOf(one)) ?? '');
  }
  return false;
}

/** Whether `folder` is still in its place, or the folder that held it has only been renamed. */
export async function isNearby(folder: string, identity: string | undefined): Promise<boolean> {
  const top = path.dirname(path.dirname(folder));
  const names = identity ? await readdir(top).catch(() => []) : [];
  const found = await Promise.all(
    names.map((name) => identityOf(path.join(top, name, path.basename(folder)))),
  );
  return found.includes(identity);
}

/** Whether the file has lain on this disk, untouched, since `time`. A copy can keep one of these times, never both. */
export async function isUntouchedSince(file: string, time: number): Promise<boolean> {
  const stats = await statsOf(file);
  return stats !== undefined && stats.ctimeMs <= time && stats.birthtimeMs <= time;
}
