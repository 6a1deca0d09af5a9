import { commitTree } from './commits';
import { gitFields } from './run';

export interface Merged {
  /** Files that conflict hold git's markers. */
  tree: string;
  conflicts: string[];
}

/** Joins what `ours` and `theirs`, commits or trees, each changed since the commit `base`. No checkout is touched. */
export async function mergeTrees(root: string, base: string, ours: string, theirs: string): Promise<Merged> {
  // Before git 2.40 the merge base cannot be named, so both sides are made its children.
  const sides = await Promise.all(
    [ours, theirs].map((side) => commitTree(root, `${side}^{tree}`, base, 'One side')),
  );
  const [tree, ...conflicts] = await gitFields(
    root,
    ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides],
    { accept: [1] },
  );
  if (!tree) throw new Error('git merge-tree gave no tree.');
  return { tree, conflicts };
}
