import type { Ledger } from '../../domain/proof/ledger';
import type { Runs } from '../runs';
import { testFilesOf } from '../suites';
import { runAndCompare } from './compare';
import { comparisonOf } from './comparison';
import { unlessNotReady } from './suite-runs';

const SAMPLE = 3;
const LONGEST_RUN = 45_000;

/** Runs a few files of each test suite at `commit`, spread over its folders, to see whether the worktree can. */
export async function trySuites(runs: Runs, commit: string): Promise<Pick<Ledger, 'files' | 'commands'>> {
  const { checks } = runs.options;
  const comparison = await comparisonOf(runs, commit, commit);
  for (const suite of checks.suites.filter(({ kind }) => kind === 'test')) {
    const all = suite.runner === 'other' ? [] : testFilesOf(checks, suite, (await runs.tree(commit)).paths);
    const files = all.filter((_, at) => at % Math.ceil(all.length / SAMPLE) === 0);
    comparison.findings.expect(files);
    const selection = files.length > 0 ? { suite, files } : { suite };
    await unlessNotReady(comparison, suite, () =>
      runAndCompare(comparison, selection, { most: LONGEST_RUN }),
    );
  }
  const { files, commands } = comparison.findings.ledger(() => undefined);
  return { files, commands };
}
