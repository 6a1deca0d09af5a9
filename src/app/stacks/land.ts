import { badInput } from '../../domain/problem';
import { hasBegun, nameOf, titleOf, type BegunEntry, type Stack } from '../../domain/stack/stack';
import type { LandingMethod, StackLanding } from '../../protocol/stack-view';
import { keepCommit } from '../../git/commits';
import { advanceCheckout } from '../../git/land';
import { recommit } from '../../git/replay';
import { moveBranches } from './branches';
import { commitAsUser, mergeAsUser, type CommitContext } from '../../git/user';
import { commitMessage, textOfMessage } from '../delivery/message';
import type { Project } from '../project';
import { jobsOf, withStack, worktreeOf } from './places';
import { rehearseLanding, type Rehearsal } from './rehearse';
import { adopt, takeLeftovers, tipOf } from './results';
import { markMerged } from './stacks';

/** Says what landing would do, and what stands in its way. It changes nothing. */
export async function previewStack(project: Project, stackId: string): Promise<StackLanding> {
  return (await rehearseLanding(project, project.store.stacks.get(stackId))).preview;
}

function checkPossible(
  { merges, obstacles, mayMerge, key }: StackLanding,
  method: LandingMethod,
  seen = key,
): void {
  if (seen !== key)
    throw badInput('The stack or your branch has changed since the preview. Look at it again.');
  const conflicts = merges.flatMap(({ branch, into, conflicts: paths }, index) => {
    if (paths.length === 0) return [];
    return index < merges.length - 1
      ? `${branch} conflicts with ${into} in ${paths.join(', ')}. Mend that branch, or run its task again.`
      : `The stack conflicts with ${into} in ${paths.join(', ')}. Mend the last task, and merge ${into} there.`;
  });
  if (conflicts.length > 0) throw badInput(`${conflicts.join(' ')} Nothing was changed.`);
  if (obstacles.length > 0) throw badInput(obstacles.join(' '));
  if (method === 'merge' && !mayMerge)
    throw badInput('Your branch lacks the commit that the stack began on. Squash it instead.');
}

export async function messageFor(
  project: Project,
  stack: Stack,
  entry: BegunEntry,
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
  { base, commits }: Rehearsal,
  desk: CommitContext,
): Promise<string> {
  const worktree = worktreeOf(project, stack.id, 'landing');
  let top = base;
  for (const { entry, commit, from, to } of commits) {
    if (commit.author && commit.parent === top) top = commit.id;
    else {
      const message = commit.author
        ? commit.message
        : await messageFor(project, stack, entry, commit.message);
      await worktree.hold(top);
      top = await recommit(desk, { ...commit, message }, { from, to });
    }
  }
  await keepCommit(stack.checkout, stack.id, top);
  return top;
}

async function merge(
  project: Project,
  stack: Stack,
  rehearsal: Rehearsal,
  desk: CommitContext,
): Promise<string> {
  const { landing, branches, preview } = rehearsal;
  const top = await commitAll(project, stack, rehearsal, desk);
  await worktreeOf(project, stack.id, 'landing').hold(landing.head);
  const commit = await mergeAsUser(desk, top, `Merge branch '${preview.merges.at(-1)?.branch ?? ''}'`);
  // Each branch now descends from the one before, so merging it into that one is a fast-forward.
  const moves = preview.merges.map(({ branch }) => ({ name: branch, from: branches.get(branch), to: top }));
  await moveBranches(stack.checkout, moves);
  try {
    await advanceCheckout(stack.checkout, landing, commit);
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
  { landing }: Rehearsal,
  desk: CommitContext,
): Promise<string> {
  const paragraphs = stack.entries.filter(({ run }) => run?.files.length).map(titleOf);
  const message = await commitMessage(stack.checkout, {
    title: nameOf(stack),
    paragraphs,
    type: 'feature',
    paths: landing.paths,
  });
  await worktreeOf(project, stack.id, 'landing').hold(landing.head);
  const commit = await commitAsUser(desk, landing.tree, textOfMessage(message));
  await advanceCheckout(stack.checkout, landing, commit);
  return commit;
}

/**
 * Merges each branch into the one before, last first, then the first into the user's branch. Every commit is made
 * in a worktree first, so a hook or a signer that fails leaves all as it was. `seen` is the key of the preview.
 */
export function landStack(
  project: Project,
  stackId: string,
  method: LandingMethod,
  seen?: string,
): Promise<StackLanding> {
  return withStack(project, stackId, async (stack) => {
    const rehearsal = await rehearseLanding(project, stack);
    checkPossible(rehearsal.preview, method, seen);
    await takeLeftovers(project, stack);
    const worktree = worktreeOf(project, stackId, 'landing');
    // A landing that was cut off may have left a merge unfinished there.
    await worktree.remove();
    const desk = { root: stack.checkout, folder: worktree.folder };
    const { paths, head, branch } = rehearsal.landing;
    const land = method === 'merge' ? merge : squash;
    const commit = paths.length > 0 ? await land(project, stack, rehearsal, desk) : head;

    for (const entry of stack.entries.filter(hasBegun)) {
      const tip = tipOf(entry, rehearsal.branches);
      if (tip !== entry.run.result) await adopt(project, stack, entry, tip);
    }
    await markMerged(project, stack, { commit, branch });
    return rehearsal.preview;
  });
}
