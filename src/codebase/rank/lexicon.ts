import type { Postings } from '../reader';
import type { Corpus } from './corpus';
import type { Terms } from './query';
import { Scores } from './scores';

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

export const rarity = (holders: number, all: number) =>
  Math.log(1 + (Math.max(0, all - holders) + 0.5) / (holders + 0.5));

/** BM25's credit for `count` uses of a term in a text that is `relativeLength` times the usual size. */
export const credit = (count: number, relativeLength: number) =>
  (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));

/** How much a term counts for being repeated in the issue. */
export const emphasis = (count: number) => 1 + Math.log(count);

/** The index's words, each read once for one search. */
export class Lexicon {
  private readonly entries = new Map<string, { files: Postings; chunks: Postings; rarity: number }>();

  constructor(private readonly corpus: Corpus) {}

  entry(term: string) {
    let entry = this.entries.get(term);
    if (!entry) {
      const { files, chunks } = this.corpus.reader.postings(term);
      entry = { files, chunks, rarity: rarity(files.ids.length, this.corpus.reader.files.length) };
      this.entries.set(term, entry);
    }
    return entry;
  }

  /** BM25 of every file or every chunk. */
  match(terms: Terms, level: 'files' | 'chunks'): Scores {
    const lengths = this.corpus.relativeLengths[level];
    const scores = new Scores(lengths.length);
    for (const [term, repeats] of terms) {
      const entry = this.entry(term);
      const { ids, counts } = entry[level];
      const weight = entry.rarity * emphasis(repeats);
      for (let index = 0; index < ids.length; index++) {
        const id = ids[index] ?? 0;
        scores.add(id, weight * credit(counts[index] ?? 0, lengths[id] ?? 0));
      }
    }
    return scores;
  }
}
