import { cleanPath } from '../../domain/paths';
import { sharedEncoding } from '../../git/file-change';
import { listTree, readFiles } from '../../git/trees';

/** Those of `paths` that can be shown as hunks: text files in one encoding, or absent, in each of the trees. */
export async function textFilesAmong(root: string, trees: string[], paths: string[]): Promise<string[]> {
  const sides = await Promise.all(
    trees.map((tree) => Promise.all([listTree(root, tree), readFiles(root, tree, paths)])),
  );
  const isText = async (path: string) => {
    if (!sides.every(([entries]) => (entries.get(path)?.mode ?? '100').startsWith('100'))) return false;
    const versions = sides.map(([, contents]) => contents.get(path));
    // A file is moved or deleted whole, so its encoding need not be known.
    const isWhole = versions.includes(undefined) && !versions.some((bytes) => bytes?.includes(0));
    return isWhole || (await sharedEncoding(root, path, versions)) !== undefined;
  };
  const kept: string[] = [];
  for (const path of paths) if (cleanPath(path) === path && (await isText(path))) kept.push(path);
  return kept;
}
