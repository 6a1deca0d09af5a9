import { changedRanges, type FileChange, type Hunk, isBlank, splitLines } from './hunk';

/** Where a hunk is in a document now. Lines are the editor's: from 0, without endings, `end` excluded. */
export interface Placement {
  hunk: Hunk;
  /** `open`: the range contains the old lines. `applied`: the new ones. `conflict`: neither for certain. */
  state: 'open' | 'applied' | 'conflict';
  start: number;
  end: number;
  /** The hunk's two sides, as lines of the document. */
  removed: string[];
  added: string[];
}

type Sides = Pick<Placement, 'hunk' | 'removed' | 'added'> & { above: string[] };
type Span = Pick<Placement, 'start' | 'end'>;

/** As in the editor, a text that ends in a line break has an empty last line. */
export const documentLines = (text: string) => text.replace(/^\ufeff/, '').split(/\r\n|\r|\n/);

const sameLines = (a: string[], b: string[]) =>
  a.length === b.length && a.every((line, row) => line === b[row]);

/** The old file, cut into its hunks and the lines above each and below the last. */
function cut({ before, hunks }: FileChange): { sides: Sides[]; below: string[] } {
  const lines = splitLines(before);
  const ended = (part: string[]) => documentLines(part.join('')).slice(0, -1);
  let below: string[] | undefined;
  let position = 0;
  const sides = hunks.map((hunk) => {
    const above = ended(lines.slice(position, hunk.offset));
    position = hunk.offset + hunk.removed.length;
    const hasLastLine = [hunk.removed, hunk.added].some((side) => side.at(-1)?.endsWith('\n') === false);
    if (hasLastLine) below = [];
    const read = hasLastLine ? (side: string[]) => documentLines(side.join('')) : ended;
    return { hunk, above, removed: read(hunk.removed), added: read(hunk.added) };
  });
  return { sides, below: below ?? documentLines(lines.slice(position).join('')) };
}

/** For each expected line, its row in the document, or -1 if the user changed it. */
function align(expected: string[], lines: string[]): number[] {
  const rows: number[] = [];
  let row = 0;
  for (const { oldStart, oldEnd, newEnd } of changedRanges(expected, lines)) {
    while (rows.length < oldStart) rows.push(row++);
    while (rows.length < oldEnd) rows.push(-1);
    row = newEnd;
  }
  while (rows.length < expected.length) rows.push(row++);
  return rows;
}

const NEARBY = 3;

/** Where expected lines are unchanged. For no lines, it is all that is now between their neighbours. */
function follow({ start, end }: Span, rows: number[], expected: string[], length: number): Span | undefined {
  // The edges of the document count as lines that never change.
  const rowOf = (index: number) => (index < 0 ? -1 : index >= rows.length ? length : (rows[index] ?? -1));
  const stays = (index: number) => rows[index] !== -1;
  const anchors = (index: number) => stays(index) && /[\p{L}\p{N}]/u.test(expected[index] ?? 'edge');
  const nearby = (from: number, step: number) =>
    Array.from({ length: NEARBY }, (_, distance) => from + distance * step).some(anchors);

  if (start < end) {
    const first = rowOf(start);
    if (first < 0 || rows.slice(start, end).some((row, index) => row !== first + index)) return undefined;
    // With nothing familiar around them, the same lines are a coincidence.
    const familiar = stays(start - 1) || stays(end) || nearby(start - 1, -1) || nearby(end, 1);
    return familiar ? { start: first, end: first + end - start } : undefined;
  }
  const [top, bottom] = [rowOf(start - 1) + 1, rowOf(start)];
  if (stays(start - 1) && stays(start)) return { start: top, end: bottom };
  if (stays(start - 1) && stays(start + 1) && rowOf(start + 1) === top + 1) return { start: top, end: top };
  if (stays(start) && stays(start - 2) && rowOf(start - 2) === bottom - 2)
    return { start: bottom, end: bottom };
  return undefined;
}

/** The lines between the nearest that stayed: where to show a conflict. */
function around({ start, end }: Span, rows: number[], length: number): Span {
  return {
    start: (rows.slice(0, start).findLast((row) => row >= 0) ?? -1) + 1,
    end: rows.slice(end).find((row) => row >= 0) ?? length,
  };
}

function placeInText(change: FileChange, lines: string[], accepted: ReadonlySet<string>): Placement[] {
  const { sides, below } = cut(change);
  const expect = (applied: boolean[]) => [
    ...sides.flatMap(({ above, added, removed }, index) => above.concat(applied[index] ? added : removed)),
    ...below,
  ];
  const distance = (applied: boolean[]) =>
    changedRanges(expect(applied), lines).reduce(
      (sum, run) => sum + run.oldEnd - run.oldStart + run.newEnd - run.newStart,
      0,
    );

  // Which hunks are in the document? Those that leave the least for the user to have typed.
  let applied = sides.map(({ hunk }) => accepted.has(hunk.id));
  let least = distance(applied);
  const consider = (other: boolean[]) => {
    const cost = least > 0 ? distance(other) : least;
    if (cost < least) [applied, least] = [other, cost];
  };
  const present = new Set(lines);
  const couldBe = (index: number, isApplied: boolean) =>
    sides[index]?.[isApplied ? 'added' : 'removed'].every((line) => present.has(line)) ?? false;
  for (const all of [false, true]) consider(applied.map((now, index) => (couldBe(index, all) ? all : now)));
  for (const index of sides.keys()) {
    if (couldBe(index, !applied[index])) consider(applied.with(index, !applied[index]));
  }

  // Among repeated lines a diff is a guess. One from the top and one from the bottom guess opposite ways.
  const expected = expect(applied);
  const fromTop = align(expected, lines);
  const fromBottom = align(expected.toReversed(), lines.toReversed())
    .map((row) => (row < 0 ? row : lines.length - 1 - row))
    .reverse();

  let position = 0;
  return sides.map(({ hunk, above, removed, added }, index): Placement => {
    const side = applied[index] ? added : removed;
    const span = { start: position + above.length, end: position + above.length + side.length };
    position = span.end;
    const placed = (state: Placement['state'], at: Span) => ({ hunk, removed, added, state, ...at });
    const conflict = () => placed('conflict', around(span, fromTop, lines.length));

    const [one, other] = [fromTop, fromBottom].map((rows) => follow(span, rows, expected, lines.length));
    if (!one || !other) return conflict();
    const disputed = lines.slice(Math.min(one.end, other.end), Math.max(one.end, other.end));
    if (!disputed.every(isBlank) || (disputed.length > 0 && !side.every(isBlank))) return conflict();
    if (side.length > 0 || one.start === one.end) return placed(applied[index] ? 'applied' : 'open', one);

    // The user typed just where lines are to be added. That is a conflict if it may be their version of them.
    const typed = lines.slice(one.start, one.end).filter((line) => !isBlank(line));
    const theirVersion =
      applied[index] || accepted.has(hunk.id) || typed.some((line) => added.includes(line));
    return theirVersion && typed.length > 0
      ? conflict()
      : placed(applied[index] ? 'applied' : 'open', { start: one.end, end: one.end });
  });
}

/**
 * Finds each hunk of a change in a document from the texts alone, so nothing is lost on a reload. `text` is absent if
 * the file is. `accepted` contains hunk ids, and decides what the text leaves open.
 */
export function placeHunks(
  change: FileChange,
  text: string | undefined,
  accepted: ReadonlySet<string>,
): Placement[] {
  const lines = text === undefined ? [] : documentLines(text);
  if (change.action === 'change' && text !== undefined) return placeInText(change, lines, accepted);

  const removed = change.action === 'create' ? [] : documentLines(change.before);
  const added = change.action === 'delete' ? [] : documentLines(change.after);
  const state = sameLines(lines, removed) ? 'open' : sameLines(lines, added) ? 'applied' : 'conflict';
  return change.hunks.map((hunk) => ({
    hunk,
    state,
    start: 0,
    end: lines.length,
    removed: hunk.removed.flatMap((line) => documentLines(line).slice(0, 1)),
    added: hunk.added.flatMap((line) => documentLines(line).slice(0, 1)),
  }));
}

/** The edit that puts `replacement` in place of whole lines. Positions are `[line, character]`. */
export function lineEdit(lines: string[], { start, end }: Span, replacement: string[]) {
  const endOf = (row: number) => [row, lines[row]?.length ?? 0] as const;
  const last = endOf(lines.length - 1);
  if (end < lines.length) {
    return {
      from: [start, 0] as const,
      to: [end, 0] as const,
      text: replacement.map((line) => `${line}\n`).join(''),
    };
  }
  // The last line has no ending to replace, so the one before it is taken instead.
  if (start === 0) return { from: [0, 0] as const, to: last, text: replacement.join('\n') };
  return { from: endOf(start - 1), to: last, text: replacement.map((line) => `\n${line}`).join('') };
}

/** The editor saves one kind of line ending throughout. This gives each line back the one it had in `before`. */
export function restoreEndings(before: string, saved: string): string {
  const [old, lines] = [splitLines(before), splitLines(saved)];
  const bare = (line: string) => line.replace(/\r?\n$/, '');
  const endings: (string | undefined)[] = [];
  let row = 0;
  const endingAt = (index: number) => /\r?\n$/.exec(old[index] ?? '')?.[0];
  for (const { oldStart, oldEnd, newStart, newEnd } of changedRanges(old.map(bare), lines.map(bare))) {
    while (endings.length < newStart) endings.push(endingAt(row++));
    while (endings.length < newEnd)
      endings.push(endingAt(Math.min(oldStart + endings.length - newStart, oldEnd - 1)));
    row = oldEnd;
  }
  while (endings.length < lines.length) endings.push(endingAt(row++));
  return lines.map((line, index) => line.replace(/\r?\n$/, (ending) => endings[index] ?? ending)).join('');
}
