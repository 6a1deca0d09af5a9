import { treeWith, treeWithEntries } from '../../git/changes';
import { commitTree, FOR_A_TEST_RUN } from '../../git/commits';
import { listTree, type TreeEntry } from '../../git/trees';

/**
 * `onto` with `paths` as `source` has them, and without those that it lacks; then with `texts` written. `replaced`
 * lists the paths that differed.
 */
export async function overlayPaths(
  repository: string,
  onto: string,
  source: string,
  paths: string[],
  texts = new Map<string, string | Buffer>(),
): Promise<{ commit: string; replaced: string[] }> {
  const [wanted, kept] = await Promise.all([listTree(repository, source), listTree(repository, onto)]);
  const entries = paths.flatMap((path): [string, TreeEntry][] => {
    const [entry, old] = [wanted.get(path), kept.get(path)];
    if (entry?.id === old?.id) return [];
    return [[path, entry ?? { mode: '0', id: old?.id ?? '' }]];
  });
  const replaced = [...entries.map(([path]) => path), ...texts.keys()];
  if (replaced.length === 0) return { commit: onto, replaced };
  let tree = entries.length > 0 ? await treeWithEntries(repository, onto, entries) : onto;
  if (texts.size > 0) tree = await treeWith(repository, tree, texts);
  return { commit: await commitTree(repository, tree, onto, FOR_A_TEST_RUN), replaced };
}
