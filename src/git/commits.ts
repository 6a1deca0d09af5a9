import { mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { addFiles, copyIndex, revealHiddenEdits } from './index-file';
import { git } from './run';
import { unlockRef } from './staging';

// Private commits need no identity of the user's, and must not pass for their work.
const [NAME, EMAIL] = ['Fixwright', 'fixwright@localhost'];
export const PRIVATE_AUTHOR = `${NAME} <${EMAIL}>`;
const IDENTITY = {
  GIT_AUTHOR_NAME: NAME,
  GIT_AUTHOR_EMAIL: EMAIL,
  GIT_COMMITTER_NAME: NAME,
  GIT_COMMITTER_EMAIL: EMAIL,
};

/** The message of a commit that contains a mutant or the like, and that nothing may keep. */
export const FOR_A_TEST_RUN = 'Change files for a test run';

export const commitTree = (folder: string, tree: string, parent: string, message: string) =>
  git(folder, ['commit-tree', '--no-gpg-sign', '-p', parent, tree], { input: `${message}\n`, env: IDENTITY });

/** With no parent, since the repository may have no commit yet. */
export const commitAlone = (folder: string, tree: string) =>
  git(folder, ['commit-tree', '--no-gpg-sign', '-m', 'Uncommitted work', tree], { env: IDENTITY });

export const treeOf = (folder: string, commit: string) => git(folder, ['rev-parse', `${commit}^{tree}`]);

/** Builds a tree in an index of its own, so the checkout's index is never touched. */
export async function writeTree(
  folder: string,
  fill: (env: { GIT_INDEX_FILE: string }) => Promise<unknown>,
  objectFolder?: string,
): Promise<string> {
  const scratch = await mkdtemp(path.join(os.tmpdir(), 'fixwright-'));
  try {
    const env = {
      GIT_INDEX_FILE: path.join(scratch, 'index'),
      ...(objectFolder && { GIT_OBJECT_DIRECTORY: objectFolder }),
    };
    await fill(env);
    return await git(folder, ['write-tree'], { env });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/**
 * All the files of a worktree of ours as they are, whatever their size; the user's checkout takes `snapshotCheckout`.
 * With `objectFolder`, nothing is written to its `.git`.
 */
export const snapshotTree = (folder: string, objectFolder?: string) =>
  writeTree(
    folder,
    async (env) => {
      await copyIndex(folder, env);
      await revealHiddenEdits(folder, env);
      await addFiles(folder, env, ['--all']);
    },
    objectFolder,
  );

export const refsOf = (jobId: string) => `refs/fixwright/${jobId}/`;

/** The ids of the jobs and stacks that have private commits. */
export async function ownersOfCommits(folder: string): Promise<string[]> {
  const names = await git(folder, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/fixwright/']);
  return [...new Set(names.match(/^[^/\n]+/gm))];
}

/** Keeps a commit from garbage collection for as long as its job exists. Returns the ref. */
export async function keepCommit(folder: string, jobId: string, commit: string): Promise<string> {
  const ref = refsOf(jobId) + commit.slice(0, 12);
  await git(folder, ['update-ref', ref, commit]).catch(async () => {
    // A killed process may have left the lock. It guards nothing, since the ref's name says what it contains.
    await unlockRef(folder, ref);
    await git(folder, ['update-ref', ref, commit]);
  });
  return ref;
}

export async function forgetCommits(folder: string, jobId: string): Promise<void> {
  const deletions = await git(folder, ['for-each-ref', '--format=delete %(refname)', refsOf(jobId)]);
  if (deletions) await git(folder, ['update-ref', '--stdin'], { input: `${deletions}\n` });
}

/** Makes a folder of ours a repository, with all its files in the first commit. */
export async function commitFirst(folder: string, message: string): Promise<void> {
  await git(folder, ['init', '-q']);
  await git(folder, ['add', '--all']);
  await git(folder, ['commit', '-q', '--no-gpg-sign', '-m', message], { env: IDENTITY });
}

export const haveSameFiles = async (folder: string, one: string, other: string) =>
  (await treeOf(folder, one)) === (await treeOf(folder, other));
