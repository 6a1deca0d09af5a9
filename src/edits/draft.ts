import { changedRanges, enclosingRange, isBlank, splitLines } from '../domain/hunks/hunk';
import type { Place } from '../domain/place';
import { refuseDamage } from './damage';
import { EditError, USE_SEARCH } from './edit-error';
import { withRecipeTabs } from './makefile';
import { unmask } from './mask';

const BOM = '\ufeff';

interface Line {
  text: string;
  ending: string;
  /** The model saw this line, or wrote it. */
  shown: boolean;
}

/** A file while it is edited. Edits see bare lines; endings, the mark and untouched lines are kept here. */
export class FileDraft {
  private rows: Line[];
  private exists: boolean;
  private readonly mark: string;
  private endsOpen: boolean;

  /** `original` is absent for a file that does not exist yet, and `shown` if the model saw all of it. */
  constructor(
    readonly path: string,
    readonly original: string | undefined,
    shown?: readonly Place[],
  ) {
    this.exists = original !== undefined;
    this.mark = original?.startsWith(BOM) ? BOM : '';
    const body = original?.slice(this.mark.length) ?? '';
    this.endsOpen = body !== '' && !body.endsWith('\n');
    const places = shown?.filter((place) => place.path === path);
    let ending = '\n';
    this.rows = splitLines(body).map((line, index) => {
      const text = line.endsWith('\n') ? line.slice(0, line.endsWith('\r\n') ? -2 : -1) : line;
      ending = line.slice(text.length) || ending;
      return {
        text,
        ending,
        shown: places?.some(({ start, end }) => start <= index + 1 && index < end) ?? true,
      };
    });
  }

  get lines(): string[] {
    return this.rows.map(({ text }) => text);
  }

  /** Absent for a file that does not exist, or no longer does. */
  get text(): string | undefined {
    if (!this.exists) return undefined;
    const last = this.endsOpen ? this.rows.length - 1 : -1;
    return (
      this.mark + this.rows.map(({ text, ending }, index) => (index === last ? text : text + ending)).join('')
    );
  }

  get changed(): boolean {
    return this.text !== this.original;
  }

  delete() {
    this.exists = false;
    this.rows = [];
  }

  /** Puts `lines` in place of lines `[start, end)`. A line that differs only in trailing space stays as it is. */
  splice(start: number, end: number, lines: string[]) {
    this.put(start, end, lines, (line) => line.trimEnd());
  }

  /** The text with plain line endings and no byte order mark. */
  get plain(): string {
    return this.lines.join('\n') + (this.endsOpen || this.rows.length === 0 ? '' : '\n');
  }

  /** Takes `text` exactly. Lines end as the file's do, or in an empty file as those of `text`. */
  become(text: string) {
    const lines = text.split(/\r?\n/);
    if (lines.at(-1) === '') lines.pop();
    const { oldStart, oldEnd, newStart, newEnd } = enclosingRange(this.lines, lines);
    this.put(oldStart, oldEnd, lines.slice(newStart, newEnd), (line) => line, /\r?\n/.exec(text)?.[0]);
    this.endsOpen = text !== '' && !text.endsWith('\n');
  }

  private put(
    start: number,
    end: number,
    given: string[],
    compared: (line: string) => string,
    ending = '\n',
  ) {
    const old = this.rows.slice(start, end);
    const oldLines = old.map(({ text }) => text);
    const lines = withRecipeTabs(this, start, given);
    const runs = changedRanges(oldLines.map(compared), lines.map(compared));
    refuseDamage(this.path, oldLines, lines, runs);

    const pieces = [this.rows.slice(0, start)];
    let position = 0;
    for (const { oldStart, oldEnd, newStart, newEnd } of runs) {
      const added = lines.slice(newStart, newEnd).map((text, index) => {
        const neighbour = this.rows[Math.max(0, start + Math.min(oldStart + index, oldEnd - 1))];
        return { text, ending: neighbour?.ending ?? ending, shown: true };
      });
      pieces.push(old.slice(position, oldStart), added);
      position = oldEnd;
    }
    this.rows = ([] as Line[]).concat(...pieces, this.rows.slice(start + position));
    this.exists = true;
  }

  /** As `splice`, for text that the model rewrote in full: it cannot have meant to drop what it never saw. */
  rewrite(start: number, end: number, written: string[], subject: string) {
    const old = this.rows.slice(start, end);
    const lines = unmask(written, this.lines.slice(start, end));
    const removed = changedRanges(
      old.map(({ text }) => text.trim()),
      lines.map((line) => line.trim()),
    ).flatMap(({ oldStart, oldEnd }) => old.slice(oldStart, oldEnd));
    if (removed.some(({ shown, text }) => !shown && !isBlank(text))) {
      throw new EditError(
        `The rewrite of ${subject} would lose lines that the model was not shown.`,
        USE_SEARCH,
      );
    }
    this.splice(start, end, lines);
  }

  wasShown(index: number): boolean {
    return this.rows[index]?.shown ?? false;
  }
}
