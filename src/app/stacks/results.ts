import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { entryIn } from '../../domain/stack/edit';
import { hasStarted, titleOf, type StartedEntry, type Entry, type Stack } from '../../domain/stack/stack';
import { send } from '../../engine/advance';
import { commitTree, keepCommit, treeOf } from '../../git/commits';
import { mergeTrees } from '../../git/merge';
import { contains } from '../../git/repository';
import { changedFiles, moveBranches, type Branch } from './branches';
import type { Project } from '../project';
import { branchesOfStack, worktreeOf } from './context';

/** Where an entry's work stands: on its branch, or if the user has deleted that, where it last did. */
export const tipOf = ({ run }: StartedEntry, branches: Map<string, Branch>) =>
  branches.get(run.branch)?.tip ?? run.result ?? run.base;

export function changeEntry(
  { store }: Project,
  stackId: string,
  entryId: string,
  changes: Partial<Entry>,
): Stack {
  return store.stacks.change(stackId, (stack) => {
    const { entry, index } = entryIn(stack, entryId);
    return { entries: stack.entries.with(index, { ...entry, ...changes }) };
  });
}

/** Makes `commit` what the next entry builds on. */
export async function recordResult(
  project: Project,
  stack: Stack,
  { id, run }: StartedEntry,
  commit: string,
): Promise<Stack> {
  await keepCommit(stack.checkout, stack.id, commit);
  const files = await changedFiles(stack.checkout, run.base, commit);
  return changeEntry(project, stack.id, id, { run: { ...run, result: commit, files } });
}

export const hasSuccessor = (stack: Stack, entryId: string) =>
  stack.entries[entryIn(stack, entryId).index + 1]?.run !== undefined;

/** Puts a finished job's change on its entry's branch as one commit, on top of whatever the user has put there. */
export async function commitJobResult(
  project: Project,
  stack: Stack,
  entry: StartedEntry,
  job: Job,
): Promise<void> {
  const { checkout } = stack;
  const { run } = entry;
  const branches = await branchesOfStack(stack);
  const tip = tipOf(entry, branches);
  const { tree, conflicts } = await mergeTrees(checkout, run.taken ?? run.base, tip, job.work.head);
  if (conflicts.length > 0) {
    throw badInput(
      `The job’s change conflicts with what was edited by hand on ${run.branch}, in ${conflicts.join(', ')}. Go back to that task; both versions stay recoverable.`,
    );
  }
  const message = run.taken ? `Revise: ${titleOf(entry)}` : titleOf(entry);
  const commit =
    tree === (await treeOf(checkout, tip)) ? tip : await commitTree(checkout, tree, tip, message);
  for (const kept of [commit, job.work.head]) await keepCommit(checkout, stack.id, kept);
  await moveBranches(checkout, [{ name: run.branch, from: branches.get(run.branch), to: commit }]);

  const taken = { ...entry, run: { ...run, taken: job.work.head } };
  if (hasSuccessor(stack, entry.id)) changeEntry(project, stack.id, entry.id, taken);
  else await recordResult(project, stack, taken, commit);
  send(project.store, job, { type: 'joinedStack' });
}

/** Puts an entry's branch in the stack's worktree, and pauses the stack until the user continues. */
export async function openForEditing(project: Project, stack: Stack, entry: StartedEntry): Promise<void> {
  const tip = tipOf(entry, await branchesOfStack(stack));
  await keepCommit(stack.checkout, stack.id, tip);
  await keepLateEdits(project, stack);
  await worktreeOf(project, stack.id, 'by-hand').open(entry.run.branch, tip);
  project.store.stacks.change(stack.id, () => ({ byHand: entry.id }));
}

/** The user may have kept typing in the worktree after the stack took their work. That is kept as superseded. */
export async function keepLateEdits(project: Project, stack: Stack): Promise<void> {
  const worktree = worktreeOf(project, stack.id, 'by-hand');
  const commit = await worktree.collect('Left in the worktree');
  const base = stack.collected;
  if (!commit || !base || commit === base) return;
  const branch = `${stack.base?.stem ?? 'stack'}-worktree`;
  project.store.stacks.change(stack.id, ({ superseded }) => ({
    collected: commit,
    superseded: [
      ...superseded,
      { id: commit.slice(0, 8), title: 'Left in the worktree', branch, base, commit },
    ],
  }));
}

/** Puts the work that was done by hand on its entry's branch. Returns that entry and its branch's new tip. */
export async function collectEdits(
  project: Project,
  stack: Stack,
): Promise<{ entry: StartedEntry; tip: string } | undefined> {
  const entry = stack.entries.filter(hasStarted).find(({ id }) => id === stack.byHand);
  if (!entry) return undefined;
  const worktree = worktreeOf(project, stack.id, 'by-hand');
  const message = entry.kind === 'pause' ? titleOf(entry) : `Edit: ${titleOf(entry)}`;
  const collected = await worktree.collect(message);
  // A deleted folder would still hold on to its branch.
  if (!collected) await worktree.remove();
  const branches = await branchesOfStack(stack);
  const onBranch = tipOf(entry, branches);
  // The user may have left the worktree and committed to the branch elsewhere.
  const isElsewhere = !collected || (await contains(stack.checkout, onBranch, collected));
  const tip = isElsewhere ? onBranch : collected;
  const from = branches.get(entry.run.branch);
  if (from) await keepCommit(stack.checkout, stack.id, from.tip);
  await moveBranches(stack.checkout, [{ name: entry.run.branch, from, to: tip }]);
  project.store.stacks.change(stack.id, () => ({ byHand: undefined, collected }));
  return { entry, tip };
}
