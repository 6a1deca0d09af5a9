import { z } from 'zod';
import { findTest } from './find-test';
import { changedRanges, splitLines } from '../hunks/hunk';

const Line = z.object({ number: z.int(), text: z.string() });

/** A file's old and new lines, paired. Unchanged lines far from an edit are left out. */
export const SideBySide = z.object({
  path: z.string(),
  rows: z.array(z.object({ before: Line.optional(), after: Line.optional(), changed: z.boolean() })),
  /** Changed rows that there was no room for. */
  more: z.int(),
});
export type SideBySide = z.infer<typeof SideBySide>;
export type Row = SideBySide['rows'][number];

const CONTEXT_ROWS = 2;
const LONGEST_WHOLE_TEST = 30;
const MAX_ROWS = 80;
const MAX_TESTS = 20;

function pairedRows(before: string[], after: string[]): Row[] {
  const line = (lines: string[], index: number, end: number) =>
    index < end ? { number: index + 1, text: lines[index] ?? '' } : undefined;
  const rows: Row[] = [];
  let [left, right] = [0, 0];
  const pairUpTo = (leftEnd: number, rightEnd: number, changed: boolean) => {
    for (; left < leftEnd || right < rightEnd; left++, right++)
      rows.push({ before: line(before, left, leftEnd), after: line(after, right, rightEnd), changed });
    [left, right] = [leftEnd, rightEnd];
  };
  for (const { oldStart, oldEnd, newStart, newEnd } of changedRanges(before, after)) {
    pairUpTo(oldStart, newStart, false);
    pairUpTo(oldEnd, newEnd, true);
  }
  pairUpTo(before.length, after.length, false);
  return rows;
}

/** Every edit to a file, with the whole of each of these tests that is short enough. */
export function sideBySide(path: string, oldText: string, newText: string, tests: string[]): SideBySide {
  const linesOf = (text: string) => splitLines(text).map((line) => line.replace(/\r?\n$/, ''));
  const before = linesOf(oldText);
  const whole = tests
    .slice(0, MAX_TESTS)
    .flatMap((name) => findTest(before, name))
    .filter(({ start, end }) => end - start < LONGEST_WHOLE_TEST);
  const rows = pairedRows(before, linesOf(newText)).filter(
    ({ before: { number = 0 } = {} }, index, all) =>
      whole.some(({ start, end }) => start <= number && number <= end) ||
      all.slice(Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1).some(({ changed }) => changed),
  );
  const more = rows.slice(MAX_ROWS).filter(({ changed }) => changed).length;
  return { path, rows: rows.slice(0, MAX_ROWS), more };
}
