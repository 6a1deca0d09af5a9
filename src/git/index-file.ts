import { lstatSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import path from 'node:path';
import { git, gitFields } from './run';
import type { TreeEntry } from './trees';

/** Points git at an index of our own. */
export type IndexEnv = Record<'GIT_INDEX_FILE', string>;

/** An entry whose file git does not look at, so that `git status` shows no edit to it. */
export interface FlaggedEntry extends TreeEntry {
  name: string;
  skipWorktree: boolean;
  assumeUnchanged: boolean;
}

/** Makes git take each entry's flags as they are stored, whatever the patterns of a sparse checkout say. */
export const NOT_SPARSE = ['-c', 'core.sparseCheckout=false'];

export const nulSeparated = (rows: string[]) => rows.map((row) => `${row}\0`).join('');

export const indexFileOf = async (folder: string) =>
  path.resolve(folder, await git(folder, ['rev-parse', '--git-path', 'index']));

/** A copy of the real index knows which files are unchanged and which a sparse checkout leaves out. */
export async function copyIndex(folder: string, env: IndexEnv): Promise<void> {
  await cp(await indexFileOf(folder), env.GIT_INDEX_FILE, { preserveTimestamps: true }).catch(
    (error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      return git(folder, ['read-tree', 'HEAD'], { env });
    },
  );
}

/** Links count as themselves. Undefined if nothing is there. */
export function statsOf(file: string) {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

export async function flaggedEntries(folder: string, env?: IndexEnv): Promise<FlaggedEntry[]> {
  const rows = await gitFields(folder, [...NOT_SPARSE, 'ls-files', '-z', '-v', '--stage'], { env });
  return rows
    .filter((row) => /^[Ssh] /.test(row))
    .map((row) => {
      const tab = row.indexOf('\t');
      const [tag, mode = '', id = ''] = row.slice(0, tab).split(' ');
      return { name: row.slice(tab + 1), mode, id, skipWorktree: tag !== 'h', assumeUnchanged: tag !== 'S' };
    });
}

/** Whether the file is missing on purpose, as outside a sparse checkout, rather than deleted. */
export const isNotCheckedOut = (folder: string, { name, skipWorktree }: FlaggedEntry) =>
  skipWorktree && !statsOf(path.join(folder, name));

/** The new entries have no flags and no record of their files, which git therefore reads. Mode 0 deletes one. */
export async function setEntries(folder: string, env: IndexEnv, entries: (TreeEntry & { name: string })[]) {
  const input = nulSeparated(entries.map(({ name, mode, id }) => `${mode} ${id}\t${name}`));
  const settings = [...NOT_SPARSE, '-c', 'core.ignoreStat=false'];
  if (input) await git(folder, [...settings, 'update-index', '-z', '--index-info'], { env, input });
}

/** Makes git look at the files that are marked skip-worktree or assume-unchanged. */
export async function revealHiddenEdits(folder: string, env: IndexEnv): Promise<void> {
  const hidden = (await flaggedEntries(folder, env)).filter((entry) => !isNotCheckedOut(folder, entry));
  await setEntries(folder, env, hidden);
}

export async function addFiles(folder: string, env: IndexEnv, which: string[], input?: string) {
  const add = [...NOT_SPARSE, '-c', 'core.safecrlf=false', 'add', '--ignore-errors', ...which];
  // Exit code 1 is a file that cannot be added, such as a nested repository with no commit.
  await git(folder, add, { env: { ...env, GIT_LITERAL_PATHSPECS: '1' }, input, accept: [1] });
}
