import type { Place } from '../../domain/place';

/** A passage that could go into the context. */
export interface ScoredPassage extends Place {
  /** The chance that the fix touches it. */
  chance: number;
  /** The line that says what a slice is a part of. */
  head: number | undefined;
  fileLines: number;
}

const SURROUNDING_LINES = 10;
const SURROUNDED_FIRST = 1;
const LEAST_CHANCE = 0.0005;

/**
 * Fills `budget` lines: first with what is `required`, cut to fit, then with the best passage, then by chance
 * for each line, and last with the lines around what was taken. Neighbours are joined; the best comes first.
 */
export function pack(required: ScoredPassage[], scored: ScoredPassage[], budget: number): Place[] {
  const context = new Context(budget);
  required.forEach((passage, index) =>
    context.takeStart(passage, Math.max(1, Math.floor(context.left / (required.length - index)))),
  );

  const likely = scored.filter(({ chance }) => chance >= LEAST_CHANCE).sort((a, b) => b.chance - a.chance);
  for (const passage of likely.slice(0, SURROUNDED_FIRST)) {
    context.takeStart(passage, context.left);
    if (context.left >= 10 * SURROUNDING_LINES) context.take(surroundings(passage));
  }
  const perLine = ({ chance, start, end }: ScoredPassage) => chance / (end - start + 1);
  for (const passage of likely.toSorted((a, b) => perLine(b) - perLine(a))) context.take(passage);
  for (const passage of [...required, ...likely].filter((taken) => context.holds(taken)))
    context.take(surroundings(passage));
  return context.places([...required, ...likely]);
}

const surroundings = (passage: ScoredPassage): ScoredPassage => ({
  ...passage,
  start: Math.max(1, passage.start - SURROUNDING_LINES),
  end: Math.min(passage.fileLines, passage.end + SURROUNDING_LINES),
});

const linesIn = ({ start, end }: Place) =>
  Array.from({ length: end - start + 1 }, (_, offset) => start + offset);

class Context {
  private readonly taken = new Map<string, Set<number>>();

  constructor(public left: number) {}

  holds = ({ path, start }: Place) => this.taken.get(path)?.has(start) ?? false;

  /** All of it or nothing. */
  take(passage: ScoredPassage): boolean {
    const taken = this.taken.get(passage.path) ?? new Set();
    const wanted = new Set(
      [passage.head ?? passage.start, ...linesIn(passage)].filter((line) => !taken.has(line)),
    );
    if (wanted.size > this.left) return false;
    for (const line of wanted) taken.add(line);
    this.taken.set(passage.path, taken);
    this.left -= wanted.size;
    return true;
  }

  /** All of it if it has at most `most` lines, else its start. */
  takeStart(passage: ScoredPassage, most: number): void {
    if (most < 1 || (passage.end - passage.start + 1 < most && this.take(passage))) return;
    this.take({ ...passage, head: undefined, end: Math.min(passage.end, passage.start + most - 1) });
  }

  /** Runs of taken lines, in the order of the first of `order` that each holds. */
  places(order: ScoredPassage[]): Place[] {
    const runs: Place[] = [];
    for (const [path, taken] of this.taken) {
      for (const start of [...taken].filter((line) => !taken.has(line - 1))) {
        let end = start;
        while (taken.has(end + 1)) end++;
        runs.push({ path, start, end });
      }
    }
    const rank = ({ path, start, end }: Place) => {
      const found = order.findIndex(
        (passage) => passage.path === path && passage.start >= start && passage.start <= end,
      );
      return found < 0 ? order.length : found;
    };
    return runs
      .map((run) => ({ run, rank: rank(run) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ run }) => run);
  }
}
