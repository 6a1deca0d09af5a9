import type { Stats } from 'node:fs';
import { chmod, chown, cp, mkdir, open, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { renameWhenFree } from '../platform/rename';
import { nulSeparated, NOT_SPARSE, setEntries, statsOf } from './index-file';
import { git, gitFields } from './run';
import { recordTemporary } from './staging';
import { listTree, type TreeEntry } from './trees';

const SUBMODULE = '160000';

/** New versions of the user's files. */
export interface Writes {
  /** The tree of the files as they were read. */
  onDisk: string;
  /** Each file with the tree that contains its new version, or lacks it if it is to be deleted. */
  sources: Map<string, string>;
}

/** `a/b/c` is in `a/b` and `a`. */
export function foldersOf(name: string): string[] {
  const folder = path.posix.dirname(name);
  return folder === '.' ? [] : [folder, ...foldersOf(folder)];
}

/** Without this, a power cut after the rename could leave an empty file. */
export async function flush(file: string): Promise<void> {
  const handle = await open(file, 'r+');
  await handle.sync().finally(() => handle.close());
}

/** git writes the endings that it is set to, which need not be those that the user's file has. */
async function keepLineEndings(root: string, name: string, staged: string, id: string): Promise<void> {
  const [old, text] = await Promise.all([
    readFile(path.join(root, name), 'latin1'),
    readFile(staged, 'latin1'),
  ]);
  const [hasCrlf, hasLf] = [old.includes('\r\n'), /(?<!\r)\n/.test(old)];
  const converted = hasCrlf === hasLf ? text : text.replace(/\r?\n/g, hasCrlf ? '\r\n' : '\n');
  if (converted === text) return;
  const input = Buffer.from(converted, 'latin1');
  const isSameToGit = id === (await git(root, ['hash-object', `--path=${name}`, '--stdin'], { input }));
  if (isSameToGit) await writeFile(staged, input);
}

async function keepPermissions(file: string, { mode, uid, gid }: Stats, executable?: boolean) {
  await chown(file, uid, gid).catch(() => undefined);
  const changed = executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  // Some file systems have no permissions to set.
  await chmod(file, (executable === undefined ? mode : changed) & 0o7777).catch(() => undefined);
}

async function resemble(root: string, name: string, staged: string, to: TreeEntry, from?: TreeEntry) {
  if (!statsOf(staged)?.isFile()) return;
  const old = statsOf(path.join(root, name));
  if (old?.isFile()) await keepLineEndings(root, name, staged, to.id);
  await flush(staged);
  if (old?.isFile())
    await keepPermissions(staged, old, to.mode === from?.mode ? undefined : to.mode === '100755');
}

/** Those of these files that are on disk as the entries say, judged by their content. */
export async function matchingOnDisk(
  root: string,
  env: { GIT_INDEX_FILE: string },
  entries: (TreeEntry & { name: string })[],
): Promise<Set<string>> {
  if (entries.length === 0) return new Set();
  await setEntries(root, env, entries);
  await git(root, [...NOT_SPARSE, 'update-index', '-q', '--refresh'], { env, accept: [1] });
  const list = [...NOT_SPARSE, 'diff-files', '-z', '--name-only', '--ignore-submodules'];
  const differing = new Set(await gitFields(root, list, { env }));
  // A file that was committed before a filter applied to it differs through that filter alone.
  for (const { name, id } of entries) {
    if (!differing.has(name) || !statsOf(path.join(root, name))?.isFile()) continue;
    if (id === (await git(root, ['hash-object', '--no-filters', '--', name], { accept: [128] })))
      differing.delete(name);
  }
  return new Set(entries.map(({ name }) => name).filter((name) => !differing.has(name)));
}

/** Writes every new version in full, through git's filters, into the staging folder. The checkout is only read. */
export async function stageFiles(root: string, staging: string, { onDisk, sources }: Writes) {
  const known = await listTree(root, onDisk);
  const folder = path.join(staging, 'files');
  const env = { GIT_INDEX_FILE: path.join(staging, 'source') };
  const [staged, deleted] = [new Map<string, string>(), new Set<string>()];
  for (const source of new Set(sources.values())) {
    const entries = await listTree(root, source);
    const names = [...sources.keys()].filter(
      (name) => sources.get(name) === source && known.get(name)?.mode !== SUBMODULE,
    );
    const input = nulSeparated(names.filter((name) => entries.has(name)));
    const prefix = `--prefix=${folder.replaceAll(path.sep, '/')}/`;
    await git(root, [...NOT_SPARSE, 'read-tree', source], { env });
    if (input) await git(root, [...NOT_SPARSE, 'checkout-index', prefix, '-z', '--stdin'], { env, input });
    for (const name of names) {
      const entry = entries.get(name);
      if (!entry) deleted.add(name);
      else {
        staged.set(name, path.join(folder, name));
        await resemble(root, name, path.join(folder, name), entry, known.get(name));
      }
    }
  }
  return { staged, deleted };
}

async function moveInto(target: string, staged: string, staging: string): Promise<void> {
  await mkdir(path.dirname(target), { recursive: true });
  try {
    await renameWhenFree(staged, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    // `.git` is on another disk, so the last step must start beside the file.
    const beside = path.join(path.dirname(target), `.${path.basename(staging)}`);
    await recordTemporary(staging, beside);
    try {
      await cp(staged, beside, { verbatimSymlinks: true });
      await flush(beside).catch(() => undefined);
      await renameWhenFree(beside, target);
    } finally {
      await rm(beside, { force: true });
    }
  }
}

/** Puts each staged file in place in one step, and tells `onWritten` of it. */
export async function placeFiles(
  root: string,
  staging: string,
  { staged, deleted }: Awaited<ReturnType<typeof stageFiles>>,
  onWritten: (name: string) => void,
): Promise<void> {
  const remove = async (name: string) => {
    await rm(path.join(root, name), { force: true });
    for (const folder of foldersOf(name)) await rmdir(path.join(root, folder)).catch(() => undefined);
    onWritten(name);
  };
  // A renamed file goes only once its text is under the new name, unless it is in the way.
  const needed = new Set([...staged.keys()].flatMap(foldersOf));
  const isInTheWay = (name: string) => needed.has(name) || foldersOf(name).some((one) => staged.has(one));
  for (const name of deleted) if (isInTheWay(name)) await remove(name);
  for (const [name, file] of staged) {
    const target = path.join(root, name);
    // A new submodule is an empty folder.
    await (statsOf(file)?.isDirectory()
      ? mkdir(target, { recursive: true })
      : moveInto(target, file, staging));
    onWritten(name);
  }
  for (const name of deleted) if (!isInTheWay(name)) await remove(name);
}
