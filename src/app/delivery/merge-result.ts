import type { Job } from '../../domain/job/job';
import { refsOf, treeOf } from '../../git/commits';
import { mergeTrees, type Merged } from '../../git/merge';
import { contains, mergeBase, resolveCommit } from '../../git/repository';
import { keptCommits } from '../jobs/changes';

/** What merging a pull request would make of its base branch, whose newest commit is `base`. */
export interface MergeResult {
  tree: string;
  base: string;
  /** Files of `tree` that contain git's conflict markers. */
  unmerged: string[];
}

/** The pull request's branch as last seen: with what a hook changed, and what others pushed. */
async function newestOnBranch({ id, checkout }: Job, sent: string): Promise<string> {
  const pushed = await resolveCommit(checkout, `${refsOf(id)}pushed`);
  return pushed && (await contains(checkout, pushed, sent)) ? pushed : sent;
}

/** `change` is the tree of `onto` with the whole change. It asks the remote nothing. */
export async function mergeResult(job: Job, onto: string, change: string, tip: string): Promise<MergeResult> {
  const { checkout } = job;
  const sent = job.delivery?.sent;
  const parent = sent ? await newestOnBranch(job, sent.commit) : onto;
  const branch: Merged = sent
    ? await mergeTrees(checkout, sent.carried, parent, change)
    : { tree: change, conflicts: [] };
  const fork = tip === onto ? tip : ((await mergeBase(checkout, tip, parent)) ?? onto);
  if (fork === tip) return { tree: branch.tree, base: tip, unmerged: branch.conflicts };
  const merged = await mergeTrees(checkout, fork, tip, branch.tree);
  return { tree: merged.tree, base: tip, unmerged: [...branch.conflicts, ...merged.conflicts] };
}

/** The same for a pull request that is open, with the hunks that are not sent yet, on its base as last fetched. */
export async function pullRequestNow(job: Job, onto: string): Promise<MergeResult> {
  const { id, checkout, base } = job;
  const { kept } = await keptCommits(job);
  const change =
    onto === base.commit
      ? await treeOf(checkout, kept)
      : (await mergeTrees(checkout, base.commit, onto, kept)).tree;
  return mergeResult(job, onto, change, (await resolveCommit(checkout, `${refsOf(id)}base`)) ?? onto);
}
