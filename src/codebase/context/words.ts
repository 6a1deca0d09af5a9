import { remembered } from '../index/tables';
import { addTerms } from '../index/terms';
import { hashTerm } from '../index/word-table';
import type { SearchInput } from '../rank/findings';
import { credit, emphasis, rarity } from '../rank/lexicon';
import type { Terms } from '../rank/query';
import { Scores } from '../rank/scores';
import { termsOfName } from '../rank/signals/names';
import type { IndexReader } from '../reader';
import type { Passage } from './passages';

const USUAL_TERMS = 80;

/** For each of the issue's terms, the passages that hold it and their credit for it. */
type Holders = Map<string, [passage: number, credit: number][]>;

/** The index has the counts for a passage that is one of its chunks, so only the others are read. */
function holdersInText(reader: IndexReader, wanted: Terms, passages: Passage[]): Holders {
  // Hashes are signed, as `addTerms` gives them.
  const counts = new Map([...wanted.keys()].map((term) => [hashTerm(term) | 0, new Map<number, number>()]));
  const add = (hash: number, passage: number, count: number) => {
    const found = counts.get(hash);
    found?.set(passage, (found.get(passage) ?? 0) + count);
  };
  const passageOfChunk = new Map<number, number>();
  let file: number | undefined;
  const lengths = passages.map(({ start, end, chunk, text }, index) => {
    if (!('id' in chunk) || start > chunk.start || end < chunk.end) return addTerms({ add }, index, text);
    passageOfChunk.set(chunk.id, index);
    file = chunk.file;
    return chunk.length;
  });

  const holders: Holders = new Map();
  for (const term of wanted.keys()) {
    const found = [...(counts.get(hashTerm(term) | 0) ?? [])];
    if (file !== undefined) {
      reader.visitPostings(file, term, (chunk, count) => {
        const passage = passageOfChunk.get(chunk);
        if (passage !== undefined) found.push([passage, count]);
      });
    }
    holders.set(
      term,
      found.map(([index, count]) => [index, credit(count, (lengths[index] ?? 0) / USUAL_TERMS)]),
    );
  }
  return holders;
}

function holdersInName(wanted: Terms, passages: Passage[]): Holders {
  const holders: Holders = new Map();
  passages.forEach(({ chunk }, index) => {
    const terms = termsOfName(chunk.name);
    for (const term of terms) {
      if (wanted.has(term)) remembered(holders, term, () => []).push([index, 1 / Math.sqrt(terms.length)]);
    }
  });
  return holders;
}

/** How well each part of the issue matches each passage of one file. The best passage has 1. */
export function matchPassages({ corpus, lexicon, query }: SearchInput, passages: Passage[]) {
  const inText = holdersInText(corpus.reader, query.allTerms, passages);
  const inName = holdersInName(query.allTerms, passages);
  const match = (terms: Terms, table: Holders) => {
    const scores = new Scores(passages.length);
    for (const [term, repeats] of terms) {
      const holders = table.get(term) ?? [];
      // A word that is all over this file tells nothing here, however rare it is elsewhere.
      const weight =
        emphasis(repeats) * Math.sqrt(lexicon.entry(term).rarity) * rarity(holders.length, passages.length);
      for (const [index, value] of holders) scores.add(index, weight * value);
    }
    return scores.scale();
  };
  const parts = {
    title: match(query.terms.title, inText),
    prose: match(query.terms.prose, inText),
    code: match(query.terms.code, inText),
    titleInName: match(query.terms.title, inName),
  };
  const whole = new Scores(passages.length);
  for (const part of Object.values(parts)) whole.addAll(part);
  return { ...parts, issueInName: match(query.allTerms, inName), whole: whole.scale() };
}
