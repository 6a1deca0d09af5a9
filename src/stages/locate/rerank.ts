import { z } from 'zod';
import { countTerms } from '../../codebase/words';
import type { SearchResult } from '../../domain/codebase';
import type { Place } from '../../domain/place';
import { estimateTokens, listPart, textPart, type Part } from '../../models/budget';
import { Conversation } from '../shared/conversation';
import { definitionsNamed, type SourceFile, type Sources } from '../shared/sources';
import type { StageContext } from '../stage';
import template from './choose-files.md';

const Choice = z.object({ places: z.array(z.object({ path: z.string(), functions: z.array(z.string()) })) });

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

/** The model's order of the search's files, judged by their outlines, and the functions that it wants to read. */
export async function rerank(
  context: Pick<StageContext, 'model' | 'notice'>,
  sources: Sources,
  issue: string,
  found: SearchResult,
): Promise<{ paths: string[]; functions: Place[] }> {
  const files = await sources.openAll(found.files.map(({ path }) => path));
  const terms = countTerms(issue);
  const outlines: Part = {
    label: 'the list of files',
    share: 0.6,
    fit(tokens) {
      const each = Math.min(tokens / files.length, 1500);
      return listPart(
        '',
        files.map((file) => outlineOf(file, found.context, terms, each)),
        1,
      ).fit(tokens);
    },
  };
  const fileOf = (path: string) => files.find((file) => file.path === sources.resolve(path));
  const conversation = new Conversation(context, template, {
    issue: textPart('the issue', issue, 0.4),
    outlines,
  });
  const { places } = await conversation.askFor('Choosing files', Choice);

  const paths = new Set<string>();
  const functions: Place[] = [];
  for (const place of places.slice(0, 5)) {
    const file = fileOf(place.path);
    if (!file) continue;
    paths.add(file.path);
    const definitions = place.functions
      .slice(0, 6)
      .flatMap((name) => definitionsNamed(file, name).slice(0, 2));
    functions.push(...definitions.map(({ start, end }) => ({ path: file.path, start, end })));
  }
  return { paths: [...paths], functions };
}
