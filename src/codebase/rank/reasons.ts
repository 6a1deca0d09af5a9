import type { Reason } from './findings';
import type { Gathered } from './gather';
import { termsOfName } from './signals/names';
import { FILE_SIGNALS, WEIGHTS, type FileSignal } from './weights';

const MOST_REASONS = 4;
const MOST_OF_A_KIND = 2;
const LEAST_PART = 0.1;

/** These tie a file to other matches rather than to the issue, so they are listed last. */
const INDIRECT: FileSignal[] = ['calledByMatch', 'callsMatch', 'importedByMatch', 'testMatches'];

/** Why a file was ranked. */
export function reasonsFor(gathered: Gathered, file: number): Reason[] {
  const { findings } = gathered;
  const strongest = (signals: FileSignal[]) => {
    const noted = signals
      .map((signal) => ({ signal, part: WEIGHTS.files[signal] * findings.of(signal).get(file) }))
      .filter(({ part }) => part >= LEAST_PART)
      .sort((a, b) => b.part - a.part)
      .flatMap(({ signal }) => findings.reason(signal, file) ?? []);
    const isRepeated = ({ text }: Reason, index: number) =>
      noted.some((other, at) => other.text.startsWith(`${text},`) || (other.text === text && at < index));
    return noted.filter((reason, index) => !isRepeated(reason, index)).slice(0, MOST_OF_A_KIND);
  };
  const reasons = [
    ...strongest(FILE_SIGNALS.filter((signal) => !INDIRECT.includes(signal))),
    ...sharedWords(gathered, file).map((text) => ({ text })),
    ...strongest(INDIRECT),
  ];
  return reasons.length > 0
    ? reasons.slice(0, MOST_REASONS)
    : [{ text: 'nothing in the issue points to it' }];
}

function sharedWords({ input: { corpus, lexicon, query } }: Gathered, file: number): string[] {
  const inName = new Set(corpus.facts[file]?.nameTerms);
  // In a script without spaces, the terms themselves are the nearest thing to words.
  const unspaced = [...query.allTerms.keys()].filter((term) => /^\p{Lo}+$/u.test(term));
  const words = [...query.names.keys(), ...query.addedNames.keys(), ...unspaced].flatMap((word) => {
    const inTitle = query.names.get(word)?.inTitle;
    const term = termsOfName(word).at(-1) ?? '';
    if (!query.allTerms.has(term)) return [];
    const { files, rarity } = lexicon.entry(term);
    return { word, term, inText: files.ids.includes(file), worth: rarity * (inTitle ? 2 : 1) };
  });
  const distinct = [...new Map(words.toReversed().map((word) => [word.term, word])).values()].sort(
    (a, b) => b.worth - a.worth,
  );
  const list = (lead: string, found: typeof words) =>
    found.length > 0
      ? [
          `${lead} ${found
            .slice(0, 3)
            .map(({ word }) => `\`${word}\``)
            .join(', ')}`,
        ]
      : [];
  return [
    ...list(
      'its name has',
      distinct.filter(({ term }) => inName.has(term)),
    ),
    ...list(
      'mentions',
      distinct.filter(({ term, inText }) => inText && !inName.has(term)),
    ),
  ];
}
