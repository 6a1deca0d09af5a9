import type { Job } from '../../domain/job/job';
import type { Reproduction } from '../../domain/proof/proof';
import { commitTree, keepCommit } from '../../git/commits';
import { overlay } from '../../git/overlay';
import { listTree } from '../../git/trees';

/**
 * The reproduction to judge `commit` by, on `base`. A test that the user has edited counts as they have it, and like
 * one on another base must fail there again. One that they have left out is run as it was written.
 */
export async function reproductionFor(
  job: Job,
  commit: string,
  base = job.base.commit,
): Promise<Reproduction | undefined> {
  const { id, checkout, work } = job;
  const { reproduction } = work;
  if (!reproduction) return undefined;
  const [before, written, offered, kept] = await Promise.all([
    listTree(checkout, base),
    listTree(checkout, reproduction.commit),
    listTree(checkout, work.head),
    listTree(checkout, commit),
  ]);
  // The coder may have rewritten an outdated test there. Only the user's edits replace the reproduction.
  const byCoder = (path: string) =>
    work.outdatedTests.some(({ files }) => files.includes(path)) ? offered.get(path)?.id : undefined;
  const edited = reproduction.paths.filter(
    (path) =>
      ![undefined, written.get(path)?.id, before.get(path)?.id, byCoder(path)].includes(kept.get(path)?.id),
  );
  if (edited.length === 0 && base === job.base.commit) return reproduction;

  const asWritten = reproduction.source === 'existing' ? [] : reproduction.paths;
  const tree = await overlay(
    checkout,
    await overlay(checkout, base, reproduction.commit, asWritten),
    commit,
    edited,
  );
  const withTests = await commitTree(checkout, tree, base, 'The tests as they were kept');
  await keepCommit(checkout, id, withTests);
  return { ...reproduction, commit: withTests, tests: [] };
}
