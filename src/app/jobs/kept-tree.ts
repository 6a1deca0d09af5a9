import { applyPlaced } from '../../domain/hunks/apply-placed';
import type { Hunk } from '../../domain/hunks/hunk';
import type { Job } from '../../domain/job/job';
import { changedPaths, treeWithTexts } from '../../git/changes';
import { commitTree, keepCommit, treeOf } from '../../git/commits';
import { textLike } from '../../git/file-change';
import { mergeTrees } from '../../git/merge';
import { overlay } from '../../git/overlay';
import { readFiles } from '../../git/trees';
import { snapshotCheckout } from '../../git/snapshot';
import { keptCommits, latestChanges } from './changes';

/** The tree of the user's files as they are saved, read just as a job's base is. */
export const treeOnDisk = async (checkout: string) => (await snapshotCheckout(checkout)).tree;

export interface KeptTree {
  tree: string;
  /** The undecided hunks that it holds and the user's files lack. */
  undecided: Hunk[];
  /** The undecided hunks that it lacks, because the user's files differ at those lines. */
  conflicts: Hunk[];
}

/**
 * `files` as they would be after Accept All. A decision only says that a hunk has been reviewed: whether it is in
 * the files, the files alone say.
 */
export async function keptTree(job: Job, files: string): Promise<KeptTree> {
  const { checkout, decisions, delivered, work } = job;
  const changes = (await latestChanges(job)).filter(({ hunks }) => hunks.some(({ id }) => !decisions[id]));
  if (changes.length === 0) return { tree: files, undecided: [], conflicts: [] };
  if (Object.keys(decisions).length === 0 && files === (await treeOf(checkout, delivered))) {
    const undecided = changes.flatMap(({ hunks }) => hunks);
    return { tree: await treeOf(checkout, work.head), undecided, conflicts: [] };
  }

  const accepted = new Set(Object.keys(decisions).filter((id) => decisions[id] === 'accepted'));
  const paths = changes.map(({ path }) => path);
  const contents = await readFiles(checkout, files, paths);
  const results = await Promise.all(
    changes.map(async (change) => {
      const open = change.hunks.filter(({ id }) => !decisions[id]);
      const text = await textLike(change, contents.get(change.path));
      return { change, ...applyPlaced(change, text, open, accepted) };
    }),
  );
  const written = results.filter(({ added }) => added.length > 0);
  return {
    tree: await treeWithTexts(checkout, files, written),
    undecided: results.flatMap(({ added }) => added),
    conflicts: results.flatMap(({ conflicts }) => conflicts),
  };
}

/**
 * `files` with all of the change in `kept` that they lack, accepted hunks that were stashed or undone included.
 * Where the user has changed the same lines, their version stays.
 */
export async function withWholeChange(job: Job, kept: string, files: string) {
  const { checkout, base } = job;
  const { tree, conflicts: disputed } = await mergeTrees(checkout, base.commit, files, kept);
  if (disputed.length === 0) return { tree, conflicts: [] };
  const placed = await keptTree(job, files);
  return {
    tree: await overlay(checkout, tree, placed.tree, disputed),
    conflicts: placed.conflicts.filter(({ path }) => disputed.includes(path)),
  };
}

/**
 * What a further round starts from: `keptCommits`, with each file in which a hunk was accepted as the user has saved it.
 * `conflicts` are the undecided hunks that gave way to their edits.
 */
export async function commitsAsSaved(
  job: Job,
): Promise<{ accepted: string; kept: string; conflicts: Hunk[] }> {
  const { id, checkout, base } = job;
  const decided = { ...(await keptCommits(job)), conflicts: [] };
  if (decided.accepted === base.commit || job.delivery?.pullRequest) return decided;

  const files = await treeOnDisk(checkout);
  const [accepted, edited, committed] = await Promise.all([
    changedPaths(checkout, base.commit, decided.accepted),
    changedPaths(checkout, decided.accepted, files),
    changedPaths(checkout, base.head, 'HEAD'),
  ]);
  // What a pull or another branch has brought is no part of the change. It takes a rebase.
  const paths = accepted.filter((path) => edited.includes(path) && !committed.includes(path));
  if (paths.length === 0) return decided;

  const saved = await overlay(checkout, decided.accepted, files, paths);
  const { tree, conflicts } = await withWholeChange(job, decided.kept, saved);
  const isUndone = saved === (await treeOf(checkout, base.commit));
  const asSaved = isUndone
    ? base.commit
    : await commitTree(checkout, saved, decided.accepted, 'What was saved');
  const kept = tree === saved ? asSaved : await commitTree(checkout, tree, asSaved, 'What was kept');
  await keepCommit(checkout, id, kept);
  return { accepted: asSaved, kept, conflicts };
}
