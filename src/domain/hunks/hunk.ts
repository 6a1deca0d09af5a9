import { diffArrays } from 'diff';
import { z } from 'zod';

/** One run of changed lines. Each line keeps its ending, so hunks rebuild a file byte for byte. */
export const Hunk = z.object({
  /** The same change at the same place of the same file always has the same id. */
  id: z.string(),
  path: z.string(),
  /** How many lines of the old file come before it. */
  offset: z.int().min(0),
  removed: z.array(z.string()),
  added: z.array(z.string()),
});
export type Hunk = z.infer<typeof Hunk>;

/** A file's difference between two trees. A created or deleted file has exactly one hunk. */
export const FileChange = z.object({
  path: z.string(),
  action: z.enum(['change', 'create', 'delete']),
  before: z.string(),
  after: z.string(),
  hunks: z.array(Hunk),
  /** Absent for a file that git stores as UTF-8. */
  encoding: z.string().optional(),
  /** Set for a created or deleted file that is. Any other keeps the mode that it has. */
  executable: z.boolean().optional(),
});
export type FileChange = z.infer<typeof FileChange>;

/** The lines of a text, each with its ending. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export const isBlank = (line: string) => line.trim() === '';

/** Old lines `[oldStart, oldEnd)` became new lines `[newStart, newEnd)`. */
export interface ChangedRange {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

// A diff costs the square of its length. Past this, all between the first and last change is one run.
const LONGEST_DIFF = 3000;

/** The fewest changed lines that turn one list into the other, in order. */
export function changedRanges(before: string[], after: string[]): ChangedRange[] {
  const parts = diffArrays(before, after, { maxEditLength: LONGEST_DIFF });
  if (!parts) return [enclosingRange(before, after)];
  const runs: ChangedRange[] = [];
  let oldEnd = 0;
  let newEnd = 0;
  for (const { added, removed, count } of parts) {
    const run = { oldStart: oldEnd, newStart: newEnd };
    if (!added) oldEnd += count;
    if (!removed) newEnd += count;
    if (!added && !removed) continue;
    const last = runs.at(-1);
    if (last?.oldEnd === run.oldStart) Object.assign(last, { oldEnd, newEnd });
    else runs.push({ ...run, oldEnd, newEnd });
  }
  return runs;
}

/** All from the first difference to the last. */
export function enclosingRange(before: string[], after: string[]): ChangedRange {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { oldStart: head, oldEnd: before.length - tail, newStart: head, newEnd: after.length - tail };
}

// FNV-1a, twice over with different seeds: the panel shares this file, so node:crypto is out of reach.
function fingerprint(text: string): string {
  const hash = (seed: number) => {
    let value = seed;
    for (let index = 0; index < text.length; index++) {
      value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
    }
    return (value >>> 0).toString(16).padStart(8, '0');
  };
  return hash(0x811c9dc5) + hash(0x9e3779b9);
}

function makeHunk(path: string, offset: number, removed: string[], added: string[]): Hunk {
  return {
    id: `${path}:${offset}:${fingerprint(JSON.stringify([removed, added]))}`,
    path,
    offset,
    removed,
    added,
  };
}

/** Changes with only blank lines between them belong together, and form one hunk. */
export function hunksBetween(path: string, before: string, after: string): Hunk[] {
  const oldLines = splitLines(before);
  const newLines = splitLines(after);
  const runs: ChangedRange[] = [];
  for (const run of changedRanges(oldLines, newLines)) {
    const last = runs.at(-1);
    if (last && oldLines.slice(last.oldEnd, run.oldStart).every(isBlank)) {
      Object.assign(last, { oldEnd: run.oldEnd, newEnd: run.newEnd });
    } else runs.push(run);
  }
  return runs.map(({ oldStart, oldEnd, newStart, newEnd }) =>
    makeHunk(path, oldStart, oldLines.slice(oldStart, oldEnd), newLines.slice(newStart, newEnd)),
  );
}

/** `undefined` stands for a file that is absent on that side. */
export function changeBetween(
  path: string,
  before: string | undefined,
  after: string | undefined,
): FileChange {
  if (before !== undefined && after !== undefined) {
    return { path, action: 'change', before, after, hunks: hunksBetween(path, before, after) };
  }
  const texts = { before: before ?? '', after: after ?? '' };
  const hunk = makeHunk(path, 0, splitLines(texts.before), splitLines(texts.after));
  return { path, action: before === undefined ? 'create' : 'delete', ...texts, hunks: [hunk] };
}

/** `hunks` is any subset of those that lead from `before`, in any order. */
export function applyHunks(before: string, hunks: readonly Hunk[]): string {
  const lines = splitLines(before);
  let text = '';
  let position = 0;
  for (const hunk of hunks.toSorted((a, b) => a.offset - b.offset)) {
    text += lines.slice(position, hunk.offset).join('') + hunk.added.join('');
    position = hunk.offset + hunk.removed.length;
  }
  return text + lines.slice(position).join('');
}
