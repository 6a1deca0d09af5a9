import { SearchRequest, type SearchResult } from '../../domain/codebase';
import type { LocatedFile } from '../../domain/job/understanding';
import { bestMatch } from '../context/best-match';
import { chooseContext, cutFiles, filesForContext } from '../context/context';
import type { IndexReader } from '../reader';
import { rankFiles } from './rank-files';
import { weighEvidence } from './evidence';
import { gather } from './gather';
import { reasonsFor } from './reasons';
import { softmax } from './scores';

/** How many files share the chance of holding the fix. */
export const MAX_RANKED_FILES = 50;

/** Finds the files and lines that an issue is about. A file's score is the chance that the fix is in it. */
export async function search(reader: IndexReader, asked: SearchRequest): Promise<SearchResult> {
  const request = SearchRequest.parse(asked);
  const { hints, top } = request;
  const pinned = [...new Set(request.pinned)];
  const diagnostics = hints.flatMap(({ text }) => text ?? []);
  const gathered = await gather(reader, [request.text, ...diagnostics].join('\n'), request.extra);

  const ranked = rankFiles(gathered, hints, [...request.dropped, ...pinned], Math.max(MAX_RANKED_FILES, top));
  const chances = softmax(ranked.map(({ score }) => score));
  const files = [
    ...pinned.map((path) => ({ path, score: 1, reasons: ['pinned'] })),
    ...ranked.map(({ path, reasons }, index) => ({ path, score: chances[index] ?? 0, reasons })),
  ];
  const shown = files.slice(0, Math.max(top, pinned.length)).map((located) => {
    const file = pinned.includes(located.path) ? undefined : reader.file(located.path);
    return { ...located, found: file ? reasonsFor(gathered, file.id) : [] };
  });

  const isDrawnOn = ({ path }: LocatedFile, index: number) =>
    index < pinned.length + filesForContext(request.contextLines) ||
    hints.some((hint) => hint.kind === 'selection' && hint.path === path);
  const drawnOn = request.contextLines > 0 ? files.filter(isDrawnOn) : [];
  const read = new Set([...drawnOn, ...(request.withMatches ? shown : [])].map(({ path }) => path));
  const cut = await cutFiles(gathered, [...read], request.commit);
  return {
    files: shown.map(({ path, score, reasons, found }) => ({
      path,
      score,
      reasons: [...reasons, ...found.map(({ text }) => text)],
    })),
    context: chooseContext(cut, new Map(drawnOn.map(({ path, score }) => [path, score])), {
      ...request,
      pinned,
    }),
    ...(request.withMatches && {
      matches: shown.flatMap(({ path, found }) =>
        cut.filter((file) => file.path === path).flatMap((file) => bestMatch(reader, file, found) ?? []),
      ),
    }),
    evidence: weighEvidence(gathered, ranked.slice(0, MAX_RANKED_FILES), hints, pinned),
  };
}
