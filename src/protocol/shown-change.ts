import { z } from 'zod';
import { FileChange, Hunk, splitLines } from '../domain/hunks/hunk';

const CONTEXT_LINES = 2;

/** A hunk with the unchanged lines around it. */
export const ShownHunk = Hunk.extend({ above: z.array(z.string()), below: z.array(z.string()) });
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
  const withContext = (hunk: Hunk, index: number) => ({
    ...hunk,
    above: lines.slice(endOf(hunks[index - 1]), hunk.offset).slice(-CONTEXT_LINES),
    below: lines.slice(endOf(hunk), hunks[index + 1]?.offset).slice(0, CONTEXT_LINES),
  });
  return { path, action, hunks: hunks.map(withContext) };
}
