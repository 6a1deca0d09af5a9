import type { Match } from '../../domain/codebase';
import type { Reason } from '../rank/findings';
import { weigh } from '../rank/scores';
import { WEIGHTS } from '../rank/weights';
import type { IndexReader } from '../reader';
import type { CutFile } from './context';

/**
 * Where to open a file: at a line that the issue points at, else in the definition that its reasons name first,
 * else at its likeliest passage.
 */
export function bestMatch(
  reader: IndexReader,
  { path, passages }: CutFile,
  reasons: Reason[],
): Match | undefined {
  const bestFirst = passages
    .map((passage) => ({ ...passage, score: weigh(passage.signals, WEIGHTS.passages) }))
    .sort((a, b) => b.score - a.score);
  // A passage may begin with the comment above its definition.
  const startOf = ({ start, within }: CutFile['passages'][number]) => ({
    path,
    name: within.name,
    line: Math.max(start, within.start),
  });
  const pointedAt = bestFirst.find(({ signals }) => signals.lineNamed > 0);
  if (pointedAt) return startOf(pointedAt);

  for (const name of reasons.flatMap(({ definition }) => definition ?? [])) {
    // A class that is named stands for its members too.
    const passage = bestFirst.find(({ within }) => within.name.split('.').includes(name));
    if (passage) return { ...startOf(passage), ...(passage.head && { line: passage.head }) };
    // A short constant, or a function inside another, has no passage of its own.
    const inner = reader.definitions(name).find(({ file }) => file === reader.file(path)?.id);
    if (inner) return { path, name: inner.qualifiedName, line: inner.start };
  }

  // Fixes often add an import, but nobody opens a file to read those.
  const likeliest = bestFirst.find(({ signals }) => signals.imports === 0) ?? bestFirst[0];
  return likeliest && startOf(likeliest);
}
