import type { Job } from '../../domain/job/job';
import type { Proof } from '../../domain/proof/proof';
import { canGoStale, withAccepted } from '../../domain/proof/verdict';
import { changedPaths } from '../../git/changes';
import { treeOf } from '../../git/commits';
import { differsOnlyInNotes } from './notes-only';
import { pullRequestNow, type MergeResult } from '../delivery/merge-result';
import { keptTree, treeOnDisk, type KeptTree } from './kept-tree';
import type { Project } from '../project';
import { commitOfTask } from '../stacks/task-commit';

/** The code that the user would get. */
export interface ResultTree extends Partial<KeptTree>, Partial<MergeResult> {
  tree: string;
}

export interface Freshness {
  /** The proof of that code, or else the job's latest. */
  proof: Proof | undefined;
  isStale: boolean;
}

/** The one rule: a proof holds for its own tree, and for no other. */
export function freshnessFor({ work }: Job, tree: string): Freshness {
  const { proof, deliveryProof, acceptedTestChanges } = work;
  if (!proof || proof.tree === tree) return { proof, isStale: false };
  return deliveryProof?.tree === tree
    ? { proof: withAccepted(deliveryProof, acceptedTestChanges), isStale: false }
    : { proof, isStale: true };
}

/** What was delivered, or until then the user's files with the undecided hunks put in. */
export async function resultNow(project: Project, job: Job, readDisk = treeOnDisk): Promise<ResultTree> {
  const { checkout, delivery, stack } = job;
  const commit = stack ? await commitOfTask(project, job, stack.id) : delivery?.applied?.commit;
  if (commit) return { tree: await treeOf(checkout, commit) };
  if (delivery?.pullRequest && delivery.sent) return pullRequestNow(job, delivery.sent.onto);
  const kept = await keptTree(job, await readDisk(checkout));
  const tested = job.work.proof?.tree ?? kept.tree;
  const isTested =
    tested === kept.tree || (await differsOnlyInNotes(job, tested, kept.tree).catch(() => false));
  return isTested ? { ...kept, tree: tested } : kept;
}

/** For a list of jobs: the disk is read once, and a job whose commits are gone counts as stale. */
export function freshnessReader(project: Project): (job: Job) => Promise<Freshness> {
  const disks = new Map<string, Promise<string>>();
  const readDisk = (checkout: string) => {
    const tree = disks.get(checkout) ?? treeOnDisk(checkout);
    disks.set(checkout, tree);
    return tree;
  };
  return async (job) => {
    const { proof } = job.work;
    if (!canGoStale(proof)) return { proof, isStale: false };
    return resultNow(project, job, readDisk).then(
      ({ tree }) => freshnessFor(job, tree),
      () => ({ proof, isStale: true }),
    );
  };
}

/** The files in which `tree` differs from what the tests ran on. None are named if git has dropped that tree. */
export const untestedPaths = ({ checkout }: Job, proof: Proof, tree: string): Promise<string[]> =>
  changedPaths(checkout, proof.tree, tree).catch(() => []);
