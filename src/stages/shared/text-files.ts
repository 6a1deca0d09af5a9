import { isUtf8 } from 'node:buffer';
import { cleanPath } from '../../domain/paths';
import { listTree, readFiles } from '../../git/trees';

/** Those of `paths` that can be shown as hunks: plain text files, or absent, in each of the trees. */
export async function textFilesAmong(root: string, trees: string[], paths: string[]): Promise<string[]> {
  const sides = await Promise.all(
    trees.map((tree) => Promise.all([listTree(root, tree), readFiles(root, tree, paths)])),
  );
  const isText = (path: string) =>
    sides.every(([entries, contents]) => {
      const content = contents.get(path) ?? Buffer.alloc(0);
      return (entries.get(path)?.mode ?? '100').startsWith('100') && isUtf8(content) && !content.includes(0);
    });
  return paths.filter((path) => cleanPath(path) === path && isText(path));
}
