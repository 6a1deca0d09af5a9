import type { Base, Job } from '../../domain/job';
import { takeBase } from '../../git/base';
import { changedPaths } from '../../git/changes';
import { commitTree, keepCommit, treeOf } from '../../git/commits';
import { carryOnto } from '../../git/rebase';
import { keptCommits } from '../changes';
import type { Handler } from './handler';

/**
 * Splits the user's files into a base and, on top of it, the hunks that they accepted and have not committed.
 * In the base those would pass for the user's own work, and no test could fail without them.
 */
async function setAcceptedApart(job: Job, accepted: string, files: Base) {
  const { checkout } = job;
  const { head } = files;
  const whole = { base: files, delivered: files.commit };
  if (accepted === job.base.commit || files.commit === head) return whole;
  const without = await carryOnto(checkout, job.base.commit, head, accepted)
    .then((withAccepted) => carryOnto(checkout, withAccepted, files.commit, head))
    // Hunks that are entangled with uncommitted work cannot be told from it.
    .catch(() => undefined);
  if (!without) return whole;
  const tree = await treeOf(checkout, without);
  const uncommitted = await changedPaths(checkout, head, tree);
  const commit = uncommitted.length > 0 ? await commitTree(checkout, tree, head, 'Uncommitted work') : head;
  const delivered = await commitTree(
    checkout,
    await treeOf(checkout, files.commit),
    commit,
    'Accepted hunks',
  );
  await keepCommit(checkout, job.id, delivered);
  return { base: { commit, head, uncommitted }, delivered };
}

/** The proof stays, and shows as stale: it is bound to the old tree. */
export const rebase: Handler<'rebase'> = async ({ store, host }, job) => {
  const { checkout, work } = job;
  const { accepted, kept } = await keptCommits(job);
  const files = await takeBase(checkout, job.id, host.settings().base);
  const { base, delivered } = await setAcceptedApart(job, accepted, files);
  const carry = async (commit: string, onto: string) => {
    const carried = await carryOnto(checkout, job.base.commit, onto, commit);
    await keepCommit(checkout, job.id, carried);
    return carried;
  };
  const head = await carry(kept, delivered);
  const reproduction = work.reproduction && {
    ...work.reproduction,
    commit: await carry(work.reproduction.commit, base.commit),
    tests: [],
  };
  return store.jobs.update(job, {
    base,
    delivered,
    decisions: {},
    work: { ...work, head, reproduction, checks: undefined, best: undefined, tried: [] },
  });
};
