import { badInput } from '../../domain/problem';
import { isSecretFile } from '../../domain/redact';
import { hasStarted, type StartedEntry, type Stack } from '../../domain/stack/stack';
import { isFinished, jobOf } from '../../domain/stack/steps';
import type { StackMergePreview } from '../../protocol/stack-view';
import { listed } from '../../domain/text';
import { checkoutObstacles, previewLanding, type Landing } from '../../git/land';
import { ownCommits, tryCherryPick, sharedWith, startOfBranch, type OwnCommit } from '../../git/replay';
import { contains } from '../../git/repository';
import type { Branch } from './branches';
import { freshnessReader } from '../jobs/freshness';
import type { Project } from '../project';
import { branchesOfStack, jobsOf, worktreeOf } from './context';
import { tipOf } from './results';

/** A merge tried out in private commits, before anything of the user's is touched. */
export interface MergePlan {
  preview: StackMergePreview;
  intoCheckout: Landing;
  base: string;
  branches: Map<string, Branch>;
  commits: { entry: StartedEntry; commit: OwnCommit; from: string; to: string }[];
}

function checkFinished(project: Project, stack: Stack): string {
  if (stack.status === 'landed') throw badInput('This stack is already merged.');
  const jobs = jobsOf(project, stack);
  const open = stack.entries.findIndex((entry) => !isFinished(entry, jobOf(jobs, entry)));
  if (stack.byHand) throw badInput('You are working by hand on a branch. Continue the stack first.');
  if (open >= 0 || !stack.base)
    throw badInput(
      `Task ${Math.max(open, 0) + 1} has not finished. Run the stack to its end, or remove the tasks that are left.`,
    );
  return stack.base.commit;
}

export async function planMerge(project: Project, stack: Stack): Promise<MergePlan> {
  const base = checkFinished(project, stack);
  const root = stack.checkout;
  const entries = stack.entries.filter(hasStarted);
  const branches = await branchesOfStack(stack);
  const tips = entries.map((entry) => tipOf(entry, branches));
  const merges: StackMergePreview['merges'] = [];
  const commits: MergePlan['commits'] = [];
  let top = base;
  for (const [index, entry] of entries.entries()) {
    const tip = tipOf(entry, branches);
    const start = await startOfBranch(root, entry.run.base, tips[index - 1] ?? base, tip);
    const conflicts = new Set<string>();
    for (const commit of await ownCommits(root, start, tip)) {
      const picked = await tryCherryPick(root, commit, top);
      for (const name of picked.conflicts) conflicts.add(name);
      commits.push({ entry, commit, from: top, to: picked.id });
      top = picked.id;
    }
    merges.unshift({
      branch: entry.run.branch,
      into: entries[index - 1]?.run.branch ?? '',
      conflicts: [...conflicts],
    });
  }

  const containsBase = await contains(root, 'HEAD', base);
  const intoCheckout = await previewLanding(root, {
    from: containsBase ? await sharedWith(root, 'HEAD', tips) : base,
    to: top,
  });
  const intoBase = merges.at(-1);
  if (intoBase) Object.assign(intoBase, { into: intoCheckout.branch, conflicts: intoCheckout.conflicts });
  const obstacles = entries.flatMap(({ run: { branch } }) => {
    const folder = branches.get(branch)?.checkedOutAt;
    return folder ? `${branch} is checked out in ${folder}. Switch to another branch there first.` : [];
  });
  const jobs = jobsOf(project, stack);
  const unverified = entries.flatMap((entry) => {
    const job = jobOf(jobs, entry);
    return job && (job.work.proof?.result ?? 'unverified') === 'unverified' ? entry.run.branch : [];
  });
  const freshnessOf = freshnessReader(project);
  const stale: string[] = [];
  for (const entry of entries) {
    const job = jobOf(jobs, entry);
    if (job && (await freshnessOf(job)).isStale) stale.push(entry.run.branch);
  }
  const secrets = intoCheckout.paths.filter(isSecretFile);
  const byHand = worktreeOf(project, stack.id, 'by-hand');
  const warnings = [
    intoCheckout.branch !== stack.base?.branch &&
      `The stack started on ${stack.base?.branch ?? 'no branch'}, and you are on ${intoCheckout.branch} now.`,
    intoCheckout.change.from !== intoCheckout.head &&
      `${intoCheckout.branch} has commits that the tasks did not see. No test has run on both together.`,
    ...entries.map(
      ({ run }, index) =>
        tips[index] !== run.result &&
        `${run.branch} has changed since its task finished. No test has run on the result.`,
    ),
    ...entries.map(
      (entry) =>
        jobOf(jobs, entry)?.work.proof?.result === 'failed' && `The tests failed on ${entry.run.branch}.`,
    ),
    stale.length > 0 && `The proof of ${listed(stale)} is stale.`,
    unverified.length > 0 && `No test has verified ${listed(unverified)}.`,
    ...entries.map(
      (entry) =>
        entry.earlier !== undefined &&
        entry.run.files.length === 0 &&
        `The pause on ${entry.run.branch} is empty. What you did there before is among the superseded work.`,
    ),
    stack.collected !== undefined &&
      (await byHand.differsFrom(stack.collected)) &&
      `What you changed in ${byHand.folder} after continuing is not part of the stack. It is kept as superseded work.`,
    secrets.length > 0 && `It commits ${secrets.join(', ')}, which may hold secrets.`,
    !containsBase &&
      `${intoCheckout.branch} lacks the commit that the stack started on, so it can only be squashed.`,
    intoCheckout.paths.length === 0 &&
      `${intoCheckout.branch} already has all of it, so no commit will be made.`,
  ].filter((warning) => warning !== false);
  const preview = {
    merges,
    paths: intoCheckout.paths,
    obstacles: [...obstacles, ...checkoutObstacles(intoCheckout)],
    warnings,
    mayMerge: containsBase,
    key: `${intoCheckout.branch}:${intoCheckout.head}:${intoCheckout.tree}`,
  };
  return { preview, intoCheckout, base, branches, commits };
}
