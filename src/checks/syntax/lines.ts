import { splitLines } from '../../domain/hunks/hunk';
import { withoutWhitespace } from './nodes';
import type { ChangedLines, ChangedText, TextEdit } from './types';

const NO_CODE = /^\s*(#(?!\[)|\/\/|\/\*|\*(\s|\/|$)|[\s{}()[\];,]*$)/;

export const codeLines = (lines: string[]) => lines.filter((line) => !NO_CODE.test(line));

/** Which lines of a file a change has written. One that it only moved or indented is not new. */
export class Lines {
  private readonly all: string[];
  private readonly offsets = [0];
  private readonly hunkAt = new Map<number, { removed: string }>();
  /** How many of the lines up to each are new. */
  private readonly counts = [0];

  constructor({ text, hunks }: ChangedText) {
    this.all = splitLines(text);
    const gone = new Map<string, number>();
    for (const line of hunks.flatMap(({ removed }) => removed.map(withoutWhitespace)))
      gone.set(line, (gone.get(line) ?? 0) + 1);
    for (const hunk of hunks) {
      const shared = { removed: withoutWhitespace(hunk.removed.join('')) };
      for (const [at, line] of this.addedBy(hunk).map(withoutWhitespace).entries()) {
        if (gone.get(line)) gone.set(line, (gone.get(line) ?? 0) - 1);
        else this.hunkAt.set(hunk.first + at, shared);
      }
    }
    for (const [at, line] of this.all.entries()) {
      this.offsets.push((this.offsets[at] ?? 0) + line.length);
      this.counts.push((this.counts[at] ?? 0) + Number(this.hunkAt.has(at + 1)));
    }
  }

  addedBy = ({ first, added }: ChangedLines) => this.all.slice(first - 1, first - 1 + added);

  text = (line: number) => this.all[line - 1] ?? '';

  /** The nearest line above that is not empty, or else the first. */
  codeBefore(line: number): number {
    let above = Math.max(1, line - 1);
    while (above > 1 && !this.text(above).trim()) above--;
    return above;
  }

  offsetOf = (line: number) => this.offsets[Math.min(line - 1, this.all.length)] ?? 0;

  isNew = (line: number) => this.hunkAt.has(line);

  anyNew = (first: number, last: number) =>
    (this.counts[Math.min(last, this.all.length)] ?? 0) > (this.counts[first - 1] ?? 0);

  /** Whether this code was in the lines that `line` replaced. */
  wasThere = (line: number, code: string) =>
    this.hunkAt.get(line)?.removed.includes(withoutWhitespace(code)) ?? false;

  revert({ first, added, removed }: ChangedLines): TextEdit {
    return { start: this.offsetOf(first), end: this.offsetOf(first + added), text: removed.join('') };
  }
}
