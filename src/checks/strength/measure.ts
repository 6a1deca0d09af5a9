import { notMeasured, type Gap, type Measurement } from '../../domain/proof/strength';
import { counted, listed } from '../../domain/text';
import type { Comparison } from '../proof/comparison';
import type { ReproducedTests } from '../proof/reproduction';
import { gapOf } from '../proof/special-cases';
import type { CodeChange } from '../syntax/changed-code';
import { chooseTests, type ChosenTests } from './choose-tests';
import { MutantRuns } from './mutant-runs';
import { tryMutants } from './search';
import { Tally } from './tally';

/** With what it takes to end the last run, strength adds a minute at most. */
export const STRENGTH_MILLISECONDS = 56_000;

const NO_CODE =
  'The change has no code in Python, JavaScript, TypeScript, Go, Rust or Java that tests could run.';

function resultOf(tally: Tally, { code, unread }: CodeChange, { leftOut }: ChosenTests): Measurement {
  const { coverage, mutants, isRedundant } = tally;
  const count = (...states: string[]) => mutants.filter(({ state }) => states.includes(state)).length;
  const [caught, tried] = [count('caught'), count('caught', 'missed', 'survived')];
  const untried = mutants.filter((one) => one.state === 'untried' && !isRedundant(one)).length;
  const unknown = coverage.reduce((sum, one) => sum + one.changed - one.run.length - one.notRun.length, 0);
  const special = code.flatMap(({ path, specialCases }) => specialCases.map((one) => gapOf(path, one)));
  const isOther = (gap: Gap) => !special.some(({ path, line }) => path === gap.path && line === gap.line);
  const gaps = [...special, ...tally.gaps.filter(isOther)];
  const limits = [
    untried > 0 && `Time ran out after ${tried} of ${counted(tried + untried, 'mutant')}.`,
    untried === 0 && unknown > 0 && `Nothing shows whether a test runs ${counted(unknown, 'changed line')}.`,
    unread.length > 0 && `The change to ${listed(unread)} cannot be measured.`,
  ].filter((limit) => limit !== false);
  const lines = { coverage: coverage.map(({ path, run, notRun }) => ({ path, run, notRun })) };

  if (gaps.length === 0 && tried === 0)
    return { ...lines, ...notMeasured(limits.join(' ') || 'No mutant of the change compiles.') };
  if (gaps.length === 0 && limits.length > 0)
    return { ...lines, ...notMeasured(`${limits.join(' ')} The tests caught every mutant that was tried.`) };
  if (gaps.length > 0 && leftOut > 0)
    limits.push(
      `Mutants ran against the nearest tests, and not against ${counted(leftOut, 'other test file')}.`,
    );
  return {
    ...lines,
    strength: {
      level: gaps.length > 0 ? 'weak' : 'strong',
      lines: {
        changed: coverage.reduce((sum, { changed }) => sum + changed, 0),
        run: coverage.reduce((sum, { run }) => sum + run.length, 0),
      },
      mutants: { tried, caught },
      gaps,
    },
    ...(limits.length > 0 && { strengthNote: limits.join(' ') }),
  };
}

/** Says how well the tests that passed in a proof check its change. No run of the proof can follow. */
export async function measureStrength(
  comparison: Comparison,
  { change, shown, related }: { change: CodeChange; shown: ReproducedTests[]; related: string[] },
  milliseconds = STRENGTH_MILLISECONDS,
): Promise<Measurement> {
  const tally = new Tally(change.code);
  if (tally.mutants.length === 0) return notMeasured(NO_CODE);
  const { readsText } = comparison.findings;
  if (readsText) return notMeasured(`"${readsText}" checks the source’s text, so it would catch any mutant.`);
  const start = Date.now();
  const deadline = start + milliseconds;
  const tests = await chooseTests(comparison, shown, related);
  if (tests.own.selections.length === 0) return notMeasured('No test that passed can be run by itself.');
  const own = new MutantRuns(comparison, change, tests.own);
  const wider = tests.wider && new MutantRuns(comparison, change, tests.wider);
  await comparison.runs.until(deadline, () =>
    tryMutants(tally, { own, wider, areAll: tests.leftOut === 0, deadline }),
  );
  return { ...resultOf(tally, change, tests), strengthMilliseconds: Date.now() - start };
}
