import { isBlank } from '../domain/hunks/hunk';
import { sameLine } from './mask';

/** For each search line, its index in the file. A blank line may have none. */
export type LineMatch = (number | undefined)[];

function starts(search: string[], lines: string[]): number[] {
  const found: number[] = [];
  for (let start = 0; start + search.length <= lines.length; start++) {
    if (search.every((line, index) => sameLine(line, lines[start + index] ?? ''))) found.push(start);
  }
  return found;
}

const filled = (lines: string[]) => lines.flatMap((line, index) => (isBlank(line) ? [] : [index]));

function looseMatches(search: string[], lines: string[]): LineMatch[] {
  const [searchRows, rows] = [filled(search), filled(lines)];
  const trimmed = (texts: string[], indexes: number[]) => indexes.map((index) => texts[index]?.trim() ?? '');
  return starts(trimmed(search, searchRows), trimmed(lines, rows)).map((start) => {
    let next = start;
    let position: number | undefined;
    return search.map((line) => {
      if (!isBlank(line)) return (position = rows[next++]);
      return position !== undefined && isBlank(lines[position + 1] ?? '.') ? ++position : undefined;
    });
  });
}

/** Where `search` occurs in `lines`: exactly, or else apart from indentation and blank lines. */
export function findLines(search: string[], lines: string[]): LineMatch[] {
  const bare = (texts: string[]) => texts.map((text) => text.trimEnd());
  const exact = starts(bare(search), bare(lines));
  if (exact.length === 0) return looseMatches(search, lines);
  return exact.map((start) => search.map((_, index) => start + index));
}

const wordsOf = (line: string) => new Set(line.toLowerCase().match(/[\p{L}\p{N}]+|\S/gu));

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared += word.length > 1 ? 1 : 0.5;
  return shared / (a.size + b.size || 1);
}

const COMPARED_LINES = 8;

/** The lines `[start, end)` of the file that are most like `search`, with a line of context. */
export function nearest(search: string[], lines: string[]): { start: number; end: number } {
  const wanted = search
    .filter((line) => !isBlank(line))
    .slice(0, COMPARED_LINES)
    .map(wordsOf);
  const rows = filled(lines);
  const words = rows.map((row) => wordsOf(lines[row] ?? ''));
  let best = { first: 0, score: 0 };
  for (let first = 0; first < rows.length; first++) {
    const score = wanted.reduce(
      (sum, line, index) => sum + likeness(line, words[first + index] ?? new Set()),
      0,
    );
    if (score > best.score) best = { first, score };
  }
  const last = rows[best.first + wanted.length - 1] ?? lines.length;
  return { start: Math.max(0, (rows[best.first] ?? 0) - 1), end: Math.min(lines.length, last + 2) };
}
