import { remembered } from '../index/tables';
import { termsOfWord } from '../words';
import { rarity } from './lexicon';
import type { Query } from './query';
import { Scores } from './scores';

const PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;
const MOST_CHARACTERS = 4000;
const MOST_CACHED = 100_000;

const termOfPart = new Map<string, string>();

/** Finds terms that stand side by side in the issue and in code: "border radius" in `getBorderRadius`. */
export class Pairs {
  private readonly worth = new Map<string, number>();

  constructor(private readonly query: Query) {
    for (const [text, worth] of [
      [query.code, 0.5],
      [query.prose, 1],
      [query.headline, 2.5],
    ] as const) {
      for (const line of text.slice(0, MOST_CHARACTERS).split('\n')) {
        for (const pair of this.pairsIn(line)) this.worth.set(pair, worth);
      }
    }
  }

  /** Scores ids below `size` by their texts, of which an id may have several. The best has 1. */
  match(texts: [id: number, text: string][], size: number): Scores {
    const holders = new Map<string, Set<number>>();
    for (const [id, text] of texts) {
      for (const pair of this.pairsIn(text)) remembered(holders, pair, () => new Set<number>()).add(id);
    }
    const compared = new Set(texts.map(([id]) => id)).size;
    const scores = new Scores(size);
    for (const [pair, ids] of holders) {
      for (const id of ids) scores.add(id, (this.worth.get(pair) ?? 0) * rarity(ids.size, compared));
    }
    return scores.scale();
  }

  /** Only those made of the terms. */
  private pairsIn(text: string): string[] {
    if (termOfPart.size > MOST_CACHED) termOfPart.clear();
    const { allTerms } = this.query;
    const pairs: string[] = [];
    let before = '';
    for (const part of text.match(PART) ?? []) {
      const term = remembered(termOfPart, part, () => termsOfWord(part)[0] ?? '');
      if (!term) continue;
      if (term !== before && allTerms.has(term) && allTerms.has(before)) pairs.push(`${before} ${term}`);
      before = term;
    }
    return pairs;
  }
}
