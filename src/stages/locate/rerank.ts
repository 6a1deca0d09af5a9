import { z } from 'zod';
import { askForJson } from '../../agent/json-answer';
import type { LoopContext } from '../../agent/loop';
import type { SearchResult } from '../../domain/codebase';
import type { Place } from '../../domain/place';
import { textPart } from '../../models/budget';
import { promptFrom } from '../prompts/prompt';
import { definitionsNamed, type Sources } from '../prompts/sources';
import template from './choose-files.md';
import { outlinesPart } from './outlines';

const Choice = z.object({ places: z.array(z.object({ path: z.string(), functions: z.array(z.string()) })) });

/** The model's order of the search's files, judged by their outlines, and the functions that it wants to read. */
export async function rerank(
  context: LoopContext,
  sources: Sources,
  issue: string,
  found: SearchResult,
): Promise<{ paths: string[]; functions: Place[] }> {
  const files = await sources.openAll(found.files.map(({ path }) => path));
  const outlines = outlinesPart(files, { found: found.context, issue, tokensEach: 1500, share: 0.6 });
  const fileOf = (path: string) => files.find((file) => file.path === sources.resolve(path));
  const prompt = promptFrom({}, template, { issue: textPart('the issue', issue, 0.4), outlines });
  const { places } = await askForJson(
    context,
    { label: 'Choosing files', prompt, tools: [], effort: 'none' },
    Choice,
  );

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
