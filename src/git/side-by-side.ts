import type { TestChange } from '../domain/ledger';
import { sideBySide, type SideBySide } from '../domain/side-by-side';
import { readFiles } from './trees';

/** The files of a test change as two commits or trees have them. A binary file has no rows. */
export async function compareTestChange(
  root: string,
  base: string,
  head: string,
  { paths, tests }: TestChange,
): Promise<SideBySide[]> {
  const versions = await Promise.all([readFiles(root, base, paths), readFiles(root, head, paths)]);
  return paths.map((path) => {
    const [before, after] = versions.map((files) => files.get(path));
    if (before?.includes(0) || after?.includes(0)) return { path, rows: [], more: 0 };
    return sideBySide(path, before?.toString() ?? '', after?.toString() ?? '', tests);
  });
}
