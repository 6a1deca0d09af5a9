import { describe, expect, it } from 'vitest';
import { report } from './report';
import { isFinished, type Outcome, type Result } from './results';
import { medianRatio, rowOf, totalsOf } from './totals';

const outcome = (result: Outcome['result'], more: Partial<Outcome> = {}): Outcome => ({
  result,
  reason: 'Why.',
  milliseconds: 10_000,
  compiling: 0,
  disturbed: [],
  ...more,
});
const timed = (id: string, proof: Outcome, milliseconds: number, stopped = false): Result => ({
  id,
  measure: 'time',
  outcome: proof,
  developer: { milliseconds, stopped, failed: [] },
});
const totals = (results: Result[]) => totalsOf(['a', 'b', 'c'].map((id) => rowOf(id, results)));
const exactly = (value: number) => ({ value, atMost: false });
const bound = { value: 1, atMost: true };

describe('the report of the proof benchmark', () => {
  it.each([
    [[bound, bound, exactly(4)], bound],
    [[bound, exactly(2), exactly(4)], exactly(2)],
    [[bound, exactly(2)], { value: 1.5, atMost: true }],
    [[exactly(0.2), exactly(0.5), bound], { value: 0.5, atMost: true }],
    [[], undefined],
  ])('calls a median exact only if no bound can move it: %j', (ratios, median) => {
    expect(medianRatio(ratios)).toEqual(median);
  });

  it('counts the latest result of each case, and accepted test changes apart', () => {
    expect(
      totals([
        { id: 'a', measure: 'proven', outcome: outcome('failed') },
        { id: 'a', measure: 'proven', outcome: outcome('proven') },
        { id: 'b', measure: 'proven', outcome: outcome('unverified'), accepted: outcome('proven') },
        { id: 'c', measure: 'proven', outcome: outcome('tests-pass') },
      ]),
    ).toMatchObject({ real: 3, proven: 1, provenOnceAccepted: 1 });
  });

  it('counts both kinds of pass as false for a wrong change', () => {
    expect(
      totals([
        { id: 'a', measure: 'without-fix', outcome: outcome('tests-pass') },
        { id: 'a', measure: 'with-break', outcome: outcome('proven') },
        { id: 'b', measure: 'with-break', outcome: outcome('unverified') },
      ]),
    ).toMatchObject({ wrong: 3, falselyPassed: 2 });
  });

  it('gives no credit for giving up quickly', () => {
    expect(
      totals([
        timed('a', outcome('proven', { compiling: 5000 }), 2500),
        timed('b', outcome('unverified'), 10_000, true),
      ]),
    ).toMatchObject({ timed: 1, ratio: exactly(4), ratioCompilingAside: exactly(2) });
  });

  it('meets no target by a crash or by measuring nothing', () => {
    const crash: Result = { id: 'a', measure: 'without-fix', outcome: outcome('error') };
    const text = report(['a', 'b'], [crash]);
    expect(text).toMatch(/Falsely passed +\| 0 of 1; 1 gave no verdict +\| 0 +\| no/);
    expect(text).toMatch(/Proven as it is +\| not measured +\| 90% +\| +\|/);
    expect(text).toContain('1 of 2 cases have results.');
    expect(isFinished(crash)).toBe(false);
  });

  it('shows a bound, the peak of memory and a changed checkout', () => {
    const text = report(
      ['a'],
      [timed('a', outcome('proven', { megabytes: 512, disturbed: ['refs'] }), 10_000, true)],
    );
    expect(text).toMatch(/≥ 10\.0 s +\| ≤ 1 /);
    expect(text).toMatch(/512 MB +\| 500 MB +\| no/);
    expect(text).toContain("- a, time: changed the checkout's refs.");
  });
});
