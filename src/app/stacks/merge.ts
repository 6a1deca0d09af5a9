import { badInput } from '../../domain/problem';
import { hasStarted, nameOf, titleOf, type StartedEntry, type Stack } from '../../domain/stack/stack';
import type { MergeMethod, StackMergePreview } from '../../protocol/stack-view';
import { keepCommit } from '../../git/commits';
import { advanceCheckout } from '../../git/land';
import { recommit } from '../../git/replay';
import { moveBranches } from './branches';
import { commitAsUser, mergeAsUser, type CommitContext } from '../../git/user';
import { commitMessage, textOfMessage } from '../delivery/message';
import type { Project } from '../project';
import { withStack, worktreeOf } from './context';
import { planMerge, type MergePlan } from './plan-merge';
import { recordResult, keepLateEdits, tipOf } from './results';
import { markMerged } from './stacks';

/** Says what merging would do, and what stands in its way. It changes nothing. */
export async function previewStackMerge(project: Project, stackId: string): Promise<StackMergePreview> {
  return (await planMerge(project, project.store.stacks.get(stackId))).preview;
}

function checkPossible(
  { merges, obstacles, mayMerge, key }: StackMergePreview,
  method: MergeMethod,
  seen = key,
): void {
  if (seen !== key)
    throw badInput('The stack or your branch has changed since the preview. Look at it again.');
  const conflicts = merges.flatMap(({ branch, into, conflicts: paths }, index) => {
    if (paths.length === 0) return [];
    return index < merges.length - 1
      ? `${branch} conflicts with ${into} in ${paths.join(', ')}. Edit that branch by hand, or run its task again.`
      : `The stack conflicts with ${into} in ${paths.join(', ')}. Edit the last task by hand, and merge ${into} there.`;
  });
  if (conflicts.length > 0) throw badInput(`${conflicts.join(' ')} Nothing was changed.`);
  if (obstacles.length > 0) throw badInput(obstacles.join(' '));
  if (method === 'merge' && !mayMerge)
    throw badInput('Your branch lacks the commit that the stack started on. Squash it instead.');
}

export async function messageFor(
  project: Project,
  stack: Stack,
  entry: StartedEntry,
  title: string,
): Promise<string> {
  const work = entry.run.jobId ? project.store.jobs.find(entry.run.jobId)?.work : undefined;
  const isTheTask = !title || title === titleOf(entry);
  const paragraphs = isTheTask && work?.plan ? [work.plan.summary] : [];
  const paths = entry.run.files.map(({ path }) => path);
  const type = work?.intake?.type ?? 'other';
  return textOfMessage(
    await commitMessage(stack.checkout, { title: title || titleOf(entry), paragraphs, type, paths }),
  );
}

/** Returns the last commit of the last branch, with every commit under it the user's own. */
async function commitAll(
  project: Project,
  stack: Stack,
  { base, commits }: MergePlan,
  context: CommitContext,
): Promise<string> {
  const worktree = worktreeOf(project, stack.id, 'landing');
  let top = base;
  for (const { entry, commit, from, to } of commits) {
    if (commit.author && commit.parent === top) top = commit.id;
    else {
      const message = commit.author
        ? commit.message
        : await messageFor(project, stack, entry, commit.message);
      await worktree.resetTo(top);
      top = await recommit(context, { ...commit, message }, { from, to });
    }
  }
  await keepCommit(stack.checkout, stack.id, top);
  return top;
}

async function mergeBranches(
  project: Project,
  stack: Stack,
  plan: MergePlan,
  context: CommitContext,
): Promise<string> {
  const { intoCheckout, branches, preview } = plan;
  const top = await commitAll(project, stack, plan, context);
  await worktreeOf(project, stack.id, 'landing').resetTo(intoCheckout.head);
  const commit = await mergeAsUser(context, top, `Merge branch '${preview.merges.at(-1)?.branch ?? ''}'`);
  // Each branch now descends from the one before, so merging it into that one is a fast-forward.
  const moves = preview.merges.map(({ branch }) => ({ name: branch, from: branches.get(branch), to: top }));
  await moveBranches(stack.checkout, moves);
  try {
    await advanceCheckout(stack.checkout, intoCheckout, commit);
  } catch (error) {
    const merged = { tip: top, checkedOutAt: undefined };
    await moveBranches(
      stack.checkout,
      moves.map(({ name, from }) => ({ name, from: merged, to: from?.tip })),
    );
    throw error;
  }
  return commit;
}

async function squash(
  project: Project,
  stack: Stack,
  { intoCheckout }: MergePlan,
  context: CommitContext,
): Promise<string> {
  const paragraphs = stack.entries.filter(({ run }) => run?.files.length).map(titleOf);
  const message = await commitMessage(stack.checkout, {
    title: nameOf(stack),
    paragraphs,
    type: 'feature',
    paths: intoCheckout.paths,
  });
  await worktreeOf(project, stack.id, 'landing').resetTo(intoCheckout.head);
  const commit = await commitAsUser(context, intoCheckout.tree, textOfMessage(message));
  await advanceCheckout(stack.checkout, intoCheckout, commit);
  return commit;
}

/**
 * Merges each branch into the one before, last first, then the first into the user's branch. Every commit is made
 * in a worktree first, so a hook or a signer that fails leaves all as it was. `seen` is the key of the preview.
 */
export function mergeStack(
  project: Project,
  stackId: string,
  method: MergeMethod,
  seen?: string,
): Promise<StackMergePreview> {
  return withStack(project, stackId, async (stack) => {
    const plan = await planMerge(project, stack);
    checkPossible(plan.preview, method, seen);
    await keepLateEdits(project, stack);
    const worktree = worktreeOf(project, stackId, 'landing');
    // A merge that was interrupted may be unfinished there.
    await worktree.remove();
    const context = { root: stack.checkout, folder: worktree.folder };
    const { paths, head, branch } = plan.intoCheckout;
    const commitStack = method === 'merge' ? mergeBranches : squash;
    const commit = paths.length > 0 ? await commitStack(project, stack, plan, context) : head;

    for (const entry of stack.entries.filter(hasStarted)) {
      const tip = tipOf(entry, plan.branches);
      if (tip !== entry.run.result) await recordResult(project, stack, entry, tip);
    }
    await markMerged(project, stack, { commit, branch });
    return plan.preview;
  });
}
