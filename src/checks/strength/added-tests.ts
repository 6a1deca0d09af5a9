import type { Run, TestResult } from '../../domain/proof/proof';
import type { Measurement } from '../../domain/proof/strength';
import { listed } from '../../domain/text';
import { keepEnds } from '../process/output';
import { selectionsOf } from '../proof/changed-tests';
import { comparisonOf, type Comparison } from '../proof/comparison';
import { didNotLoad, failedIn } from '../proof/results';
import { byName } from '../proof/selections';
import type { Selection } from '../run-suite';
import type { Runs } from '../runs';
import { STRENGTH_MILLISECONDS } from './measure';
import { MutantRuns } from './mutant-runs';
import { Tally, type TrackedMutant } from './tally';

const KEPT_FEEDBACK = 1200;

export interface AddedTests {
  base: string;
  /** The change, and the change with the tests in `files`. */
  head: string;
  withTests: string;
  files: string[];
  /** Of `head`. */
  measured: Measurement;
}

/** `unusable` says why, for their writer. */
export type JudgedTests = { unusable: string } | Record<'useful' | 'idle' | 'failing', TestResult[]>;

/** The mutants that revealed the gaps, and a trap for a block that has none. */
function openMutants(tally: Tally, { strength, coverage = [] }: Measurement): TrackedMutant[] {
  const isUnrun = (path: string, first: number, last = first) =>
    coverage.some((one) => one.path === path && one.notRun.some((line) => first <= line && line <= last));
  const isGap = ({ path, line, what }: TrackedMutant) =>
    strength?.gaps.some((gap) => gap.path === path && gap.line === line && gap.reason.includes(what));
  tally.cover(new Map(coverage.map(({ path, run }) => [path, new Set(run)])));
  const traps = tally.unrun.map(({ trap }) => trap).filter(({ path, line }) => isUnrun(path, line));
  return [
    ...tally.mutants.filter((one) => isGap(one) ?? false),
    ...tally.mutants.filter(({ path, line }) => isUnrun(path, line)),
    // Such a condition guards lines that did not run, so no older test needs it to be true.
    ...tally.mutants.filter(
      ({ path, statement: at, what }) =>
        at && isUnrun(path, at.firstLine, at.lastLine) && what.endsWith('always false'),
    ),
    ...traps.filter(
      ({ statement }) => !tally.mutants.some((one) => one.statement?.block === statement?.block),
    ),
  ];
}

function problemOf(before: Run | undefined, run: Run): string | undefined {
  if (run.ending === 'timed-out') return 'The tests did not finish.';
  const unloaded = failedIn(run).find(didNotLoad);
  if (unloaded) return `${unloaded.name} does not load.\n${keepEnds(unloaded.message ?? '', KEPT_FEEDBACK)}`;
  const passing = new Set(run.tests?.flatMap(({ id, status }) => (status === 'passed' ? id : [])));
  const lost = before?.tests?.filter(
    ({ id, status, isGroup }) => status === 'passed' && !isGroup && !passing.has(id),
  );
  return lost?.length
    ? `Leave the tests that were there as they are. These no longer pass: ${listed(lost.map(({ name }) => name))}.`
    : undefined;
}

/** The ids of those of `tests` that fail on a mutant which the earlier tests miss. */
async function catchers(
  comparison: Comparison,
  added: { selection: Selection; tests: TestResult[]; milliseconds: number }[],
  measured: Measurement,
): Promise<Set<string>> {
  const change = await comparison.change();
  const open = [...new Set(openMutants(new Tally(change.code), measured))];
  const found = new Set<string>();
  await comparison.runs.until(Date.now() + STRENGTH_MILLISECONDS, async () => {
    for (const { selection, tests, milliseconds } of added) {
      const runs = new MutantRuns(comparison, change, {
        selections: [byName(selection, tests)],
        milliseconds,
      });
      for (const mutant of open) {
        if (tests.every(({ id }) => found.has(id))) break;
        const result = await runs.resultOf([mutant]);
        // A hang or a crash names no test.
        if (result.kind === 'caught')
          for (const { id } of result.by.length > 0 ? result.by : tests) found.add(id);
      }
    }
  });
  return found;
}

/** Sorts the tests that were written to close a change's gaps by what they do. */
export async function judgeAddedTests(runs: Runs, request: AddedTests): Promise<JudgedTests> {
  const { base, head, withTests, files, measured } = request;
  const comparison = await comparisonOf(runs, base, withTests);
  const added = [];
  const failing: TestResult[] = [];
  for (const selection of selectionsOf(comparison, files)) {
    const there = await runs.within(head, selection);
    const before = there && (await runs.run(head, there, 'change', {}, ' without the new tests'));
    const run = await runs.run(withTests, selection, 'change', { expected: before?.milliseconds });
    const problem = problemOf(before, run);
    if (problem) return { unusable: problem };
    const known = new Set(before?.tests?.map(({ id }) => id));
    const own = run.tests?.filter(({ id, isGroup }) => !known.has(id) && !isGroup) ?? [];
    failing.push(...own.filter(({ status }) => status === 'failed'));
    const tests = own.filter(({ status }) => status === 'passed');
    if (tests.length > 0) added.push({ selection, tests, milliseconds: run.milliseconds });
  }
  const passing = added.flatMap(({ tests }) => tests);
  if (passing.length + failing.length === 0)
    return { unusable: 'No new test ran. Put each case in a new test, where the project’s runner finds it.' };
  const found = await catchers(comparison, added, measured);
  return {
    useful: passing.filter(({ id }) => found.has(id)),
    idle: passing.filter(({ id }) => !found.has(id)),
    failing,
  };
}
