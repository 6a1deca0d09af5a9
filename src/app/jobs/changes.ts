import { LRUCache } from 'lru-cache';
import type { FileChange } from '../../domain/hunks/hunk';
import type { Job } from '../../domain/job/job';
import { changesBetween, commitKept, patchBetween } from '../../git/changes';
import { keepCommit } from '../../git/commits';

/** By the two commits, which never change; the hosts ask again at every event. */
const diffs = new LRUCache<string, FileChange[]>({ max: 16 });

async function diffOf(checkout: string, from: string, to: string): Promise<FileChange[]> {
  const key = `${from}..${to}`;
  const changes = diffs.get(key) ?? (await changesBetween(checkout, from, to));
  diffs.set(key, changes);
  return changes;
}

/** The hunks of the latest round, at any stage. */
export const latestChanges = ({ checkout, delivered, work }: Job) => diffOf(checkout, delivered, work.head);

/** The hunks that were accepted before the latest round or rebase. */
export const earlierChanges = ({ checkout, base, delivered }: Job) =>
  diffOf(checkout, base.commit, delivered);

/** The hunks to review; none before delivery. */
export async function offeredChanges(job: Job): Promise<FileChange[]> {
  const { stage, asker } = job.cursor;
  return [stage, asker].some((one) => one === 'delivery' || one === 'recheck') ? latestChanges(job) : [];
}

/** The commits that the user's decisions come to: what they accepted, and that plus what is still open. */
export async function keptCommits(job: Job): Promise<{ accepted: string; kept: string }> {
  const { checkout, decisions, delivered } = job;
  if (Object.keys(decisions).length === 0) return { accepted: delivered, kept: job.work.head };
  const changes = await offeredChanges(job);
  const accepted = await commitKept(checkout, delivered, changes, ({ id }) => decisions[id] === 'accepted');
  const anyOpen = changes.some(({ hunks }) => hunks.some(({ id }) => !decisions[id]));
  const kept = anyOpen
    ? await commitKept(checkout, delivered, changes, ({ id }) => decisions[id] !== 'rejected')
    : accepted;
  for (const commit of new Set([accepted, kept])) await keepCommit(checkout, job.id, commit);
  return { accepted, kept };
}

/** The job's change, less the rejected hunks, as a patch for `git apply`. */
export async function patchOf(job: Job): Promise<string> {
  return patchBetween(job.checkout, job.base.commit, (await keptCommits(job)).kept);
}
