import { countTerms } from '../../codebase/words';
import type { Definition } from '../../domain/codebase';
import type { Place } from '../../domain/place';
import { definitionsNamed, functionsAt, type SourceFile } from './sources';

/** A name counts where it is written as code. In prose, "next" or "value" is no function. */
const NAME_AS_CODE = /(?<![\w$])(?:[\w$]+(?:\([\w ,.]*\)|(?=[(`]))|[a-z\d]+[A-Z_]\w+)/g;

/** For each passage of a file, how many of the words of `about` it has, those that few others have counting most. */
export function relevanceOf<Passage extends { start: number; end: number }>(
  { lines }: SourceFile,
  passages: Passage[],
  about: string,
): (passage: Passage) => number {
  const counted = passages.map((passage) => ({
    passage,
    terms: countTerms(lines.slice(passage.start - 1, passage.end).join('\n')),
  }));
  const scores = new Map<Passage, number>();
  for (const term of countTerms(about).keys()) {
    const holders = counted.filter(({ terms }) => terms.has(term));
    for (const { passage } of holders)
      scores.set(passage, (scores.get(passage) ?? 0) + Math.log(passages.length / holders.length));
  }
  return (passage) => scores.get(passage) ?? 0;
}

export const functionsNamed = (file: SourceFile, names: Iterable<string>): Definition[] =>
  [...new Set(names)]
    .flatMap((name) => definitionsNamed(file, name))
    .filter(({ kind }) => kind === 'function');

/** Of the functions that the search found in a file or the issue names, the one that the issue is most about. */
export function likeliestFunction(file: SourceFile, found: Place[], issue: string): Definition | undefined {
  const named = functionsNamed(file, issue.match(NAME_AS_CODE) ?? []);
  const located = found.filter(({ path }) => path === file.path).flatMap((place) => functionsAt(file, place));
  const relevance = relevanceOf(
    file,
    [...new Set([...functionsAt(file, { start: 1, end: Infinity }), ...named])],
    issue,
  );
  const score = (one: Definition) => relevance(one) * (named.includes(one) ? 2 : 1);
  return [...named, ...located].sort((a, b) => score(b) - score(a))[0];
}
