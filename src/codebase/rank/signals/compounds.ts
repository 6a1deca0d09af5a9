import { termOfName } from '../../words';
import type { Findings, SearchInput } from '../findings';
import { credit } from '../lexicon';
import type { Query } from '../query';
import { Scores } from '../scores';

const NEIGHBOURS = /\b([A-Za-z]{2,})(?=[ ./-]([A-Za-z]{2,})\b)/g;
const MOST_COMPOUNDS = 200;
/** The total at which the signal reaches one half: about one rare name from the title. */
const HALF_WAY = 12;

/** Names of several words, which an issue often writes apart: "time zone" for `timeZone` or timezone.js. */
export function matchCompounds({ corpus, lexicon, query }: SearchInput, findings: Findings): void {
  const compounds = compoundsIn(query);
  const totals = new Scores(corpus.reader.files.length);
  for (const [term, { words, worth }] of compounds) {
    const { files, rarity } = lexicon.entry(term);
    files.ids.forEach((file, index) => {
      const amount = worth * rarity * credit(files.counts[index] ?? 0, 1);
      totals.add(file, amount);
      findings.note('compoundInFile', file, amount, `uses "${words}" as one name`);
    });
  }
  findings.set(
    'compoundInFile',
    totals.map((total) => total / (total + HALF_WAY)),
  );

  corpus.facts.forEach(({ nameTerms }, file) => {
    const whole = nameTerms.at(-1) ?? '';
    const words = compounds.get(whole)?.words;
    if (words) findings.note('wholeName', file, 1, `its name is "${words}"`);
    else if (nameTerms.length > 1 && query.allTerms.has(whole)) findings.of('wholeName').add(file, 1);
  });
}

/** Each word joined to the next, by its term, unless the issue has that name anyway. */
function compoundsIn({ headline, prose, code, allTerms }: Query) {
  const compounds = new Map<string, { words: string; worth: number }>();
  for (const [text, worth] of [
    [headline, 3],
    [prose, 1],
    [code, 0.5],
  ] as const) {
    for (const [, first = '', second = ''] of text.matchAll(NEIGHBOURS)) {
      if (compounds.size >= MOST_COMPOUNDS) return compounds;
      for (const words of [`${first} ${second}`, ...(text === headline ? [`${second} ${first}`] : [])]) {
        const term = termOfName(words);
        if (!allTerms.has(term) && !compounds.has(term)) compounds.set(term, { words, worth });
      }
    }
  }
  return compounds;
}
