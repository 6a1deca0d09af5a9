import type { TestChange } from '../domain/proof/ledger';
import { sideBySide, type SideBySide } from '../domain/proof/side-by-side';
import { fileChange } from './file-change';
import { readFiles } from './trees';

/** The files of a test change as two commits or trees have them. A binary file has no rows. */
export async function compareTestChange(
  root: string,
  base: string,
  head: string,
  { paths, tests }: TestChange,
): Promise<SideBySide[]> {
  const versions = await Promise.all([readFiles(root, base, paths), readFiles(root, head, paths)]);
  return Promise.all(
    paths.map(async (path) => {
      const { before, after } = await fileChange(root, path, [versions[0].get(path), versions[1].get(path)]);
      return (before + after).includes('\0')
        ? { path, rows: [], more: 0 }
        : sideBySide(path, before, after, tests);
    }),
  );
}
