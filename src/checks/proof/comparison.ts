import type { Reproduction, Run, TestResult } from '../../domain/proof/proof';
import { changedPaths } from '../../git/changes';
import type { Selection } from '../run-suite';
import type { Runs } from '../runs';
import type { CodeChange } from '../syntax/changed-code';
import { ProofFindings, type LedgerTest } from './findings';
import { MissingFiles } from './missing-files';
import { changeOf } from './special-cases';

/** A change that is being compared with its base. */
export interface Comparison {
  runs: Runs;
  findings: ProofFindings;
  missingFiles: MissingFiles;
  base: string;
  head: string;
  /** The paths that differ between the two. */
  changed: string[];
  /** What it does to the code, read when first needed. */
  change(): Promise<CodeChange>;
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
  const { repository } = runs.options;
  const changed = await changedPaths(repository, base, head);
  let change: Promise<CodeChange> | undefined;
  return {
    runs,
    findings: new ProofFindings(),
    missingFiles: new MissingFiles(runs, head),
    base,
    head,
    changed,
    change: () => (change ??= changeOf(repository, { base, head, changed, reproduction })),
    reproduction,
    done: [],
  };
}

export const withEntry = ({ findings }: Comparison, { suite }: Selection, test: TestResult): LedgerTest => ({
  ...test,
  entry: test.path && /\.\w+$/.test(test.path) ? test.path : findings.command(suite),
});
