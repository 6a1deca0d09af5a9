import { findTest } from './find-test';
import { applyHunks, changedRanges, splitLines, type Hunk, type ChangedRange } from '../hunks/hunk';

/** `after` with these runs as `before` has them. */
function undo(before: string[], after: string[], runs: ChangedRange[]): string {
  const hunks = runs.map(({ oldStart, oldEnd, newStart, newEnd }): Hunk => ({
    id: '',
    path: '',
    offset: newStart,
    removed: after.slice(newStart, newEnd),
    added: before.slice(oldStart, oldEnd),
  }));
  return applyHunks(after.join(''), hunks);
}

/** `newText` with these tests as `oldText` has them. Its other edits, such as new tests or a fix, stay. */
export function restoreTests(oldText: string, newText: string, names: string[]): string {
  const before = splitLines(oldText);
  return names.reduce((text, name) => {
    const after = splitLines(text);
    const [was, is] = [findTest(before, name), findTest(after, name)];
    if (was.length === is.length) {
      const blocks = was.flatMap(({ start, end }, index) => {
        const now = is[index];
        return now ? { oldStart: start - 1, oldEnd: end, newStart: now.start - 1, newEnd: now.end } : [];
      });
      return undo(before, after, blocks);
    }
    const touching = changedRanges(before, after).filter(({ oldStart, oldEnd }) =>
      was.some(({ start, end }) => oldStart < end && oldEnd >= start),
    );
    return undo(before, after, touching);
  }, newText);
}

/** `newText` with every line of `oldText` that it replaced or dropped. What it only added stays. */
export function restoreRemoved(oldText: string, newText: string): string {
  const [before, after] = [splitLines(oldText), splitLines(newText)];
  const removals = changedRanges(before, after).filter(({ oldStart, oldEnd }) => oldEnd > oldStart);
  return undo(before, after, removals);
}
