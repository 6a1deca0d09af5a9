import { createHash } from 'node:crypto';
import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { badInput } from '../domain/problem';
import { git } from './run';

export interface Repository {
  /** The checkout's top folder, with links resolved. */
  root: string;
  name: string;
  /** Names this checkout in a folder or a message. */
  key: string;
  /** git's folder for all the repository's worktrees. */
  gitFolder: string;
  /** Made from its path. */
  sharedKey: string;
  /** git's name for a linked worktree, which stays when it moves; empty for the main one. */
  worktreeName: string;
}

export const keyOf = (folder: string) => createHash('sha256').update(folder).digest('hex').slice(0, 12);

/** The repository that contains `folder`. */
export async function findRepository(folder: string): Promise<Repository> {
  const found = await stat(folder).catch(() => undefined);
  if (!found?.isDirectory()) throw badInput(`${folder} is not a folder. Name a folder of a git repository.`);
  const answer = await git(folder, ['rev-parse', '--show-toplevel', '--git-common-dir', '--git-dir']).catch(
    (error: unknown) => {
      if (!/not a git repository|must be run in a work tree/.test(String(error))) throw error;
      throw badInput(`${folder} is not in a git repository. Run "git init" there and make a first commit.`);
    },
  );
  const [top = '', common = '', own = ''] = answer.split('\n');
  const [root, start] = [await realpath(top), await realpath(folder)];
  const gitFolder = await realpath(path.resolve(start, common));
  const isLinked = (await realpath(path.resolve(start, own))) !== gitFolder;
  return {
    root,
    name: path.basename(root),
    key: keyOf(root),
    gitFolder,
    sharedKey: keyOf(gitFolder),
    worktreeName: isLinked ? path.basename(own) : '',
  };
}

export async function resolveCommit(root: string, name: string): Promise<string | undefined> {
  return (await git(root, ['rev-parse', '--verify', '-q', `${name}^{commit}`], { accept: [1] })) || undefined;
}

export const gitFolderOf = (folder: string) => git(folder, ['rev-parse', '--absolute-git-dir']);

/** Undefined while HEAD is detached. */
export async function currentBranch(root: string): Promise<string | undefined> {
  return (await git(root, ['branch', '--show-current'])) || undefined;
}

export async function mergeBase(root: string, one: string, other: string): Promise<string | undefined> {
  return (await git(root, ['merge-base', one, other], { accept: [1] })) || undefined;
}

/** Whether `commit` is `tip` or in its history. */
export const contains = async (root: string, tip: string, commit: string) =>
  (await mergeBase(root, tip, commit)) === commit;
