import type { Gathered } from './gather';
import { FILE_SIGNALS, WEIGHTS } from './weights';
import { countTerms } from '../words';

const MOST_REASONS = 3;
const LEAST_PART = 0.15;

/** Why a file was ranked, strongest first. */
export function reasonsFor(gathered: Gathered, file: number): string[] {
  const { findings } = gathered;
  const noted = FILE_SIGNALS.map((signal) => ({
    reason: findings.reason(signal, file),
    part: WEIGHTS.files[signal] * findings.of(signal).get(file),
  }))
    .filter(({ part }) => part >= LEAST_PART)
    .sort((a, b) => b.part - a.part)
    .flatMap(({ reason }) => reason ?? []);
  const distinct = [...new Set(noted)].filter(
    (reason) => !noted.some((other) => other.startsWith(`${reason},`)),
  );
  const reasons = [...distinct.slice(0, MOST_REASONS), ...sharedWords(gathered, file)];
  return reasons.length > 0 ? reasons : ['nothing in the issue points to it'];
}

function sharedWords({ inquiry: { corpus, lexicon, query } }: Gathered, file: number): string[] {
  const inPath = new Set([
    ...(corpus.facts[file]?.nameTerms ?? []),
    ...(corpus.facts[file]?.folderTerms ?? []),
  ]);
  // In a script without spaces, the terms themselves are the nearest thing to words.
  const unspaced = [...query.allTerms.keys()].filter((term) => /^\p{Lo}+$/u.test(term));
  const words = [...query.names.keys(), ...unspaced].flatMap((word) => {
    const inTitle = query.names.get(word)?.inTitle;
    const term = [...countTerms(word).keys()].at(-1) ?? '';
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
      'its path has',
      distinct.filter(({ term }) => inPath.has(term)),
    ),
    ...list(
      'mentions',
      distinct.filter(({ term, inText }) => inText && !inPath.has(term)),
    ),
  ];
}
