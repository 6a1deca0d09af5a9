import { constants, lstatSync, readdirSync } from 'node:fs';
import { copyFile, cp, mkdir, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { gitFields } from '../../git/run';
import { folderOf, inFolder, upFrom } from '../tree';
import { isEnvironment } from '../worktree/python';

export const WrittenFile = z.object({
  path: z.string(),
  /** Git would undo any but an ignored one after each run. */
  state: z.enum(['ignored', 'visible', 'deleted']),
});
export type WrittenFile = z.infer<typeof WrittenFile>;

/** Dependencies, and the folders of tools that keep themselves up to date. */
const NOT_OUTPUT =
  /(^|\/)(node_modules|\.fixwright-run|\.git|\.yarn|\.pnp\.[\w.]+|__pycache__|[^/]+\.egg-info|target|\.gradle|vendor)(\/|$)/;

export const statOf = (file: string) => {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    // A folder on its way is a file.
    return undefined;
  }
};

/** The files at or under `name`. Links are not followed. */
export function* filesUnder(root: string, name: string, skip: (name: string) => boolean): Generator<string> {
  const stats = skip(name) ? undefined : statOf(path.join(root, name));
  if (stats && !stats.isDirectory()) yield name;
  else if (stats && !isEnvironment(path.join(root, name)))
    for (const entry of readdirSync(path.join(root, name)))
      yield* filesUnder(root, inFolder(name, entry), skip);
}

/** Each file that differs from the commit, with a mark that changes when it is written. */
async function scan(root: string): Promise<Map<string, WrittenFile & { mark: string }>> {
  const listing = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignored=matching',
    '--untracked-files=all',
    '--ignore-submodules',
  ];
  const files = new Map<string, WrittenFile & { mark: string }>();
  for (const row of await gitFields(root, listing)) {
    const name = inFolder('', row.slice(3));
    if (row[1] === 'D') files.set(name, { path: name, state: 'deleted', mark: '' });
    if (NOT_OUTPUT.test(name) || upFrom(name).some((above) => above && isEnvironment(path.join(root, above))))
      continue;
    for (const file of filesUnder(root, name, (one) => NOT_OUTPUT.test(one))) {
      const { ino, size, ctimeMs } = lstatSync(path.join(root, file));
      const state = row.startsWith('!') ? 'ignored' : 'visible';
      files.set(file, { path: file, state, mark: `${ino} ${size} ${ctimeMs}` });
    }
  }
  return files;
}

/** Returns what lists the files that have been written in the worktree since. */
export async function watchWrites(root: string): Promise<() => Promise<WrittenFile[]>> {
  const before = await scan(root);
  return async () =>
    [...(await scan(root)).values()]
      .filter(({ path: file, mark }) => before.get(file)?.mark !== mark)
      .map(({ path: file, state }) => ({ path: file, state }));
}

export async function copyOne(from: string, to: string): Promise<void> {
  await mkdir(path.dirname(to), { recursive: true });
  // Writing over a link would write to what it leads to.
  await rm(to, { force: true, recursive: true });
  if (lstatSync(from).isSymbolicLink()) await cp(from, to, { verbatimSymlinks: true });
  else await copyFile(from, to, constants.COPYFILE_FICLONE);
}

/** Also removes the folders that are left empty, which a tool could take for a finished build. */
export async function removeFiles(root: string, files: readonly string[]): Promise<void> {
  const present = files.filter((file) => statOf(path.join(root, file))?.isDirectory() === false);
  for (const file of present) await rm(path.join(root, file), { force: true, maxRetries: 3 });
  const folders = new Set(present.flatMap((file) => upFrom(folderOf(file))).filter(Boolean));
  for (const folder of [...folders].sort((a, b) => b.length - a.length))
    await rmdir(path.join(root, folder)).catch(() => undefined);
}
