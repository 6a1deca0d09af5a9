import type { Reproduction, Run, TestResult } from '../../domain/proof';
import { changedPaths } from '../../git/changes';
import type { Selection } from '../run-suite';
import type { Runs } from '../runs';
import { Findings, type Placed } from './findings';
import { Lacks } from './lacks';

/** A change that is being set against its base. */
export interface Comparison {
  runs: Runs;
  findings: Findings;
  lacks: Lacks;
  base: string;
  head: string;
  /** The paths that differ between the two. */
  changed: string[];
  reproduction: Reproduction | undefined;
  /** The runs of tests with the change, so far. */
  done: { selection: Selection; run: Run }[];
}

export async function comparisonOf(
  runs: Runs,
  base: string,
  head: string,
  reproduction?: Reproduction,
): Promise<Comparison> {
  const changed = await changedPaths(runs.options.repository, base, head);
  return {
    runs,
    findings: new Findings(),
    lacks: new Lacks(runs, head),
    base,
    head,
    changed,
    reproduction,
    done: [],
  };
}

export const placed = ({ findings }: Comparison, { suite }: Selection, test: TestResult): Placed => ({
  ...test,
  entry: test.path && /\.\w+$/.test(test.path) ? test.path : findings.command(suite),
});
