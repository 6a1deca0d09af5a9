import type { Place } from '../../domain/place';

/** A passage that could go into the context. */
export interface Offer extends Place {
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
 * Fills `budget` lines: first with what is `required`, cut to fit, then with the best offer, then by chance
 * for each line, and last with the lines around what was taken. Neighbours are joined; the best comes first.
 */
export function pack(required: Offer[], offers: Offer[], budget: number): Place[] {
  const context = new Context(budget);
  required.forEach((offer, index) =>
    context.takeStart(offer, Math.max(1, Math.floor(context.left / (required.length - index)))),
  );

  const likely = offers.filter(({ chance }) => chance >= LEAST_CHANCE).sort((a, b) => b.chance - a.chance);
  for (const offer of likely.slice(0, SURROUNDED_FIRST)) {
    context.takeStart(offer, context.left);
    if (context.left >= 10 * SURROUNDING_LINES) context.take(surroundings(offer));
  }
  const perLine = ({ chance, start, end }: Offer) => chance / (end - start + 1);
  for (const offer of likely.toSorted((a, b) => perLine(b) - perLine(a))) context.take(offer);
  for (const offer of [...required, ...likely].filter((taken) => context.holds(taken)))
    context.take(surroundings(offer));
  return context.places([...required, ...likely]);
}

const surroundings = (offer: Offer): Offer => ({
  ...offer,
  start: Math.max(1, offer.start - SURROUNDING_LINES),
  end: Math.min(offer.fileLines, offer.end + SURROUNDING_LINES),
});

const linesIn = ({ start, end }: Place) =>
  Array.from({ length: end - start + 1 }, (_, offset) => start + offset);

class Context {
  private readonly taken = new Map<string, Set<number>>();

  constructor(public left: number) {}

  holds = ({ path, start }: Place) => this.taken.get(path)?.has(start) ?? false;

  /** All of it or nothing. */
  take(offer: Offer): boolean {
    const taken = this.taken.get(offer.path) ?? new Set();
    const wanted = new Set([offer.head ?? offer.start, ...linesIn(offer)].filter((line) => !taken.has(line)));
    if (wanted.size > this.left) return false;
    for (const line of wanted) taken.add(line);
    this.taken.set(offer.path, taken);
    this.left -= wanted.size;
    return true;
  }

  /** All of it if it has at most `most` lines, else its start. */
  takeStart(offer: Offer, most: number): void {
    if (most < 1 || (offer.end - offer.start + 1 < most && this.take(offer))) return;
    this.take({ ...offer, head: undefined, end: Math.min(offer.end, offer.start + most - 1) });
  }

  /** Runs of taken lines, in the order of the first of `order` that each holds. */
  places(order: Offer[]): Place[] {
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
        (offer) => offer.path === path && offer.start >= start && offer.start <= end,
      );
      return found < 0 ? order.length : found;
    };
    return runs
      .map((run) => ({ run, rank: rank(run) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ run }) => run);
  }
}
