import { failure } from '../domain/problem';
import { commitTree } from './commits';
import { mergeTrees } from './merge';

export const conflictWithNewerWork = (paths: string[]) =>
  failure(
    `The change conflicts with your newer work in ${paths.join(', ')}. The job is unchanged: accept the hunks that still apply, or start a new job.`,
  );

/** Commits on `newBase` the change that leads from `oldBase` to `commit`. No checkout is touched. */
export async function rebaseOnto(
  root: string,
  oldBase: string,
  newBase: string,
  commit: string,
): Promise<string> {
  if (commit === oldBase) return newBase;
  const { tree, conflicts } = await mergeTrees(root, oldBase, newBase, commit);
  if (conflicts.length > 0) throw conflictWithNewerWork(conflicts);
  return commitTree(root, tree, newBase, 'Rebase the change');
}
