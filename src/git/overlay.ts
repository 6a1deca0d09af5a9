import { treeWithEntries } from './changes';
import { mergeTrees } from './merge';
import { listTree, type TreeEntry } from './trees';

/** The tree of `onto` with these paths as `source` has them, modes included. One that it lacks is deleted. */
export async function overlay(root: string, onto: string, source: string, paths: string[]): Promise<string> {
  const entries = await listTree(root, source);
  const chosen = paths.map((name): [string, TreeEntry] => [
    name,
    entries.get(name) ?? { mode: '0', id: source },
  ]);
  return treeWithEntries(root, onto, chosen);
}

/** A merge in which each file that conflicts is taken whole from `theirs`. */
export async function mergePreferringTheirs(root: string, base: string, ours: string, theirs: string) {
  const { tree, conflicts } = await mergeTrees(root, base, ours, theirs);
  return conflicts.length > 0 ? overlay(root, tree, theirs, conflicts) : tree;
}
