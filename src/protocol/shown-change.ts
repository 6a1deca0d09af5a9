import { z } from 'zod';
import { FileChange, Hunk, splitLines } from '../domain/hunks/hunk';
import { openDelimiters } from './open-delimiter';

const CONTEXT_LINES = 2;

/** A hunk with the unchanged lines around it. */
export const ShownHunk = Hunk.extend({
  above: z.array(z.string()),
  below: z.array(z.string()),
  /** What opened the long string or comment in which its first shown line begins. */
  openDelimiter: z.string().optional(),
});
export type ShownHunk = z.infer<typeof ShownHunk>;

/** A changed file without its whole text, which the panel never draws. */
export const ShownChange = FileChange.pick({ path: true, action: true }).extend({
  hunks: z.array(ShownHunk),
});
export type ShownChange = z.infer<typeof ShownChange>;

/** A hunk's context stops at its neighbours, so no changed line is shown as unchanged. */
export function shownChange({ path, action, before, hunks }: FileChange): ShownChange {
  const lines = splitLines(before);
  const endOf = (hunk?: Hunk) => (hunk ? hunk.offset + hunk.removed.length : 0);
  const open = openDelimiters(path, before);
  const withContext = (hunk: Hunk, index: number) => {
    const above = lines.slice(endOf(hunks[index - 1]), hunk.offset).slice(-CONTEXT_LINES);
    const below = lines.slice(endOf(hunk), hunks[index + 1]?.offset).slice(0, CONTEXT_LINES);
    return { ...hunk, above, below, openDelimiter: open.get(hunk.offset - above.length) };
  };
  return { path, action, hunks: hunks.map(withContext) };
}
