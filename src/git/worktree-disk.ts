import { mkdtempSync, renameSync, rmSync } from 'node:fs';
import { lstat, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { gitFolderOf } from './repository';
import { git } from './run';

const SIZE_FILE = 'fixwright-size';
const Measured = z.tuple([z.string(), z.coerce.number()]);
export const REMOVED_PREFIX = 'vacated-';

/** Links count as themselves: what they lead to is not the worktree's. */
async function bytesIn(folder: string): Promise<number> {
  let total = 0;
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    total += entry.isDirectory() ? await bytesIn(file) : (await lstat(file)).size;
  }
  return total;
}

/** What a worktree takes on disk. It is measured once for each `version`. */
export async function worktreeBytes(folder: string, version: string): Promise<number> {
  const file = path.join(await gitFolderOf(folder), SIZE_FILE);
  const known = Measured.safeParse((await readFile(file, 'utf8').catch(() => '')).split(' ')).data;
  if (known?.[0] === version) return known[1];
  const bytes = await bytesIn(folder);
  await writeFile(file, `${version} ${bytes}`);
  return bytes;
}

/**
 * Removes a worktree that contains nothing but a commit that some ref keeps; its branch stays. `whileUnused` is given
 * the instant part of the removal, and calls it only while nobody can be using the worktree.
 */
export async function removeIdleWorktree(
  folder: string,
  whileUnused: (takeAway: () => void) => void,
): Promise<void> {
  if (await git(folder, ['status', '--porcelain', '--untracked-files=normal'])) return;
  if (!(await git(folder, ['for-each-ref', '--count=1', '--points-at', 'HEAD']))) return;
  const gitFolder = await gitFolderOf(folder);
  const bin = mkdtempSync(path.join(path.dirname(folder), REMOVED_PREFIX));
  try {
    whileUnused(() => {
      renameSync(folder, path.join(bin, 'files'));
      rmSync(gitFolder, { recursive: true, force: true });
    });
  } finally {
    await rm(bin, { recursive: true, force: true, maxRetries: 3 });
  }
}
