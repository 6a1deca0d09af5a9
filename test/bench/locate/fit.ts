import { evidenceSignals } from '../../../src/codebase/rank/evidence';
import { sum, weigh } from '../../../src/codebase/rank/scores';
import { MAX_RANKED_FILES } from '../../../src/codebase/rank/search';
import { WEIGHTS } from '../../../src/codebase/rank/weights';
import type { RecordedCase, Recording } from './record';
import { fitWeights, type Choice } from './regression';

export type Weights = typeof WEIGHTS;
type Table = Record<string, number>;

const PULL = { files: 4, passages: 4, evidence: 1 };
// With few cases, equal weights are a better guess than none.
const USUAL_WEIGHT = 0.5;
const SIGNED = ['comments', 'base', 'size', 'publicApi', 'classBody'];

// The cases cannot teach these: every fix is in source, and no title holds a user's answer naming a file.
const SET_BY_JUDGEMENT: Table = { notSource: -4, pathInTitle: 2 };

export const VECTOR_SIGNALS = ['titleMeaning', 'issueMeaning', 'meaning'];

/** Vague issues and searches without vectors are served by the same weights, so they take part in the fit. */
const viewsOf = ({ recordings }: RecordedCase) => [
  { recording: recordings.issue, importance: 0.5, hidden: [] },
  { recording: recordings.issue, importance: 0.5, hidden: VECTOR_SIGNALS },
  { recording: recordings.title, importance: 0.25, hidden: [] as string[] },
];

const rowOf = (signals: Table, part: keyof Weights, hidden: string[]) =>
  Object.keys(WEIGHTS[part]).map((name) => (hidden.includes(name) ? 0 : signals[name]!));

function choiceOf(options: number[][], hits: number[], importance: number): Choice[] {
  const total = sum(hits);
  return total > 0 ? [{ options, right: hits.map((hit) => hit / total), importance }] : [];
}

const choices = new WeakMap<RecordedCase, { files: Choice[]; passages: Choice[] }>();

function choicesOf(one: RecordedCase) {
  const known = choices.get(one) ?? {
    files: viewsOf(one).flatMap(({ recording: { pool }, importance, hidden }) =>
      choiceOf(
        pool.map(({ signals }) => rowOf(signals, 'files', hidden)),
        pool.map(({ path }) => Number(one.files.includes(path))),
        importance / Math.sqrt(one.files.length),
      ),
    ),
    passages: viewsOf(one).flatMap(({ recording, importance, hidden }) =>
      recording.cut
        .filter(({ path }) => path in one.lines)
        .flatMap(({ path, passages }) =>
          choiceOf(
            passages.map(({ signals }) => rowOf(signals, 'passages', hidden)),
            passages.map(({ start, end }) =>
              Number(one.lines[path]!.some(([from, to]) => from <= end && to >= start)),
            ),
            importance / one.files.length,
          ),
        ),
    ),
  };
  choices.set(one, known);
  return known;
}

export function ranking({ pool }: Recording, weights: Weights['files']) {
  return pool
    .map((file) => ({ ...file, score: weigh(file.signals, weights) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RANKED_FILES);
}

/** Fits every weight on these cases. `near` only saves time. */
export function fit(cases: RecordedCase[], near?: Weights): Weights {
  const fitPart = <Part extends keyof Weights>(part: Part, data: Choice[]) => {
    const names = Object.keys(WEIGHTS[part]);
    const restraint = {
      pull: PULL[part],
      start: names.map((name) => SET_BY_JUDGEMENT[name] ?? (SIGNED.includes(name) ? 0 : USUAL_WEIGHT)),
      signed: names.map((name) => SIGNED.includes(name)),
      fixed: names.map((name) => name in SET_BY_JUDGEMENT),
    };
    const weights = fitWeights(data, restraint, near && Object.values(near[part]));
    return Object.fromEntries(
      names.map((name, j) => [name, Number(weights[j]!.toFixed(2))]),
    ) as Weights[Part];
  };
  const files = fitPart(
    'files',
    cases.flatMap((one) => choicesOf(one).files),
  );
  const passages = fitPart(
    'passages',
    cases.flatMap((one) => choicesOf(one).passages),
  );
  const outcomes = cases.flatMap((one) =>
    Object.values(one.recordings).flatMap((recording) => {
      const ranked = ranking(recording, files);
      const hit = Number(ranked.slice(0, 3).some(({ path }) => one.files.includes(path)));
      const row = rowOf(evidenceSignals(ranked.map(({ score }) => score)), 'evidence', []);
      return choiceOf([row, row.map(() => 0)], [hit, 1 - hit], 1);
    }),
  );
  return { files, passages, evidence: fitPart('evidence', outcomes) };
}

/** For each repository, weights that were fitted on the others alone. */
export function fitHeldOut(cases: RecordedCase[]): Map<string, Weights> {
  const near = fit(cases);
  const repos = [...new Set(cases.map(({ repo }) => repo))];
  return new Map(
    repos.map((repo) => [
      repo,
      fit(
        cases.filter((one) => one.repo !== repo),
        near,
      ),
    ]),
  );
}
