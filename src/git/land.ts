import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import path from 'node:path';
import { badInput, failure, problemOf } from '../domain/problem';
import { listed } from '../domain/text';
import { changedPaths } from './changes';
import { snapshotTree, writeTree } from './commits';
import { mergeTrees } from './merge';
import { currentBranch, gitFolderOf, resolveCommit } from './repository';
import { git } from './run';
import { listTree } from './trees';

/** The change that leads from one commit to another. */
export interface Change {
  from: string;
  to: string;
  /** `from` plus the part that was written to the checkout, where the user may have edited it since. */
  written?: string;
}

/** What committing a change on the user's branch would come to. */
export interface Landing {
  change: Change;
  head: string;
  branch: string;
  /** `head` with the change, and nothing uncommitted. */
  tree: string;
  paths: string[];
  /** Files that already hold the change on disk. */
  written: string[];
  /** Files where the change does not fit the user's commits. */
  conflicts: string[];
  /** Files with staged changes of the user's own. */
  staged: string[];
  /** Files where the change would overwrite uncommitted work. */
  overlapping: string[];
}

const UNFINISHED = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

const nulSeparated = (rows: string[]) => rows.map((row) => `${row}\0`).join('');

async function standing(root: string): Promise<{ head: string; branch: string }> {
  const gitFolder = await gitFolderOf(root);
  for (const [file, operation] of Object.entries(UNFINISHED))
    if (existsSync(path.join(gitFolder, file))) throw badInput(`Finish or abort your ${operation} first.`);
  const lock = path.join(gitFolder, 'index.lock');
  if (existsSync(lock))
    throw badInput(
      `Another git command holds ${lock}. Let it end, or delete that file if none is running; then try again.`,
    );
  if (await git(root, ['ls-files', '--unmerged']))
    throw badInput('Resolve the conflicts in your files first.');
  const [head, branch] = await Promise.all([resolveCommit(root, 'HEAD'), currentBranch(root)]);
  if (!head || !branch) throw badInput('Check out the branch that should get the commit first.');
  return { head, branch };
}

/** Staged changes that are part of `tree` are not the user's own. */
async function stagedBeyond(root: string, head: string, tree: string): Promise<string[]> {
  const index = path.join(await gitFolderOf(root), 'index');
  const staged = await writeTree(root, (env) => cp(index, env.GIT_INDEX_FILE));
  return changedPaths(root, tree, (await mergeTrees(root, head, staged, tree)).tree);
}

/** The files to write, each with the tree that holds its new text, so that the user's own edits stay. */
async function filesAfter(root: string, head: string, tree: string, { from, to, written = from }: Change) {
  const onDisk = await snapshotTree(root);
  const whole = await mergeTrees(root, head, onDisk, tree);
  // A hunk that the user accepted and then edited is there already, so only the others are put in.
  const rest = whole.conflicts.length > 0 ? await mergeTrees(root, written, onDisk, to) : whole;
  const overlapping = whole.conflicts.filter((name) => rest.conflicts.includes(name));
  const writes = new Map<string, string>();
  for (const source of new Set([whole, rest])) {
    for (const name of await changedPaths(root, onDisk, source.tree))
      if (whole.conflicts.includes(name) === (source !== whole)) writes.set(name, source.tree);
  }
  const known = await listTree(root, onDisk);
  const ignored = [...writes.keys()].filter((name) => !known.has(name) && existsSync(path.join(root, name)));
  return { writes, overlapping: [...overlapping, ...ignored] };
}

async function landingOf(root: string, change: Change, head: string, branch: string, tree: string) {
  const [paths, staged, { writes, overlapping }] = await Promise.all([
    changedPaths(root, head, tree),
    stagedBeyond(root, head, tree),
    filesAfter(root, head, tree, change),
  ]);
  const written = paths.filter((name) => !writes.has(name));
  const landing: Landing = { change, head, branch, tree, paths, written, conflicts: [], staged, overlapping };
  return { landing, writes };
}

/** Only reads the checkout. Throws if it can take no commit now, as in the middle of a rebase. */
export async function previewLanding(root: string, change: Change): Promise<Landing> {
  const { head, branch } = await standing(root);
  const { tree, conflicts } = await mergeTrees(root, change.from, head, change.to);
  const { landing } = await landingOf(root, change, head, branch, tree);
  return conflicts.length > 0 ? { ...landing, conflicts, overlapping: [] } : landing;
}

/** Why the checkout cannot take the commit, in sentences; conflicts are the caller's to explain. */
export function checkoutObstacles({ staged, overlapping }: Landing): string[] {
  return [
    staged.length > 0 && `You have staged changes in ${staged.join(', ')}. Commit or unstage them first.`,
    overlapping.length > 0 &&
      `The change overlaps your uncommitted work in ${overlapping.join(', ')}. Commit or stash that first.`,
  ].filter((sentence) => sentence !== false);
}

async function writeFiles(root: string, source: string, names: string[]): Promise<void> {
  const entries = await listTree(root, source);
  for (const name of names.filter((one) => !entries.has(one)))
    await rm(path.join(root, name), { force: true });
  const input = nulSeparated(names.filter((name) => entries.has(name)));
  if (!input) return;
  await writeTree(root, async (env) => {
    await git(root, ['read-tree', source], { env });
    await git(root, ['checkout-index', '--force', '-z', '--stdin'], { env, input });
  });
}

/**
 * Moves the user's branch, index and files on to `commit`, which descends from `head`. Uncommitted work stays
 * uncommitted. The branch moves last, so after a crash this can simply be called again.
 */
export async function advanceCheckout(
  root: string,
  { change, head, branch }: Pick<Landing, 'change' | 'head' | 'branch'>,
  commit: string,
): Promise<void> {
  const now = await standing(root);
  if (now.head !== head || now.branch !== branch)
    throw badInput('Your branch has moved meanwhile. Try again.');
  const { landing, writes } = await landingOf(root, change, head, branch, commit);
  const obstacles = checkoutObstacles(landing);
  if (obstacles.length > 0) throw badInput(obstacles.join(' '));

  try {
    for (const source of new Set(writes.values())) {
      const names = [...writes.keys()].filter((name) => writes.get(name) === source);
      await writeFiles(root, source, names);
    }
    const entries = await listTree(root, commit);
    const rows = landing.paths.map((name) => {
      const { mode, id } = entries.get(name) ?? { mode: '0', id: commit };
      return `${mode} ${id}\t${name}`;
    });
    if (rows.length > 0)
      await git(root, ['update-index', '-z', '--index-info'], { input: nulSeparated(rows) });
    await git(root, ['update-ref', '-m', 'fixwright: apply', `refs/heads/${branch}`, commit, head]);
  } catch (error) {
    throw failure(
      `Nothing is committed on ${branch}, but the change may be in your files already, uncommitted: ${listed(landing.paths)}. ` +
        `Your own work is as it was. Mend the cause and try again, which finishes it.\n${problemOf(error).message}`,
    );
  }
  await git(root, ['update-index', '-q', '--ignore-submodules', '--refresh'], { accept: [1, 128] });
}
