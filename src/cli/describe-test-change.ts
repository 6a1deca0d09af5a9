import type { TestChange } from '../domain/proof/ledger';
import type { Proof } from '../domain/proof/proof';
import { counted } from '../domain/text';
import { openTestChanges } from '../domain/proof/verdict';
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

/** The test changes that the user has not accepted. `base` and `head` are commits or trees. */
export async function describeTestChanges(
  repository: string,
  base: string,
  head: string,
  proof: Proof,
): Promise<string[]> {
  const lines: string[] = [];
  for (const change of openTestChanges(proof))
    lines.push(...(await describeTestChange(repository, base, head, change)));
  return lines;
}
