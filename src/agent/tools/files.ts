import { lstat, readFile } from 'node:fs/promises';
import path from 'node:path';
import { cleanPath } from '../../domain/paths';
import { isSecretFile } from '../../domain/redact';
import { resolvePath } from '../../edits/files';
import { EditError } from '../../edits/edit-error';
import { listTree, readFiles } from '../../git/trees';

/** A notebook is mostly its outputs, which are not shown. */
const LARGEST_FILE_BYTES = 50_000_000;

/** The files that tools see: those of a commit, or of a worktree as they are. */
export interface ToolFiles {
  /** Where git runs. */
  folder: string;
  /** Absent for a worktree. */
  commit?: string;
  paths(): Promise<string[]>;
  /** A file's bytes, a folder's entries, or undefined. The top folder's path is empty. */
  open(name: string): Promise<Buffer | string[] | undefined>;
}

const outside = (raw: string) =>
  new EditError(
    `${JSON.stringify(raw.slice(0, 200))} is outside the repository, or is not a safe path.`,
    'Give a path relative to the repository.',
  );

/** Empty for the top folder. */
export function pathInside(raw: string): string {
  const name = /^[./\\]?$|^\.[/\\]$/.test(raw.trim()) ? '' : cleanPath(raw);
  if (name === undefined) throw outside(raw);
  return name;
}

export function commitFiles(folder: string, commit: string): ToolFiles {
  const paths = async () => [...(await listTree(folder, commit)).keys()];
  return {
    folder,
    commit,
    paths,
    async open(name) {
      const entry = (await listTree(folder, commit)).get(name);
      if (entry) return (await readFiles(folder, commit, [name])).get(name);
      const prefix = name && `${name}/`;
      const inside = (await paths()).filter((one) => one.startsWith(prefix));
      const entries = new Set(inside.map((one) => one.slice(prefix.length).replace(/\/.*/, '/')));
      return entries.size > 0 ? [...entries] : undefined;
    },
  };
}

/** The path that `name` really leads to in a worktree, with links followed. */
export async function realPathOf(folder: string, name: string): Promise<string> {
  const reached = await resolvePath(folder, name).catch((error: unknown) => {
    throw error instanceof EditError ? outside(name) : error;
  });
  return reached.path;
}

/** Folders are listed as `commit` has them. Nothing is read through a link that leaves the worktree. */
export function worktreeFiles(folder: string, commit: () => string): ToolFiles {
  return {
    folder,
    paths: () => commitFiles(folder, commit()).paths(),
    async open(name) {
      const reached = name && (await realPathOf(folder, name));
      if (isSecretFile(reached)) return undefined;
      const file = path.join(folder, reached);
      const found = await lstat(file).catch(() => undefined);
      if (found?.isDirectory()) return commitFiles(folder, commit()).open(name);
      if (!found?.isFile()) return undefined;
      if (found.size > LARGEST_FILE_BYTES)
        throw new EditError(`${name} is too large to read. Search it instead.`);
      return readFile(file);
    },
  };
}
