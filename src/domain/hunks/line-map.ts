import { changedRanges } from './hunk';

/** Git and the editor may differ in line endings and the byte order mark. */
export const linesIn = (text: string) => text.replace(/^\ufeff/, '').split(/\r?\n/);

/**
 * Finds a changed line of the proven file in the file as it is now. Lines count from 1. A line that has been edited,
 * or that the file does not contain yet, has no place.
 */
export function lineMap(texts: { base: string[]; proven: string[]; now: string[] }) {
  const { base, proven, now } = texts;
  const edits = changedRanges(proven, now);
  const changed = edits.length > 0 ? changedRanges(base, now) : undefined;
  return (line: number): number | undefined => {
    const index = line - 1;
    const edit = edits.findLast(({ oldStart }) => oldStart <= index);
    if (index >= proven.length || (edit && index < edit.oldEnd)) return undefined;
    const moved = edit ? index - edit.oldEnd + edit.newEnd : index;
    // A line that the base has too only looks like the change's.
    const isNew = changed?.some(({ newStart, newEnd }) => newStart <= moved && moved < newEnd) ?? true;
    return isNew ? moved + 1 : undefined;
  };
}
