import { latest, outcomesOf, type Outcome, type Result } from './results';

/** With `atMost`, the true value is unknown and no greater. */
export interface Ratio {
  value: number;
  atMost: boolean;
}

export const rowOf = (id: string, results: Result[]) => ({
  id,
  proven: latest(results, id, 'proven'),
  withoutFix: latest(results, id, 'without-fix'),
  withBreak: latest(results, id, 'with-break'),
  time: latest(results, id, 'time'),
});
export type Row = ReturnType<typeof rowOf>;

export const resultsOf = ({ proven, withoutFix, withBreak, time }: Row): Result[] =>
  [proven, withoutFix, withBreak, time].filter((result) => result !== undefined);

export const passes = ({ result }: Outcome) => result === 'proven' || result === 'tests-pass';
export const compilingAside = ({ milliseconds, compiling }: Outcome) => milliseconds - compiling;

export const ratioOf = (time: NonNullable<Row['time']>, milliseconds = time.outcome.milliseconds): Ratio => ({
  value: milliseconds / time.developer.milliseconds,
  atMost: time.developer.stopped,
});

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}

/** The median of upper bounds is an upper bound. It is exact if it stays the same with every bound at zero. */
export function medianRatio(ratios: Ratio[]): Ratio | undefined {
  if (ratios.length === 0) return undefined;
  const value = median(ratios.map((one) => one.value));
  return { value, atMost: median(ratios.map((one) => (one.atMost ? 0 : one.value))) < value };
}

const largest = (values: number[]) => (values.length > 0 ? Math.max(...values) : undefined);

export function totalsOf(rows: Row[]) {
  const real = rows.flatMap(({ proven }) => proven ?? []);
  const wrong = rows.flatMap(({ withoutFix, withBreak }) => [withoutFix ?? [], withBreak ?? []].flat());
  const outcomes = rows.flatMap(resultsOf).flatMap(outcomesOf);
  // Giving up is quick, so only cases that end proven count towards the ratio.
  const timed = rows.flatMap(({ time, proven }) =>
    time && [time.outcome, proven?.accepted].some((one) => one?.result === 'proven') ? [time] : [],
  );
  const verdicts = rows.flatMap(({ time, proven }) => (time ?? proven)?.outcome ?? []);
  return {
    real: real.length,
    proven: real.filter(({ outcome }) => outcome.result === 'proven').length,
    provenOnceAccepted: real.filter(({ accepted }) => accepted?.result === 'proven').length,
    wrong: wrong.length,
    falselyPassed: wrong.filter(({ outcome }) => passes(outcome)).length,
    wrongWithoutVerdict: wrong.filter(({ outcome }) => outcome.result === 'error').length,
    timed: timed.length,
    ratio: medianRatio(timed.map((time) => ratioOf(time))),
    ratioCompilingAside: medianRatio(timed.map((time) => ratioOf(time, compilingAside(time.outcome)))),
    longest: largest(verdicts.map(({ milliseconds }) => milliseconds)),
    longestCompilingAside: largest(verdicts.map(compilingAside)),
    megabytes: largest(outcomes.flatMap(({ megabytes }) => megabytes ?? [])),
    disturbed: rows.filter((row) =>
      resultsOf(row)
        .flatMap(outcomesOf)
        .some((one) => one.disturbed.length > 0),
    ).length,
  };
}
