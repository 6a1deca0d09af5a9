import type { Reproduction } from '../../domain/proof/proof';
import { isHang } from '../proof/results';
import { byName } from '../proof/selections';
import type { Runs } from '../runs';
import { bySuite } from '../suites';
import { hasCoverage, runWithCoverage } from './coverage';
import type { LinesRun } from './read';

const MAX_MILLISECONDS = 45_000;

/** The lines that a reproduction's failing tests run. Go watches only their own packages and those of `suspects`. */
export async function linesExecuted(
  runs: Runs,
  { commit, paths, tests }: Pick<Reproduction, 'commit' | 'paths' | 'tests'>,
  suspects: string[],
): Promise<LinesRun> {
  const all: LinesRun = new Map();
  if (tests.some(isHang)) return all;
  await runs.until(Date.now() + MAX_MILLISECONDS, async () => {
    await runs.worktree.moveTo(commit);
    for (const [suite, files] of bySuite(runs.options.checks, paths)) {
      const own = tests.filter(({ path = '' }) => files.includes(path));
      if (own.length === 0 || !hasCoverage(runs, suite)) continue;
      const watched = { paths: suspects, andOthers: true };
      const { lines } = await runWithCoverage(runs, commit, byName({ suite, files }, own), watched);
      for (const [path, some] of lines) all.set(path, new Set([...(all.get(path) ?? []), ...some]));
    }
  });
  return all;
}
