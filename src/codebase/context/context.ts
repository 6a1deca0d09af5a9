import type { Hint } from '../../domain/issues/issue';
import type { Place } from '../../domain/place';
import type { Gathered } from '../rank/gather';
import { softmax, weigh, type Signals } from '../rank/scores';
import { WEIGHTS, type PassageSignal } from '../rank/weights';
import { pack, type ScoredPassage } from './pack';
import { passagesOf } from './passages';
import { passageSignals } from './signals';
import { linesOf, readTexts } from './texts';

/** A file cut into passages, each with its signals. */
export interface CutFile {
  path: string;
  lines: number;
  passages: {
    start: number;
    end: number;
    head: number | undefined;
    /** The definition that it lies in, and that one's first line. The name is empty outside any. */
    within: { name: string; start: number };
    signals: Signals<PassageSignal>;
  }[];
}

interface ContextRequest {
  pinned: string[];
  hints: Hint[];
  contextLines: number;
}

/** More room takes in more files. */
export const filesForContext = (contextLines: number) => Math.min(30, 4 + Math.ceil(contextLines / 100));

/** `chances` holds the files to draw on, with the chance that the fix is in each. */
export function chooseContext(
  files: CutFile[],
  chances: Map<string, number>,
  request: ContextRequest,
): Place[] {
  const scored = files
    .filter(({ path }) => chances.has(path))
    .flatMap((file) => scorePassages(file, chances.get(file.path) ?? 0, WEIGHTS.passages));
  const within = ({ path, start = 0, end = start }: Hint) =>
    scored.filter((passage) => passage.path === path && passage.start <= end && passage.end >= start);
  const selected = request.hints
    .filter(({ kind }) => kind === 'selection')
    .flatMap((hint) => within(hint).slice(0, 2));
  for (const passage of new Set(request.hints.flatMap(within)))
    passage.chance += (chances.get(passage.path) ?? 0) / 2;
  const bestOf = (path: string) =>
    scored.filter((passage) => passage.path === path).sort((a, b) => b.chance - a.chance)[0] ?? [];
  return pack([...request.pinned.flatMap(bestOf), ...selected], scored, request.contextLines);
}

export function scorePassages(
  { path, lines, passages }: CutFile,
  chance: number,
  weights: Signals<PassageSignal>,
): ScoredPassage[] {
  const shares = softmax(passages.map(({ signals }) => weigh(signals, weights)));
  return passages.map(({ start, end, head }, index) => ({
    path,
    start,
    end,
    head,
    fileLines: lines,
    chance: chance * (shares[index] ?? 0),
  }));
}

export async function cutFiles(gathered: Gathered, paths: string[], commit?: string): Promise<CutFile[]> {
  const { reader } = gathered.input.corpus;
  const texts = await readTexts(reader.root, paths, commit);
  const files: CutFile[] = [];
  for (const path of paths) {
    const text = texts.get(path);
    if (text === undefined) continue;
    const lines = linesOf(text);

    const chunks = await reader.chunksOf(path, text);
    const passages = passagesOf(chunks, lines);
    const signals = passageSignals(gathered, path, lines, passages);
    files.push({
      path,
      lines: lines.length,
      passages: passages.flatMap(({ start, end, chunk }, index) => {
        const head = chunk.kind === 'function' && start > chunk.wholeStart ? chunk.wholeStart : undefined;
        const within = { name: chunk.qualifiedName, start: chunk.wholeStart };
        return signals[index] ? { start, end, head, within, signals: signals[index] } : [];
      }),
    });
  }
  return files;
}
