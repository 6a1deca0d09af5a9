import type { Base } from '../domain/job/job';
import { badInput } from '../domain/problem';
import type { Settings } from '../domain/settings';
import { changedPaths } from './changes';
import { commitTree, keepCommit } from './commits';
import { resolveCommit } from './repository';
import { snapshotCheckout } from './snapshot';

/** Records what a job starts from. The user's files, index and stashes are only read. */
export async function takeBase(root: string, jobId: string, kind: Settings['base']): Promise<Base> {
  const head = await resolveCommit(root, 'HEAD');
  if (!head) throw badInput('This repository has no commit yet. Commit your files once, then try again.');
  const { tree, leftOut } = await snapshotCheckout(root);
  const uncommitted = await changedPaths(root, head, tree);
  const commit =
    kind === 'head' || uncommitted.length === 0
      ? head
      : await commitTree(root, tree, head, 'Uncommitted work');
  await keepCommit(root, jobId, commit);
  return { commit, head, uncommitted, ...(kind !== 'head' && leftOut.length > 0 && { leftOut }) };
}
