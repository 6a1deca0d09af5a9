import { changedRanges, isBlank } from '../domain/hunks/hunk';
import type { FileDraft } from './draft';
import { indentOf, indentUnit, shiftLine } from './indent';
import { fillMasks, secretsOf } from './mask';
import { quote, quoteFile, EditError } from './edit-error';
import { type LineMatch, nearest, findLines } from './find-lines';

const DIVIDER = /^\s*={5,9}\s*$/;
const MAX_DIVIDERS = 40;

interface Block {
  search: string[];
  replacement: string[];
}

/** Each way to divide a block, longest search text first: a heading's underline looks like the divider. */
function readings(lines: string[]): Block[] {
  return lines
    .flatMap((line, index) => (DIVIDER.test(line) ? [index] : []))
    .slice(0, MAX_DIVIDERS)
    .map((index) => ({ search: lines.slice(0, index), replacement: lines.slice(index + 1) }))
    .reverse();
}

export const isFoundIn = (block: string[], draft: FileDraft) =>
  readings(block).some(({ search }) => !search.every(isBlank) && findLines(search, draft.lines).length > 0);

/** The lines that the block adds, moved to the indentation that the file has around them. */
function indentAsFile(
  added: string[],
  near: number,
  block: Block,
  match: LineMatch,
  lines: string[],
): string[] {
  const pairs = block.search
    .map((line, index) => ({ line, real: lines[match[index] ?? -1] ?? '', distance: Math.abs(index - near) }))
    .filter(({ line }) => !isBlank(line))
    .map(({ line, real, distance }) => ({ from: indentOf(line), to: indentOf(real), distance }));
  if (pairs.every(({ from, to }) => from === to)) return added;
  const unit = indentUnit(lines) ?? '    ';
  const modelUnit = indentUnit(block.search) ?? indentUnit(block.replacement) ?? unit;
  return added.map((line) => {
    const gap = ({ from }: { from: string }) => Math.abs(indentOf(line).length - from.length);
    const { from, to } = pairs.reduce((a, b) => ((gap(b) - gap(a) || b.distance - a.distance) < 0 ? b : a));
    return shiftLine(line, { indent: from, unit: modelUnit }, { indent: to, unit });
  });
}

/** Applies only what differs between the block's halves, so that the lines it repeats keep their real text. */
export function applyMatch(draft: FileDraft, block: Block, match: LineMatch) {
  const { lines } = draft;
  const { search, replacement } = block;
  const rowsOf = (start: number, end?: number) => match.slice(start, end).filter((row) => row !== undefined);
  const bare = (texts: string[]) => texts.map((text) => text.trimEnd());
  const pieces: string[][] = [];
  const first = rowsOf(0)[0] ?? 0;
  let position = first;
  for (const { oldStart, oldEnd, newStart, newEnd } of changedRanges(bare(search), bare(replacement))) {
    const rows = rowsOf(oldStart, oldEnd);
    const start = rows[0] ?? (rowsOf(0, oldStart).at(-1) ?? first - 1) + 1;
    const secrets = search
      .slice(oldStart, oldEnd)
      .flatMap(
        (line, index) => secretsOf(line.trim(), lines[match[oldStart + index] ?? -1]?.trim() ?? '') ?? [],
      );
    const added = fillMasks(replacement.slice(newStart, newEnd), secrets);
    pieces.push(lines.slice(position, start), indentAsFile(added, oldStart, block, match, lines));
    position = (rows.at(-1) ?? start - 1) + 1;
  }
  const end = (rowsOf(0).at(-1) ?? 0) + 1;
  draft.splice(first, end, [...pieces.flat(), ...lines.slice(position, end)]);
}

export const firstRow = (match: LineMatch) => match.find((row) => row !== undefined) ?? 0;

export function ambiguous(draft: FileDraft, search: string[], rows: number[], remedy = ''): EditError {
  const places = rows.slice(0, 5).map((row) => row + 1);
  return new EditError(
    `The text to replace is ambiguous: it occurs ${rows.length} times in ${draft.path}.`,
    `Add the lines around it until it occurs once${remedy}. It starts at lines ${places.join(', ')}:\n${quote(search)}`,
  );
}

export function notFound({ path, lines }: FileDraft, search: string[]): EditError {
  const { start, end } = nearest(search, lines);
  return new EditError(
    `The text to replace was not found in ${path}.`,
    `You searched for:\n${quote(search)}\nThe nearest real lines, from line ${start + 1}:\n${quoteFile(lines, start, end)}`,
  );
}

/** Replaces part of one line. The part must be whole words, or `i < n` would be found in `i < next`. */
function replaceInLine(draft: FileDraft, { search, replacement }: Block): boolean {
  const part = search.join('\n').trim();
  if (search.length !== 1 || replacement.length !== 1) return false;
  const joins = (a = '', b = '') => /\w/.test(a) && /\w/.test(b);
  const places = draft.lines.flatMap((line, row) => {
    const found: { row: number; text: string }[] = [];
    for (let at = line.indexOf(part); at >= 0 && found.length < 2; at = line.indexOf(part, at + 1)) {
      const end = at + part.length;
      if (joins(line[at - 1], part[0]) || joins(part.at(-1), line[end])) continue;
      found.push({ row, text: line.slice(0, at) + replacement.join('').trim() + line.slice(end) });
    }
    return found;
  });
  const [place, another] = places;
  if (another)
    throw ambiguous(
      draft,
      search,
      places.map(({ row }) => row),
    );
  if (place) draft.splice(place.row, place.row + 1, [place.text]);
  return place !== undefined;
}

/** Applies one search-and-replace block: the lines between its outer markers. */
export function replaceText(draft: FileDraft, blockLines: string[]) {
  const { lines, path } = draft;
  const blocks = readings(blockLines);
  const shortest = blocks.at(-1);
  if (!shortest)
    throw new EditError(`A block for ${path} has no divider.`, 'Put ======= between its halves.');
  if (shortest.search.every(isBlank) && lines.every(isBlank)) {
    draft.splice(0, lines.length, shortest.replacement);
    return;
  }
  if (draft.text === undefined) {
    throw new EditError(
      `${path} does not exist.`,
      'To create it, write its path and a code block with all its text.',
    );
  }

  for (const block of blocks.filter(({ search }) => !search.every(isBlank))) {
    const [match, ...others] = findLines(block.search, lines);
    if (!match) continue;
    // If the file continues with an underline, this divider was one too, and it is a longer reading that missed.
    if (block !== blocks[0] && DIVIDER.test(lines[(match.at(-1) ?? -2) + 1] ?? '')) break;
    if (others.length === 0) {
      applyMatch(draft, block, match);
      return;
    }
    throw ambiguous(draft, block.search, [match, ...others].map(firstRow));
  }

  const likeliest = blocks[Math.floor(blocks.length / 2)] ?? shortest;
  if (likeliest.search.every(isBlank)) {
    throw new EditError(
      `A block for ${path} has nothing to search for, but the file exists.`,
      'Search for the lines next to the change.',
    );
  }
  if (!replaceInLine(draft, likeliest)) throw notFound(draft, likeliest.search);
}
