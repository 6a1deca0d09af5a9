import { badInput } from '../../domain/problem';
import { isSecretFile } from '../../domain/redact';
import { hasBegun, type BegunEntry, type Stack } from '../../domain/stack/stack';
import { isSettled, jobOf } from '../../domain/stack/steps';
import type { StackLanding } from '../../protocol/stack-view';
import { listed } from '../../domain/text';
import { checkoutObstacles, previewLanding, type Landing } from '../../git/land';
import { ownCommits, tryCherryPick, sharedWith, startOfBranch, type OwnCommit } from '../../git/replay';
import { contains } from '../../git/repository';
import type { Branch } from './branches';
import { freshnessReader } from '../jobs/freshness';
import type { Project } from '../project';
import { branchesOfStack, jobsOf, worktreeOf } from './places';
import { tipOf } from './results';

/** A landing worked through in private commits, before anything of the user's is touched. */
export interface Rehearsal {
  preview: StackLanding;
  landing: Landing;
  base: string;
  branches: Map<string, Branch>;
  commits: { entry: BegunEntry; commit: OwnCommit; from: string; to: string }[];
}

function checkFinished(project: Project, stack: Stack): string {
  if (stack.status === 'landed') throw badInput('This stack has already landed.');
  const jobs = jobsOf(project, stack);
  const open = stack.entries.findIndex((entry) => !isSettled(entry, jobOf(jobs, entry)));
  if (stack.byHand) throw badInput('You are working by hand on a branch. Go on from there first.');
  if (open >= 0 || !stack.base)
    throw badInput(
      `Task ${Math.max(open, 0) + 1} has not finished. Run the stack to its end, or remove the tasks that are left.`,
    );
  return stack.base.commit;
}

export async function rehearseLanding(project: Project, stack: Stack): Promise<Rehearsal> {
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
      const rehearsed = await tryCherryPick(root, commit, top);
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
  const secrets = landing.paths.filter(isSecretFile);
  const byHand = worktreeOf(project, stack.id, 'by-hand');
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
      `What you changed in ${byHand.folder} after going on is not part of the stack. It is kept as superseded work.`,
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
