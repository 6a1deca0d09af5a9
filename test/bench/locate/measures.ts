import type { Place } from '../../../src/domain/place';
import { filesForContext, scorePassages } from '../../../src/codebase/context/context';
import { pack } from '../../../src/codebase/context/pack';
import { confidenceOf } from '../../../src/codebase/rank/evidence';
import { softmax } from '../../../src/codebase/rank/scores';
import { markdownTable } from '../table';
import type { Case } from './cases';
import { ranking, type Weights } from './fit';
import type { Recording } from './record';

const CONTEXT_LINES = 400;

export interface Answer {
  files: string[];
  context: Place[];
  confidence: number;
}

/** What the product would have answered with other weights. */
export function replay(recording: Recording, weights: Weights): Answer {
  const ranked = ranking(recording, weights.files);
  const scores = ranked.map(({ score }) => score);
  const chances = softmax(scores);
  const scored = ranked.slice(0, filesForContext(CONTEXT_LINES)).flatMap(({ path, support }, index) => {
    // A file of the fix is always cut. It must not gain by that where another file would have been missing.
    const cut = support && recording.cut.find((file) => file.path === path);
    return cut ? scorePassages(cut, chances[index]!, weights.passages) : [];
  });
  return {
    files: ranked.map(({ path }) => path),
    context: pack([], scored, CONTEXT_LINES),
    confidence: confidenceOf(scores, ranked[0]?.support ?? 'matched', weights.evidence),
  };
}

const among =
  (count: number, { files }: Answer) =>
  (path: string) =>
    files.slice(0, count).includes(path);

const shown = ({ lines }: Case, { context }: Answer) =>
  Object.entries(lines).flatMap(([path, ranges]) =>
    ranges.map(([from, to]) =>
      context.some((place) => place.path === path && place.start <= from && to <= place.end),
    ),
  );

export const MEASURES = {
  'Acc@1': (one, answer) => one.files.every(among(1, answer)),
  'Acc@5': (one, answer) => one.files.every(among(5, answer)),
  'Acc@10': (one, answer) => one.files.every(among(10, answer)),
  'Hit@1': (one, answer) => one.files.some(among(1, answer)),
  'Hit@3': (one, answer) => one.files.some(among(3, answer)),
  'Context any': (one, answer) => shown(one, answer).some(Boolean),
  'Context all': (one, answer) => shown(one, answer).every(Boolean),
} satisfies Record<string, (one: Case, answer: Answer) => boolean>;

export type Answered = [Case, Answer][];

export const percent = (answered: Answered, holds: (one: Case, answer: Answer) => boolean) =>
  ((100 * answered.filter(([one, answer]) => holds(one, answer)).length) / answered.length).toFixed(1);

/** A Markdown table of every measure, a row for each named set of answers. */
export function table(heading: string, rows: [string, Answered][]): string {
  return markdownTable([
    [heading, 'Cases', ...Object.keys(MEASURES)],
    ...rows.map(([name, answered]) => [
      name,
      String(answered.length),
      ...Object.values(MEASURES).map((holds) => percent(answered, holds)),
    ]),
  ]);
}
