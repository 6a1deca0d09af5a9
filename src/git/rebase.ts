import { failure } from '../domain/problem';
import { commitTree, treeOf } from './commits';
import { gitFields } from './run';

/** Commits on `newBase` the change that leads from `oldBase` to `commit`. No checkout is touched. */
export async function carryOnto(
  root: string,
  oldBase: string,
  newBase: string,
  commit: string,
): Promise<string> {
  if (commit === oldBase) return newBase;
  // Before git 2.40 the merge base cannot be named, so both sides are made its children.
  const sides = await Promise.all(
    [newBase, commit].map(async (side) => commitTree(root, await treeOf(root, side), oldBase, 'One side')),
  );
  const [tree, ...conflicts] = await gitFields(
    root,
    ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides],
    {
      accept: [1],
    },
  );
  if (!tree || conflicts.length > 0) {
    throw failure(
      `The change conflicts with your newer work in ${conflicts.join(', ')}. The job is as it was: take the hunks that still fit, or start a new job.`,
    );
  }
  return commitTree(root, tree, newBase, 'Rebase the change');
}
