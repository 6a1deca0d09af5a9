import type { Base } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import type { ChangedFile } from '../../domain/stack/stack';
import { slugOf } from '../../git/branch';
import { keepCommit } from '../../git/commits';
import { gitFields } from '../../git/run';
import { gitLocking } from '../../git/staging';

export interface Branch {
  tip: string;
  /** The checkout that has it checked out, if any. */
  checkedOutAt: string | undefined;
}

/** The branches `stem-…`, by name. */
export async function branchesOf(root: string, stem: string): Promise<Map<string, Branch>> {
  const format = '--format=%(refname:lstrip=2) %(objectname) %(worktreepath)%00';
  const rows = await gitFields(root, [
    'for-each-ref',
    format,
    `refs/heads/${stem}-*`,
    `refs/heads/${stem}-*/**`,
  ]);
  return new Map(
    rows.map((row) => {
      const [name = '', tip = '', ...folder] = row.trimStart().split(' ');
      return [name, { tip, checkedOutAt: folder.join(' ') || undefined }];
    }),
  );
}

/** A stem such as `charge-customer`, after which no branch and no other stack is numbered. */
export async function freeStem(
  root: string,
  name: string,
  stackId: string,
  taken: string[],
): Promise<string> {
  const stem = slugOf(name) || 'stack';
  const isNumbered = (branch: string) => /^\d+(\/|$)/.test(branch.slice(stem.length + 1));
  const inUse = taken.includes(stem) || [...(await branchesOf(root, stem)).keys()].some(isNumbered);
  return inUse ? `${stem}-${stackId}` : stem;
}

export interface BranchMove {
  name: string;
  /** As it was last read; undefined if it did not exist. */
  from: Branch | undefined;
  /** Undefined deletes it. */
  to: string | undefined;
}

/** Moving a branch under a checkout would change what that checkout shows as uncommitted. */
export function checkNotCheckedOut(name: string, branch: Branch | undefined): void {
  if (!branch?.checkedOutAt) return;
  throw badInput(`${name} is checked out in ${branch.checkedOutAt}. Switch to another branch there first.`);
}

/** Makes all the moves or none. A branch that has moved since it was read fails them. */
export async function moveBranches(root: string, moves: BranchMove[]): Promise<void> {
  const commands = moves
    .filter(({ from, to }) => from?.tip !== to)
    .map(({ name, from, to }) => {
      checkNotCheckedOut(name, from);
      if (!from) return `create refs/heads/${name} ${to ?? ''}\n`;
      return to ? `update refs/heads/${name} ${to} ${from.tip}\n` : `delete refs/heads/${name} ${from.tip}\n`;
    });
  if (commands.length === 0) return;
  const locked = [...moves.map(({ name }) => `refs/heads/${name}`), 'packed-refs'];
  await gitLocking(root, locked, ['update-ref', '--stdin'], { input: commands.join('') });
}

/** The base of a job that builds on a stack's commit rather than on the checkout. */
export async function baseAt(root: string, jobId: string, commit: string): Promise<Base> {
  await keepCommit(root, jobId, commit);
  return { commit, head: commit, uncommitted: [] };
}

export async function changedFiles(root: string, from: string, to: string): Promise<ChangedFile[]> {
  const rows = await gitFields(root, ['diff-tree', '-r', '-z', '--no-renames', '--numstat', from, to]);
  return rows.map((row) => {
    const [added, removed, ...name] = row.split('\t');
    return { path: name.join('\t'), added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}
