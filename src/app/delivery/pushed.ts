import type { Delivery } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { listed } from '../../domain/text';
import { changedPaths, commitPathsFrom } from '../../git/changes';
import { commitTree, haveSameFiles, keepCommit, treeOf } from '../../git/commits';
import { mergeTrees } from '../../git/merge';
import { keptCommits } from '../jobs/changes';
import type { Project } from '../project';
import { remoteBranchOf } from './branch';
import { findDestination } from './destination';
import { fetchPushed } from './publish';

/**
 * The job's change with what a hook or a colleague has since made of its files on the pull request. Comments are
 * about that code, and a round on any other would conflict with it. Undefined if it is as it was sent.
 */
export async function withPushedChanges(
  project: Project,
  job: Job,
): Promise<{ head: string; delivery: Delivery } | undefined> {
  const { checkout, id } = job;
  const branch = remoteBranchOf(project, job);
  const { sent, source, base, pullRequest } = job.delivery ?? {};
  if (!sent || !source) return undefined;
  const destination = await findDestination(project, id, pullRequest ? { pullRequest } : { base });
  const tip = await fetchPushed({ root: checkout, jobId: id, branch }, await destination.gitRemote(source));
  if (!tip) return undefined;
  const paths = await changedPaths(checkout, sent.onto, sent.carried);
  const pushed = await commitPathsFrom(checkout, sent.carried, tip, paths, 'What was pushed');
  if (await haveSameFiles(checkout, pushed, sent.carried)) return undefined;

  const { kept } = await keptCommits(job);
  const { tree, conflicts } = await mergeTrees(checkout, sent.carried, kept, pushed);
  if (conflicts.length > 0)
    throw badInput(
      `Commits pushed to ${branch} conflict with hunks that you have not pushed, in ${listed(conflicts)}. Reject those hunks first.`,
    );
  const head = await commitTree(checkout, tree, kept, 'Take in what was pushed');
  const carried = await commitTree(checkout, await treeOf(checkout, pushed), sent.onto, 'The whole change');
  for (const commit of [head, carried]) await keepCommit(checkout, id, commit);
  return { head, delivery: { sent: { ...sent, carried }, made: undefined } };
}
