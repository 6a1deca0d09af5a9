import type { Suite } from '../../domain/proof/checks';
import type { Selection } from '../run-suite';
import { bySuite, isNamedAsATest, testFilesOf } from '../suites';
import { isTestFile } from '../tree';
import type { Comparison } from './comparison';
import { readersOf, stemOf } from './proximity';
import { withNames } from './selections';

export const selectionsOf = ({ runs }: Comparison, files: string[]): Selection[] =>
  [...bySuite(runs.options.checks, files)].map(([suite, own]) =>
    suite.runner === 'other' ? { suite } : { suite, files: own },
  );

/** Sorts the changed paths of `commit` that belong to tests into files that a runner takes, and what those read. */
export async function changedTestsIn(comparison: Comparison, commit: string, suites: Suite[]) {
  const { runs, changed } = comparison;
  const { paths } = await runs.tree(commit);
  const all = suites.flatMap((suite) => testFilesOf(runs.options.checks, suite, paths));
  const known = new Set(all);
  const there = changed.filter((path) => paths.has(path));
  const files = there.filter((path) => known.has(path) && isTestFile(path));
  const others = there.filter((path) => isTestFile(path) && !known.has(path));
  return {
    all,
    files,
    /** Named as tests, but not among those that the project's test command runs. */
    excluded: others.filter(isNamedAsATest),
    /** Helpers, fixtures, snapshots and tests that are data. */
    support: others.filter((path) => !isNamedAsATest(path)),
  };
}

/** The tests that read these files. A test that is made from a data file usually bears its name. */
export async function selectionsReading(comparison: Comparison, support: string[], tests: string[]) {
  if (support.length === 0) return [];
  const readers = await readersOf(comparison, support, tests);
  return selectionsOf(comparison, readers).map((selection) => withNames(selection, support.map(stemOf)));
}
