import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { FileChange } from '../domain/hunk';
import { documentLines, placeHunks } from '../domain/hunk-placement';
import type { Job } from '../domain/job';
import { keptFiles, treeWith } from '../git/changes';
import { treeOf } from '../git/commits';
import { offeredChanges } from './changes';

/** A file in which the user has accepted hunks, as they have saved it, with the hunks still open put in. */
async function asTheUserHasIt(
  { checkout, decisions }: Job,
  change: FileChange,
  expected: string | undefined,
): Promise<string | undefined> {
  const text = await readFile(path.join(checkout, change.path), 'utf8').catch(() => undefined);
  if (text === undefined) return undefined;
  const accepted = new Set(Object.keys(decisions).filter((id) => decisions[id] === 'accepted'));
  const lines = documentLines(text);
  if (change.action === 'change') {
    for (const { hunk, state, start, end, added } of placeHunks(change, text, accepted).toReversed()) {
      if (state === 'open' && decisions[hunk.id] !== 'rejected') lines.splice(start, end - start, ...added);
    }
  }
  // A checkout may differ from git's text in its line endings alone.
  if (expected !== undefined && lines.join('\n') === documentLines(expected).join('\n')) return expected;
  return lines.join(change.after.includes('\r\n') ? '\r\n' : '\n');
}

let last = { key: '', tree: '' };

/** The hash of exactly what the user has kept: no rejected hunk, and their edits to those they accepted. */
export async function keptTree(job: Job): Promise<string> {
  const { checkout, decisions, delivered, work } = job;
  const changes = await offeredChanges(job);
  const files = keptFiles(changes, ({ id }) => decisions[id] !== 'rejected');
  for (const change of changes.filter(({ hunks }) => hunks.some(({ id }) => decisions[id] === 'accepted'))) {
    files.set(change.path, await asTheUserHasIt(job, change, files.get(change.path)));
  }
  const untouched = changes.every(
    ({ path: name, action, after }) =>
      files.has(name) && files.get(name) === (action === 'delete' ? undefined : after),
  );
  const key = JSON.stringify([checkout, work.head, delivered, untouched || [...files]]);
  if (key === last.key) return last.tree;
  const tree = await (untouched ? treeOf(checkout, work.head) : treeWith(checkout, delivered, files));
  last = { key, tree };
  return tree;
}

export const proofIsStale = async (job: Job) => job.work.proof?.tree !== (await keptTree(job));
