import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { commitTree, PRIVATE_AUTHOR, treeOf } from './commits';
import { mergeTrees } from './merge';
import { contains } from './repository';
import { git, gitFields } from './run';
import { commitAsUser, type CommitContext } from './user';

/** One commit of a stacked branch. */
export interface OwnCommit {
  id: string;
  /** What its change is measured from. */
  parent: string;
  /** The other parents of a merge. */
  merged: string[];
  message: string;
  /** Absent for a commit of Fixwright's, which the user has yet to make their own. */
  author?: { name: string; date: string };
}

/** Oldest first. A branch that no longer descends from `from` gives its whole difference as one. */
export async function ownCommits(root: string, from: string, tip: string): Promise<OwnCommit[]> {
  const format = '--format=%H%n%P%n%an <%ae>%n%aI%n%B';
  const log = ['log', '-z', '--reverse', '--first-parent', '--no-show-signature', '--encoding=UTF-8', format];
  const commits = (await gitFields(root, [...log, `${from}..${tip}`, '--'])).map((row): OwnCommit => {
    const [id = '', parents = '', name = '', date = '', ...message] = row.split('\n');
    const [parent = '', ...merged] = parents.split(' ');
    const author = name === PRIVATE_AUTHOR ? undefined : { name, date };
    return { id, parent, merged, message: message.join('\n').trim(), author };
  });
  if (from === tip || commits[0]?.parent === from) return commits;
  return [{ id: tip, parent: from, merged: [], message: '' }];
}

/** Where a branch's own work starts: where it began, unless the user has since put it on the branch before. */
export async function startOfBranch(
  root: string,
  base: string,
  before: string,
  tip: string,
): Promise<string> {
  if (before === base || !(await contains(root, tip, before))) return base;
  const wasCutBack = (await contains(root, base, before)) && (await contains(root, tip, base));
  return wasCutBack ? base : before;
}

/** A private commit of `commit`'s change on `onto`, or the paths where it does not fit. No checkout is touched. */
export async function tryCherryPick(
  root: string,
  commit: OwnCommit,
  onto: string,
): Promise<{ id: string; conflicts: string[] }> {
  if (commit.parent === onto) return { id: commit.id, conflicts: [] };
  const { tree, conflicts } = await mergeTrees(root, commit.parent, onto, commit.id);
  return { id: await commitTree(root, tree, onto, 'Rehearsal'), conflicts };
}

/** The latest commit that `head` shares with any of `tips`. */
export const sharedWith = (root: string, head: string, tips: string[]) =>
  git(root, ['merge-base', head, ...tips]);

/** Recreates a private commit as the user's, on the worktree's HEAD: with their identity, signer and hooks. */
export async function recommit(
  context: CommitContext,
  commit: OwnCommit,
  picked: { from: string; to: string },
): Promise<string> {
  const { root, folder } = context;
  const head = await git(folder, ['rev-parse', 'HEAD']);
  // A hook may have reformatted an earlier commit. Where that clashes, it gets these files to format again.
  const merged = await mergeTrees(root, picked.from, head, picked.to);
  const tree = merged.conflicts.length > 0 ? await treeOf(root, picked.to) : merged.tree;
  if (commit.merged.length > 0) {
    const file = path.resolve(folder, await git(folder, ['rev-parse', '--git-path', 'MERGE_HEAD']));
    await writeFile(file, commit.merged.map((id) => `${id}\n`).join(''));
  } else if (tree === (await treeOf(root, head))) return head;
  const { author } = commit;
  return commitAsUser(
    context,
    tree,
    commit.message,
    author && [`--author=${author.name}`, `--date=${author.date}`],
  );
}
