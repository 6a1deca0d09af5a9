import { badInput } from '../domain/problem';
import { commitTree } from './commits';
import { gitFields } from './run';

/** The exit code with which an older git answers `--write-tree`. */
const BAD_USAGE = 129;

export interface Merged {
  /** Files that conflict contain git's markers. */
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
    { accept: [1, BAD_USAGE] },
  );
  if (!tree) throw badInput('This needs git 2.38 or later. Install a newer git, then try again.');
  return { tree, conflicts };
}
