import type { Inquiry } from '../rank/findings';
import { credit, emphasis, rarity } from '../rank/lexicon';
import type { Terms } from '../rank/query';
import { Scores, sum } from '../rank/scores';
import { termsOfName } from '../rank/signals/names';
import { countTerms } from '../words';
import type { Passage } from './passages';

const USUAL_TERMS = 80;
const MOST_CACHED = 8000;

// The same few large files come up for issue after issue.
const creditsOfText = new Map<string, Terms>();

function creditsOf(text: string): Terms {
  let credits = creditsOfText.get(text);
  if (credits) return credits;
  if (creditsOfText.size > MOST_CACHED) creditsOfText.clear();
  creditsOfText.set(text, (credits = countTerms(text)));
  const length = sum([...credits.values()]) / USUAL_TERMS;
  for (const [term, count] of credits) credits.set(term, credit(count, length));
  return credits;
}

function creditsOfName(name: string): Terms {
  const terms = termsOfName(name);
  return new Map(terms.map((term) => [term, 1 / Math.sqrt(terms.length)]));
}

/** For each of the issue's terms, the passages that hold it and their credit for it. */
function holdersOf(wanted: Terms, passages: Terms[]): Map<string, [number, number][]> {
  const holders = new Map([...wanted.keys()].map((term) => [term, [] as [number, number][]]));
  passages.forEach((credits, index) => {
    for (const term of (credits.size < wanted.size ? credits : wanted).keys()) {
      const value = credits.get(term);
      if (value) holders.get(term)?.push([index, value]);
    }
  });
  return holders;
}

/** How well each part of the issue matches each passage of one file. The best passage has 1. */
export function matchPassages({ lexicon, query }: Inquiry, passages: Passage[]) {
  const inText = holdersOf(
    query.allTerms,
    passages.map(({ text }) => creditsOf(text)),
  );
  const inName = holdersOf(
    query.allTerms,
    passages.map(({ chunk }) => creditsOfName(chunk.name)),
  );
  const match = (terms: Terms, table: typeof inText) => {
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
  for (const part of Object.values(parts)) part.values.forEach((value, index) => whole.add(index, value));
  return { ...parts, issueInName: match(query.allTerms, inName), whole: whole.scale() };
}
