import { treeWithEntries } from '../../git/changes';
import { commitTree } from '../../git/commits';
import { listTree } from '../../git/trees';

/** `head` with those of `paths` that `source` has as they are there, and the ones that differed. */
export async function layOver(checkout: string, head: string, source: string, paths: string[]) {
  if (paths.length === 0) return { commit: head, laid: [] };
  const [written, kept] = await Promise.all([listTree(checkout, source), listTree(checkout, head)]);
  const laid = [...written].filter(([path, { id }]) => kept.get(path)?.id !== id && paths.includes(path));
  if (laid.length === 0) return { commit: head, laid: [] };
  const tree = await treeWithEntries(checkout, head, laid);
  return {
    commit: await commitTree(checkout, tree, head, 'Put tests back as they were written'),
    laid: laid.map(([path]) => path),
  };
}
