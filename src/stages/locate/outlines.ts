import { countTerms } from '../../codebase/words';
import type { Place } from '../../domain/place';
import { estimateTokens, listPart, type Part } from '../../models/budget';
import type { SourceFile } from '../prompts/sources';

/** What a file defines, within `tokens`: first what the search found there, then what shares words with the issue. */
function outlineOf(file: SourceFile, found: Place[], terms: Map<string, number>, tokens: number): string {
  const relevance = ({ qualifiedName, start, end }: SourceFile['definitions'][number]) =>
    (found.some((place) => place.path === file.path && place.start <= end && place.end >= start) ? 10 : 0) +
    [...countTerms(qualifiedName).keys()].filter((term) => terms.has(term)).length;
  const ranked = file.definitions
    .map((one) => ({ one, score: relevance(one) }))
    .sort((a, b) => b.score - a.score);
  let left = tokens - estimateTokens(file.path) - 12;
  const kept = ranked
    .map(({ one }) => one)
    .filter(({ qualifiedName }) => (left -= estimateTokens(qualifiedName) + 1) >= 0);
  const names = kept.sort((a, b) => a.start - b.start).map(({ qualifiedName }) => qualifiedName);
  if (kept.length < ranked.length) names.push(`and ${ranked.length - kept.length} more`);
  return `${file.path}\n  ${[...new Set(names)].join(', ') || '(no functions)'}`;
}

/** Files with what each defines, in at most `tokensEach`. */
export function outlinesPart(
  files: SourceFile[],
  { found, issue, tokensEach, share }: { found: Place[]; issue: string; tokensEach: number; share: number },
): Part {
  const terms = countTerms(issue);
  return {
    label: 'the list of files',
    share,
    fit(tokens) {
      const each = Math.min(tokens / files.length, tokensEach);
      const outlines = files.map((file) => outlineOf(file, found, terms, each));
      return listPart('', outlines, 1).fit(tokens);
    },
  };
}
