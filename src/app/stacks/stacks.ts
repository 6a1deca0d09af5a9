import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Delivery } from '../../domain/delivery';
import { edited, StackEdit } from '../../domain/stack/edit';
import { hasStarted, Stack } from '../../domain/stack/stack';
import { send } from '../../engine/advance';
import { forgetCommits } from '../../git/commits';
import { moveBranches } from './branches';
import { newId } from '../../store/columns';
import { keepHandWork } from '../jobs/discard';
import { deleteIssue } from '../tracker/issues';
import type { Project } from '../project';
import { branchesOfStack, folderOf, jobsOf, lockOf, withStack, worktreeOf } from './context';

/** A stack is stored from its first keystroke, which is what makes a draft survive a reload. */
export function createStack({ store, repository, engine }: Project, edits: StackEdit[] = []): Stack {
  const blank = Stack.parse({
    id: newId(4),
    checkout: repository.root,
    name: '',
    entries: [],
    status: 'stopped',
  });
  const stack = edits.reduce((draft, edit) => edited(draft, StackEdit.parse(edit), newId), blank);
  store.stacks.save(stack);
  engine.changed();
  return stack;
}

export function editStack({ store, engine }: Project, stackId: string, edit: StackEdit): Stack {
  const stack = store.stacks.change(stackId, (stored) => edited(stored, StackEdit.parse(edit), newId));
  engine.changed();
  return stack;
}

/** Removes what only a stack that is still in progress needs. */
async function removeCaches(project: Project, stackId: string): Promise<void> {
  await project.stackIndexes.release(stackId);
  for (const use of ['indexed', 'landing'] as const) await worktreeOf(project, stackId, use).remove();
  await rm(path.join(folderOf(project, stackId), 'index'), { recursive: true, force: true, maxRetries: 3 });
}

/** Ends a stack whose work is merged: in the checkout as `applied`, or else on the forge. */
export async function markMerged(
  project: Project,
  stack: Stack,
  applied?: Delivery['applied'],
): Promise<void> {
  const { store } = project;
  store.transaction(() => {
    store.stacks.change(stack.id, () => ({ status: 'landed', problem: undefined }));
    for (const job of jobsOf(project, stack).values()) {
      store.issues.save({ ...store.issues.get(job.issueId), status: 'closed' });
      if (applied) send(store, job, { type: 'stackApplied' }, { delivery: { applied } });
    }
  });
  await removeCaches(project, stack.id);
}

/** Removes it with its chat, jobs, branches and superseded work. A branch that the user has checked out stays. */
export async function deleteStack(project: Project, stackId: string): Promise<void> {
  const { store } = project;
  await withStack(project, stackId, async (stack) => {
    store.stacks.change(stackId, () => ({ status: 'stopped' }));
    const issueIds = [...stack.entries, ...stack.superseded].flatMap(({ issueId }) => issueId ?? []);
    for (const id of new Set(issueIds)) await deleteIssue(project, id);
    await removeCaches(project, stackId);
    const byHand = worktreeOf(project, stackId, 'by-hand');
    await keepHandWork(project, byHand);
    await byHand.remove();
    await rm(folderOf(project, stackId), { recursive: true, force: true, maxRetries: 3 });
    const branches = await branchesOfStack(stack);
    const moves = stack.entries
      .filter(hasStarted)
      .map(({ run }) => ({ name: run.branch, from: branches.get(run.branch), to: undefined }));
    await moveBranches(
      stack.checkout,
      moves.filter(({ from }) => !from?.checkedOutAt),
    );
    await forgetCommits(stack.checkout, stackId);
    store.stacks.remove(stackId);
  });
  // Windows refuses while another window has it open, and an empty file left behind does no harm.
  await rm(lockOf(project, stackId), { force: true }).catch(() => undefined);
}

export const getStack = ({ store }: Project, stackId: string): Stack => store.stacks.get(stackId);

/** A stack that nobody has used yet, so that opening the planner twice leaves no empty one behind. */
export const emptyStack = (project: Project): Stack =>
  project.store.stacks
    .list(project.repository.root)
    .find(
      ({ id, name, entries }) => !name && entries.length === 0 && listStackChat(project, id).length === 0,
    ) ?? createStack(project);

export const listStackChat = ({ store }: Project, stackId: string) => store.stacks.turns(stackId);

export const clearStackChat = ({ store }: Project, stackId: string): void => store.stacks.clearTurns(stackId);
