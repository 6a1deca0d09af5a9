import { existsSync } from 'node:fs';
import path from 'node:path';
import { badInput, failure, problemOf } from '../domain/problem';
import { listed } from '../domain/text';
import { advanceFiles } from './advance-files';
import { advanceIndex } from './advance-index';
import { changedPaths } from './changes';
import { writeTree } from './commits';
import { copyIndex } from './index-file';
import { mergeTrees } from './merge';
import { currentBranch, gitFolderOf, resolveCommit } from './repository';
import { git } from './run';
import { snapshotCheckout } from './snapshot';
import { clearAbandonedStaging, gitLocking, withStaging } from './staging';
import { filesInTheWay } from './files-in-the-way';

/** The change that leads from one commit to another. */
export interface CommitRange {
  from: string;
  to: string;
  /** `from` plus the part that was written to the checkout, where the user may have edited it since. */
  written?: string;
}

/** What committing a change on the user's branch would come to. */
export interface Landing {
  change: CommitRange;
  head: string;
  branch: string;
  /** `head` with the change, and nothing uncommitted. */
  tree: string;
  paths: string[];
  /** Files that already contain the change on disk. */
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

async function currentHead(root: string): Promise<{ head: string; branch: string }> {
  await clearAbandonedStaging(root);
  const gitFolder = await gitFolderOf(root);
  for (const [file, operation] of Object.entries(UNFINISHED))
    if (existsSync(path.join(gitFolder, file))) throw badInput(`Finish or abort your ${operation} first.`);
  const lock = path.join(gitFolder, 'index.lock');
  if (existsSync(lock))
    throw badInput(
      `Another git process holds ${lock}. Wait for it to finish, or delete that file if none is running; then try again.`,
    );
  if (await git(root, ['ls-files', '--unmerged']))
    throw badInput('Resolve the conflicts in your files first.');
  const [head, branch] = await Promise.all([resolveCommit(root, 'HEAD'), currentBranch(root)]);
  if (!head || !branch) throw badInput('Check out the branch that should get the commit first.');
  return { head, branch };
}

/** Staged changes that are part of `tree` are not the user's own. */
async function stagedBeyond(root: string, head: string, tree: string): Promise<string[]> {
  const staged = await writeTree(root, (env) => copyIndex(root, env));
  return changedPaths(root, tree, (await mergeTrees(root, head, staged, tree)).tree);
}

/** The files to write, each with the tree that contains its new text, so that the user's own edits stay. */
async function filesAfter(
  root: string,
  head: string,
  tree: string,
  { from, to, written = from }: CommitRange,
) {
  const { tree: onDisk } = await snapshotCheckout(root);
  const whole = await mergeTrees(root, head, onDisk, tree);
  // A hunk that the user accepted and then edited is there already, so only the others are put in.
  const rest = whole.conflicts.length > 0 ? await mergeTrees(root, written, onDisk, to) : whole;
  const overlapping = whole.conflicts.filter((name) => rest.conflicts.includes(name));
  const sources = new Map<string, string>();
  for (const source of new Set([whole, rest])) {
    for (const name of await changedPaths(root, onDisk, source.tree))
      if (whole.conflicts.includes(name) === (source !== whole)) sources.set(name, source.tree);
  }
  const unread = await filesInTheWay(root, { onDisk, sources });
  for (const name of unread.written) sources.delete(name);
  return { writes: { onDisk, sources }, overlapping: [...overlapping, ...unread.inTheWay] };
}

async function landingOf(root: string, change: CommitRange, head: string, branch: string, tree: string) {
  const [paths, staged, { writes, overlapping }] = await Promise.all([
    changedPaths(root, head, tree),
    stagedBeyond(root, head, tree),
    filesAfter(root, head, tree, change),
  ]);
  const written = paths.filter((name) => !writes.sources.has(name));
  const landing: Landing = { change, head, branch, tree, paths, written, conflicts: [], staged, overlapping };
  return { landing, writes };
}

/** Only reads the checkout. Throws if it can take no commit now, as in the middle of a rebase. */
export async function previewLanding(root: string, change: CommitRange): Promise<Landing> {
  const { head, branch } = await currentHead(root);
  const { tree, conflicts } = await mergeTrees(root, change.from, head, change.to);
  const { landing } = await landingOf(root, change, head, branch, tree);
  return conflicts.length > 0 ? { ...landing, conflicts, overlapping: [] } : landing;
}

/** Why the checkout cannot take the commit, in sentences; conflicts are the caller's to explain. */
export function checkoutObstacles({ staged, overlapping }: Landing): string[] {
  return [
    staged.length > 0 && `You have staged changes in ${staged.join(', ')}. Commit or unstage them first.`,
    overlapping.length > 0 &&
      `The change overlaps your uncommitted work in ${overlapping.join(', ')}. Commit, stash or move that first; git status does not show files that are ignored, skip-worktree or assume-unchanged.`,
  ].filter((sentence) => sentence !== false);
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
  const now = await currentHead(root);
  if (now.head !== head || now.branch !== branch)
    throw badInput('Your branch has moved in the meantime. Try again.');
  const { landing, writes } = await landingOf(root, change, head, branch, commit);
  const obstacles = checkoutObstacles(landing);
  if (obstacles.length > 0) throw badInput(obstacles.join(' '));

  const written = new Set(landing.written);
  try {
    await withStaging(root, async (staging) => {
      await advanceFiles(root, staging, writes, (name) => written.add(name));
      await advanceIndex(root, staging, commit, landing.paths);
    });
    const ref = `refs/heads/${branch}`;
    await gitLocking(root, [ref, 'HEAD'], ['update-ref', '-m', 'fixwright: apply', ref, commit, head]);
  } catch (error) {
    const files =
      written.size > 0
        ? `but the change is in these files already, uncommitted: ${listed([...written])}. Your own work is kept`
        : 'and none of your files was changed';
    throw failure(
      `Nothing is committed on ${branch}, ${files}. Fix the cause and try again, which finishes it.\n${problemOf(error).message}`,
    );
  }
}
