import { badInput } from '../../domain/problem';
import type { Published } from '../../domain/stack/stack';
import { listed } from '../../domain/text';
import { commitTree, haveSameFiles } from '../../git/commits';
import { mergeTrees } from '../../git/merge';
import { contains } from '../../git/repository';
import type { StackWorktree } from './worktree';
import type { GitRemote } from '../../git/transfer';
import { beginMerge, commitAsUser } from '../../git/user';
import { explainSecrets, filesWithNewSecrets } from '../delivery/warnings';
import { joinWithPushed, pushCommit } from '../delivery/publish';

/** One task's change, as two private commits. */
export interface TaskChange {
  from: string;
  to: string;
  message: string;
}

export interface Pushing {
  root: string;
  stackId: string;
  end: GitRemote;
  worktree: StackWorktree;
}

/**
 * Brings a task's remote branch to hold its change on top of `below`, with what others have pushed to it. Nothing is
 * forced: where `below` has moved, the new commit merges it. Returns the branch's newest commit.
 */
export async function pushTask(
  { root, stackId, end, worktree }: Pushing,
  { from, to, message }: TaskChange,
  below: string,
  { branch, made, sent }: Published,
  save: (changes: Partial<Published>) => void,
): Promise<string> {
  const onBelow = await mergeTrees(root, from, below, to);
  if (onBelow.conflicts.length > 0)
    throw badInput(
      `${branch} conflicts with the branch below it in ${listed(onBelow.conflicts)}. Edit its task by hand, and merge that branch there.`,
    );
  const carried = await commitTree(root, onBelow.tree, below, 'The whole change');
  const secrets = await filesWithNewSecrets(root, below, carried);
  if (secrets.length > 0) throw badInput(explainSecrets(secrets, 'Edit that task by hand'));

  const remoteBranch = { root, jobId: stackId, branch, onto: below, carried };
  const { last, parent, tree, conflicts, tip } = await joinWithPushed(remoteBranch, end, { made, sent });
  if (tip && !last)
    throw badInput(`The remote has a branch ${branch} already. Change the branchPattern setting.`);
  if (conflicts.length > 0)
    throw badInput(
      `Someone has pushed to ${branch}, and its task conflicts with those commits in ${listed(conflicts)}. Edit the task by hand to match.`,
    );
  const hasBelow = await contains(root, parent, below);
  if (last !== sent) save({ sent: last });
  if (tip && hasBelow && (await haveSameFiles(root, tree, tip))) return tip;

  await worktree.resetTo(parent);
  const context = { root, folder: worktree.folder };
  if (!hasBelow) await beginMerge(context, below);
  const commit = await commitAsUser(context, tree, message);
  await pushCommit(remoteBranch, end, { commit, carried }, save);
  return commit;
}
