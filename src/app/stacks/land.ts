import { badInput } from '../../domain/problem';
import { isSecretFile } from '../../domain/redact';
import { hasBegun, nameOf, titleOf, type BegunEntry, type Stack } from '../../domain/stack/stack';
import { isSettled, jobOf } from '../../domain/stack/steps';
import type { LandingMethod, StackLanding } from '../../domain/stack/view';
import { keepCommit } from '../../git/commits';
import { advanceCheckout, checkoutObstacles, previewLanding, type Landing } from '../../git/land';
import { ownCommits, recommit, rehearse, sharedWith, startOfBranch, type OwnCommit } from '../../git/replay';
import { contains } from '../../git/repository';
import { moveBranches, type Branch } from '../../git/stacked-branches';
import { commitAsUser, mergeAsUser, type Desk } from '../../git/user';
import { commitMessage, textOfMessage } from '../delivery/message';
import type { Project } from '../project';
import { branchesOfStack, jobsOf, withStack, worktreeOf } from './places';
import { adopt, tipOf } from './results';
import { removeCaches } from './stacks';

/** A landing worked through in private commits, before anything of the user's is touched. */
interface Rehearsal {
  preview: StackLanding;
  landing: Landing;
  base: string;
  branches: Map<string, Branch>;
  commits: { entry: BegunEntry; commit: OwnCommit; from: string; to: string }[];
}

function checkFinished(project: Project, stack: Stack): string {
  if (stack.status === 'landed') throw badInput('This stack has already landed.');
  const jobs = jobsOf(project, stack);
  const open = stack.entries.findIndex(
    (entry) => entry.id === stack.byHand || !isSettled(entry, jobOf(jobs, entry)),
  );
  if (open >= 0 || !stack.base)
    throw badInput(
      `Task ${Math.max(open, 0) + 1} has not finished. Run the stack to its end, or remove the tasks that are left.`,
    );
  return stack.base.commit;
}

async function rehearseLanding(project: Project, stack: Stack): Promise<Rehearsal> {
  const base = checkFinished(project, stack);
  const root = stack.checkout;
  const entries = stack.entries.filter(hasBegun);
  const branches = await branchesOfStack(stack);
  const tips = entries.map((entry) => tipOf(entry, branches));
  const merges: StackLanding['merges'] = [];
  const commits: Rehearsal['commits'] = [];
  let top = base;
  for (const [index, entry] of entries.entries()) {
    const tip = tipOf(entry, branches);
    const start = await startOfBranch(root, entry.run.base, tips[index - 1] ?? base, tip);
    const conflicts = new Set<string>();
    for (const commit of await ownCommits(root, start, tip)) {
      const rehearsed = await rehearse(root, commit, top);
      for (const name of rehearsed.conflicts) conflicts.add(name);
      commits.push({ entry, commit, from: top, to: rehearsed.id });
      top = rehearsed.id;
    }
    merges.unshift({
      branch: entry.run.branch,
      into: entries[index - 1]?.run.branch ?? '',
      conflicts: [...conflicts],
    });
  }

  const holdsBase = await contains(root, 'HEAD', base);
  const landing = await previewLanding(root, {
    from: holdsBase ? await sharedWith(root, 'HEAD', tips) : base,
    to: top,
  });
  const intoBase = merges.at(-1);
  if (intoBase) Object.assign(intoBase, { into: landing.branch, conflicts: landing.conflicts });
  const obstacles = entries.flatMap(({ run: { branch } }) => {
    const folder = branches.get(branch)?.checkedOutAt;
    return folder ? `${branch} is checked out in ${folder}. Switch to another branch there first.` : [];
  });
  const jobs = jobsOf(project, stack);
  const secrets = landing.paths.filter(isSecretFile);
  const warnings = [
    landing.branch !== stack.base?.branch &&
      `The stack began on ${stack.base?.branch ?? 'no branch'}, and you are on ${landing.branch} now.`,
    landing.change.from !== landing.head &&
      `${landing.branch} has commits that the tasks did not see. No test has run on both together.`,
    ...entries.map(
      ({ run }, index) =>
        tips[index] !== run.result &&
        `${run.branch} has changed since its task finished. No test has run on the result.`,
    ),
    ...entries.map(
      (entry) =>
        jobOf(jobs, entry)?.work.proof?.result === 'failed' && `The tests failed on ${entry.run.branch}.`,
    ),
    secrets.length > 0 && `It commits ${secrets.join(', ')}, which may hold secrets.`,
    !holdsBase && `${landing.branch} lacks the commit that the stack began on, so it can only be squashed.`,
    landing.paths.length === 0 && `${landing.branch} already holds all of it, so no commit will be made.`,
  ].filter((warning) => warning !== false);
  const preview = {
    merges,
    paths: landing.paths,
    obstacles: [...obstacles, ...checkoutObstacles(landing)],
    warnings,
    mayMerge: holdsBase,
    key: `${landing.branch}:${landing.head}:${landing.tree}`,
  };
  return { preview, landing, base, branches, commits };
}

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
  const conflicts = merges.flatMap(({ branch, into, conflicts: paths }) =>
    paths.length > 0 ? `${branch} conflicts with ${into} in ${paths.join(', ')}.` : [],
  );
  if (conflicts.length > 0)
    throw badInput(`${conflicts.join(' ')} Nothing was changed. Mend that branch, or run its task again.`);
  if (obstacles.length > 0) throw badInput(obstacles.join(' '));
  if (method === 'merge' && !mayMerge)
    throw badInput('Your branch lacks the commit that the stack began on. Squash it instead.');
}

async function messageFor(project: Project, stack: Stack, entry: BegunEntry, title: string): Promise<string> {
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
  desk: Desk,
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

async function merge(project: Project, stack: Stack, rehearsal: Rehearsal, desk: Desk): Promise<void> {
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
}

async function squash(project: Project, stack: Stack, { landing }: Rehearsal, desk: Desk): Promise<void> {
  const paragraphs = stack.entries.filter(({ run }) => run?.files.length).map(titleOf);
  const message = await commitMessage(stack.checkout, {
    title: nameOf(stack),
    paragraphs,
    type: 'feature',
    paths: landing.paths,
  });
  await worktreeOf(project, stack.id, 'landing').hold(landing.head);
  await advanceCheckout(
    stack.checkout,
    landing,
    await commitAsUser(desk, landing.tree, textOfMessage(message)),
  );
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
  const { store } = project;
  return withStack(project, stackId, async (stack) => {
    const rehearsal = await rehearseLanding(project, stack);
    checkPossible(rehearsal.preview, method, seen);
    const worktree = worktreeOf(project, stackId, 'landing');
    // A landing that was cut off may have left a merge unfinished there.
    await worktree.remove();
    const desk = { root: stack.checkout, folder: worktree.folder };
    if (rehearsal.landing.paths.length > 0)
      await (method === 'merge' ? merge : squash)(project, stack, rehearsal, desk);

    for (const entry of stack.entries.filter(hasBegun)) {
      const tip = tipOf(entry, rehearsal.branches);
      if (tip !== entry.run.result) await adopt(project, stack, entry, tip);
    }
    store.transaction(() => {
      store.stacks.change(stackId, () => ({ status: 'landed', problem: undefined }));
      for (const { issueId } of jobsOf(project, stack).values())
        store.issues.save({ ...store.issues.get(issueId), status: 'closed' });
    });
    await removeCaches(project, stackId);
    return rehearsal.preview;
  });
}
