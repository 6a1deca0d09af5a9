import { constants } from 'node:fs';
import { copyFile, link, readFile, rm } from 'node:fs/promises';
import { failure } from '../domain/problem';
import { renameWhenFree } from '../platform/rename';
import { copyIndex, flaggedEntries, indexFileOf, NOT_SPARSE, nulSeparated, setEntries } from './index-file';
import { git } from './run';
import { flush } from './stage-files';
import { stagedIndexOf } from './staging';
import { listTree } from './trees';

const FLAGS = { skipWorktree: '--skip-worktree', assumeUnchanged: '--assume-unchanged' } as const;

/** Gives the user's index these paths as they are in `commit`, in one step. Their flags and all other entries stay. */
export async function advanceIndex(root: string, staging: string, commit: string, paths: string[]) {
  const index = await indexFileOf(root);
  const before = await readFile(index);
  const env = { GIT_INDEX_FILE: stagedIndexOf(staging) };
  await copyIndex(root, env);

  const entries = await listTree(root, commit);
  const staying = new Set(paths.filter((name) => entries.has(name)));
  const flagged = (await flaggedEntries(root, env)).filter(({ name }) => staying.has(name));
  const rows = paths.map((name) => ({ name, ...(entries.get(name) ?? { mode: '0', id: commit }) }));
  await setEntries(root, env, rows);
  for (const flag of ['skipWorktree', 'assumeUnchanged'] as const) {
    const input = nulSeparated(flagged.filter((entry) => entry[flag]).map(({ name }) => name));
    if (input) await git(root, [...NOT_SPARSE, 'update-index', FLAGS[flag], '-z', '--stdin'], { env, input });
  }
  await git(root, ['update-index', '-q', '--ignore-submodules', '--refresh'], { env, accept: [1, 128] });
  await flush(env.GIT_INDEX_FILE);

  // This is git's own protocol, but the lock is whole from its first moment, and so can be recognised after a kill.
  const lock = `${index}.lock`;
  await link(env.GIT_INDEX_FILE, lock).catch(() =>
    copyFile(env.GIT_INDEX_FILE, lock, constants.COPYFILE_EXCL),
  );
  try {
    if (!before.equals(await readFile(index))) throw failure('Another git process changed the index.');
    await renameWhenFree(lock, index);
  } catch (error) {
    await rm(lock, { force: true });
    throw error;
  }
}
