import type { TestChange } from '../domain/proof/ledger';
import { counted } from '../domain/text';
import { compareTestChange } from '../git/side-by-side';
import { describeSideBySide } from './describe-side-by-side';

/** One test change with its files, old beside new. `reasons` follow its reason. */
export async function describeTestChange(
  repository: string,
  base: string,
  head: string,
  change: TestChange,
  reasons: string[] = [],
): Promise<string[]> {
  const files = await compareTestChange(repository, base, head, change);
  return [
    '',
    change.reason,
    ...reasons,
    ...files.flatMap(({ path, rows, more }) => [
      '',
      rows.length > 0 ? path : `${path} has no changed text to show.`,
      ...describeSideBySide(rows),
      ...(more > 0 ? [`And ${counted(more, 'more changed line')}.`] : []),
    ]),
  ];
}
