import type { Place } from '../../domain/place';
import { fenced } from '../../domain/text';
import { estimateTokens, type Part } from '../../models/budget';
import { relevanceOf } from './relevance';
import type { SourceFile } from './sources';

const SLICE_LINES = 30;
const SURROUNDING_LINES = 20;
/** What a heading and its fences cost, besides the path. */
const HEADING_TOKENS = 30;

export interface ExcerptRequest {
  files: SourceFile[];
  /** Shown whole, or in slices if too long. */
  needed: Place[];
  /** Shown if room is left, in this order. */
  optional: Place[];
  lines: number;
  /** Chooses among the slices of a long function. */
  about: string;
  numbered: boolean;
  /** The model has tools. */
  canBeRead?: boolean;
}

export const surroundings = (place: Place, lines = SURROUNDING_LINES): Place => ({
  path: place.path,
  start: Math.max(1, place.start - lines),
  end: place.end + lines,
});

export const wholeFile = ({ path, lines }: SourceFile): Place => ({ path, start: 1, end: lines.length });

const CHANGELOG = /(^|\/)(change(s|log)|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$/i;
const CHANGELOG_LINES = 30;

/** A changelog gains lines at its top, and the rest of it would only repeat the issue's words. */
const worthShowing = (place: Place): Place =>
  CHANGELOG.test(place.path) ? { path: place.path, start: 1, end: CHANGELOG_LINES } : place;

/** Lines chosen from some files, within a budget of lines and of tokens. */
class Selection {
  private readonly chosen = new Map<SourceFile, Set<number>>();

  constructor(
    private readonly request: ExcerptRequest,
    public lines: number,
    public tokens: number,
  ) {}

  /** Takes all of a place or none of it. */
  take({ path, start, end }: Place): boolean {
    const file = this.request.files.find((one) => one.path === path);
    if (!file) return true;
    const taken = this.chosen.get(file) ?? new Set();
    const fresh: number[] = [];
    let cost = 0;
    for (let line = start; line <= Math.min(end, file.lines.length); line++) {
      if (taken.has(line)) continue;
      if (fresh.at(-1) !== line - 1 && !taken.has(line - 1)) cost += HEADING_TOKENS + estimateTokens(path);
      fresh.push(line);
      cost += estimateTokens(this.lineOf(file, line)) + 1;
      if (fresh.length > this.lines || cost > this.tokens) return false;
    }
    for (const line of fresh) taken.add(line);
    this.chosen.set(file, taken);
    this.lines -= fresh.length;
    this.tokens -= cost;
    return true;
  }

  /** Takes the start of a place, then the slices that share the rarest words with the work, up to a share of what is left. */
  takeSlices({ path, start, end }: Place, share: number): void {
    const file = this.request.files.find((one) => one.path === path);
    if (!file) return;
    const slices: Place[] = [];
    for (let first = start; first <= end; first += SLICE_LINES)
      slices.push({ path, start: first, end: Math.min(end, first + SLICE_LINES - 1) });
    const relevance = relevanceOf(file, slices, this.request.about);
    const floor = { lines: this.lines * (1 - share), tokens: this.tokens * (1 - share) };
    this.take({ path, start, end: Math.min(end, start + 4) });
    for (const slice of slices.toSorted((a, b) => relevance(b) - relevance(a))) {
      if (this.lines <= floor.lines || this.tokens <= floor.tokens) return;
      this.take(slice);
    }
  }

  /** Each unbroken run of chosen lines, with its text. */
  runs(): (Place & { text: string })[] {
    return [...this.chosen].flatMap(([file, taken]) => {
      const places: Place[] = [];
      for (const line of [...taken].sort((a, b) => a - b)) {
        const last = places.at(-1);
        if (last?.end === line - 1) last.end = line;
        else places.push({ path: file.path, start: line, end: line });
      }
      return places.map((place) => ({ ...place, text: this.textOf(file, place) }));
    });
  }

  private textOf(file: SourceFile, { start, end }: Place): string {
    const extent =
      end - start + 1 === file.lines.length ? 'whole file' : `lines ${start}-${end} of ${file.lines.length}`;
    const body = Array.from({ length: end - start + 1 }, (_, index) => this.lineOf(file, start + index));
    return `${file.path} (${extent})\n${fenced(body.join('\n'), file.language)}`;
  }

  private lineOf(file: SourceFile, line: number): string {
    return `${this.request.numbered ? `${line}| ` : ''}${file.lines[line - 1] ?? ''}`;
  }
}

/** The code for a prompt. `shown` contains the places of the latest fitting. */
export function codePart(request: ExcerptRequest, share: number): Part & { shown: Place[] } {
  return {
    label: 'the code',
    share,
    canBeRead: request.canBeRead,
    shown: [],
    fit(tokens) {
      const selection = new Selection(request, request.lines, tokens);
      const tooLong = request.needed.map(worthShowing).filter((place) => !selection.take(place));
      tooLong.forEach((place, index) => selection.takeSlices(place, 0.85 / (tooLong.length - index)));
      for (const place of request.optional) selection.take(worthShowing(place));
      const runs = selection.runs();
      this.shown = runs.map(({ path, start, end }) => ({ path, start, end }));
      return { text: runs.map((run) => run.text).join('\n\n'), whole: tooLong.length === 0 };
    },
  };
}
