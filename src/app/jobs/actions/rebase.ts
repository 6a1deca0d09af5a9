import type { Base, Job } from '../../../domain/job/job';
import { send } from '../../../engine/advance';
import { takeBase } from '../../../git/base';
import { changedPaths } from '../../../git/changes';
import { commitTree, haveSameFiles, keepCommit, treeOf } from '../../../git/commits';
import { mergePreferringTheirs } from '../../../git/overlay';
import { rebaseOnto, conflictWithNewerWork } from '../../../git/rebase';
import { keptCommits } from '../changes';
import { withWholeChange } from '../kept-tree';
import type { Handler } from './handler';

/**
 * Splits the user's files into a base and, on top of it, the hunks that they accepted and have not committed.
 * In the base those would pass for the user's own work, and no test could fail without them.
 */
async function setAcceptedApart(job: Job, accepted: string, files: Base) {
  const { checkout, base } = job;
  const { head } = files;
  const whole = { base: files, delivered: files.commit };
  if (accepted === base.commit) return whole;
  const ownWork = await mergePreferringTheirs(checkout, base.head, base.commit, head);
  const moved = await commitTree(checkout, ownWork, head, 'Uncommitted work');
  const withAccepted = await rebaseOnto(checkout, base.commit, moved, accepted);
  if (files.uncommitted.length === 0) return whole;
  // The setting leaves uncommitted work out of the base.
  if (files.commit === head) return { base: files, delivered: withAccepted };

  // Where the user has edited an accepted hunk, all that is new in that file stays with the change.
  const tree = await mergePreferringTheirs(checkout, withAccepted, files.commit, moved);
  const uncommitted = await changedPaths(checkout, head, tree);
  const commit = uncommitted.length > 0 ? await commitTree(checkout, tree, head, 'Uncommitted work') : head;
  const onDisk = await treeOf(checkout, files.commit);
  const delivered = tree === onDisk ? commit : await commitTree(checkout, onDisk, commit, 'Accepted hunks');
  return { base: { ...files, commit, uncommitted }, delivered };
}

/** `delivered` with the hunks that it lacks, which the user then reviews. */
async function carryChange(job: Job, kept: string, delivered: string) {
  const { checkout } = job;
  const { tree, conflicts } = await withWholeChange(job, kept, await treeOf(checkout, delivered));
  if (conflicts.length > 0) throw conflictWithNewerWork([...new Set(conflicts.map(({ path }) => path))]);
  return (await haveSameFiles(checkout, tree, delivered))
    ? delivered
    : commitTree(checkout, tree, delivered, 'Rebase the change');
}

/** The proof stays, and shows as stale: it is bound to the old tree. */
export const rebase: Handler<'rebase'> = async ({ store, host }, job) => {
  const { checkout, work } = job;
  const commits = await keptCommits(job);
  const files = await takeBase(checkout, job.id, host.settings().base);
  const { base, delivered } = await setAcceptedApart(job, commits.accepted, files);
  const head = await carryChange(job, commits.kept, delivered);
  const reproduction = work.reproduction && {
    ...work.reproduction,
    commit: await rebaseOnto(checkout, job.base.commit, base.commit, work.reproduction.commit),
    tests: [],
  };
  for (const commit of [head, reproduction?.commit ?? head]) await keepCommit(checkout, job.id, commit);
  return send(
    store,
    job,
    { type: 'rebase' },
    {
      base,
      delivered,
      decisions: {},

      work: { ...work, head, reproduction, checks: undefined, best: undefined, tried: [] },
    },
  );
};
