import type { Match } from '../../domain/codebase';
import type { Reason } from '../rank/findings';
import { weigh } from '../rank/scores';
import { WEIGHTS } from '../rank/weights';
import type { CutFile } from './context';

/**
 * Where to open a file: at a line that the issue points at, else in the definition that its reasons name first,
 * else at its likeliest passage.
 */
export function bestMatch({ path, passages }: CutFile, reasons: Reason[]): Match | undefined {
  const bestFirst = passages
    .map((passage) => ({ ...passage, score: weigh(passage.signals, WEIGHTS.passages) }))
    .sort((a, b) => b.score - a.score);
  const pointedAt = bestFirst.find(({ signals }) => signals.lineNamed > 0);
  // A class that is named stands for its members too.
  const [named] = reasons.flatMap(({ definition }) =>
    definition ? bestFirst.filter(({ within }) => within.name.split('.').includes(definition)) : [],
  );
  // Fixes often add an import, but nobody opens a file to read those.
  const likeliest = bestFirst.find(({ signals }) => signals.imports === 0) ?? bestFirst[0];
  const best = pointedAt ?? named ?? likeliest;
  if (!best) return undefined;
  const { start, within } = best;
  // A passage may begin with the comment above its definition, or be a later slice of it.
  return {
    path,
    name: within.name,
    line: best === named && best.head ? best.head : Math.max(start, within.start),
  };
}
