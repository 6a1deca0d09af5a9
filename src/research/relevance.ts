import { countTerms } from '../codebase/words';

const SATURATION = 1.2;
const WEIGHT_OF_LENGTH = 0.75;

export interface RankedItem<Item> {
  item: Item;
  score: number;
  /** How many different terms of the query it contains. */
  shared: number;
}

/** The items that share a term with the query, best first by BM25. */
export function bestMatches<Item>(
  items: readonly Item[],
  textOf: (item: Item) => string,
  query: Iterable<string>,
): RankedItem<Item>[] {
  const counted = items.map((item) => {
    const terms = countTerms(textOf(item));
    return { item, terms, score: 0, shared: 0 };
  });
  const usualSize = counted.reduce((sum, { terms }) => sum + terms.size, 0) / counted.length;
  for (const term of new Set(query)) {
    const holders = counted.filter(({ terms }) => terms.has(term));
    const rarity = Math.log(1 + (counted.length - holders.length + 0.5) / (holders.length + 0.5));
    for (const holder of holders) {
      const count = holder.terms.get(term) ?? 0;
      const length = 1 - WEIGHT_OF_LENGTH + (WEIGHT_OF_LENGTH * holder.terms.size) / usualSize;
      holder.score += (rarity * count) / (count + SATURATION * length);
      holder.shared++;
    }
  }
  return counted
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item, score, shared }) => ({ item, score, shared }));
}

const MAX_TERMS = 120;
/** Every report has these, so they say nothing of its subject. */
const REPORT_TERMS = countTerms(
  `bug issue problem error expected actual behavior behaviour reproduce steps please thanks wrong work fix broken
  doesn don isn cannot also just only any some all about here get use using now still after before since instead
  code function file version http https www com const let var return import require true false`,
);

/** The terms that tell what a text is about, the earliest first. */
export const subjectTerms = (text: string): string[] =>
  [...countTerms(text.slice(0, 20_000)).keys()].filter((term) => !REPORT_TERMS.has(term)).slice(0, MAX_TERMS);
