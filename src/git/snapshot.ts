import path from 'node:path';
import type { LeftOut } from '../domain/left-out';
import { writeTree } from './commits';
import { addFiles, copyIndex, nulSeparated, revealHiddenEdits, statsOf } from './index-file';
import { classifyUntracked } from './untracked';

/**
 * The user's files as they are on disk, without large untracked data and installed packages.
 * With `objectFolder`, nothing is written to the checkout's `.git`.
 */
export async function snapshotCheckout(
  folder: string,
  objectFolder?: string,
): Promise<{ tree: string; leftOut: LeftOut[] }> {
  const { kept, leftOut } = await classifyUntracked(folder);
  const tree = await writeTree(
    folder,
    async (env) => {
      await copyIndex(folder, env);
      await revealHiddenEdits(folder, env);
      if (leftOut.length === 0) return addFiles(folder, env, ['--all']);
      await addFiles(folder, env, ['--update']);
      // git refuses the whole list if one of its files has gone meanwhile.
      const input = nulSeparated(kept.filter((name) => statsOf(path.join(folder, name))));
      if (input) await addFiles(folder, env, ['--pathspec-from-file=-', '--pathspec-file-nul'], input);
    },
    objectFolder,
  );
  return { tree, leftOut: leftOut.map(({ path: name, reason }) => ({ path: name, reason })) };
}

/** What `git add --all` would stage in a worktree of ours, so no edit that the user has hidden from git. */
export const snapshotForCommit = (folder: string) =>
  writeTree(folder, async (env) => {
    await copyIndex(folder, env);
    await addFiles(folder, env, ['--all']);
  });
