import { nameOf, proofIn } from '../../domain/delivery';
import { fullName, forgeTerms } from '../../domain/forge';
import { badInput } from '../../domain/problem';
import { redact } from '../../domain/redact';
import type { StartedEntry, Published, Stack } from '../../domain/stack/stack';
import { jobOf } from '../../domain/stack/steps';
import type { Branches, Pull } from '../../forge/client';
import { haveSameFiles, keepCommit } from '../../git/commits';
import { mergeTrees } from '../../git/merge';
import { contains } from '../../git/repository';
import { git } from '../../git/run';
import { checkBranchName, nameByPattern } from '../delivery/branch';
import { STALE_SECTION } from '../delivery/description';
import { findDestination, type Destination } from '../delivery/destination';
import { openPull, pullRequestFor } from '../delivery/publish';
import type { Project } from '../project';
import { messageFor } from './merge';
import { jobsOf, withStack, worktreeOf } from './context';
import { textOfTask, updatedText } from './pull-request-text';
import { pushTask, type TaskChange } from './push-task';
import { planMerge, type MergePlan } from './plan-merge';
import { markMerged } from './stacks';

type Task = TaskChange & { entry: StartedEntry; position: number };

export interface StackDelivery {
  base?: string | undefined;
  draft?: boolean | undefined;
}

interface DeliveryContext {
  project: Project;
  stack: Stack;
  destination: Destination;
  draft: boolean;
}

interface PushedTask {
  /** As it was stored before the push. */
  published: Published;
  branches: Branches;
  existing: Pull | undefined;
  commit: string;
}

/** The entries that change something. */
async function tasksOf(project: Project, stack: Stack, { commits, preview }: MergePlan): Promise<Task[]> {
  const conflict = preview.merges.slice(0, -1).find(({ conflicts }) => conflicts.length > 0);
  if (conflict)
    throw badInput(
      `${conflict.branch} conflicts with ${conflict.into}. Edit that branch by hand, or run its task again.`,
    );
  const tasks: Task[] = [];
  for (const [at, { id }] of stack.entries.entries()) {
    const own = commits.filter(({ entry }) => entry.id === id);
    const [first, last] = [own[0], own.at(-1)];
    if (!first || !last || (await haveSameFiles(stack.checkout, first.from, last.to))) continue;
    const { entry, from } = first;
    tasks.push({
      entry,
      position: at + 1,
      from,
      to: last.to,
      message: redact(await messageFor(project, stack, entry, '')),
    });
  }
  return tasks;
}

/** The next task builds on `below`, so that must have what was merged. */
async function checkMerged(
  root: string,
  { from, to, position }: Task,
  { change }: Published,
  below: string,
  base: string,
) {
  if (!change || !(await haveSameFiles(root, change, to)))
    throw badInput(`Task ${position} is merged, and has changed since. Make that change in a new job.`);
  const { tree, conflicts } = await mergeTrees(root, from, below, to);
  if (conflicts.length === 0 && !(await haveSameFiles(root, tree, below)))
    throw badInput(`Task ${position} is merged, but not into ${base}. Bring it there first.`);
}

/** Refuses a destination that the stack's branches cannot be pushed to. */
async function destinationOf(
  project: Project,
  stack: Stack,
  start: string,
  base?: string,
): Promise<Destination> {
  const destination = await findDestination(project, stack.id, { base: stack.pullRequestBase ?? base });
  const { client, home } = destination;
  if (destination.needsFork)
    throw badInput(
      `Stacked ${forgeTerms(client.server.kind).pullRequest}s need the right to push to ${fullName(home)}. Merge the stack into a branch, and open one from that.`,
    );
  if (!(await contains(stack.checkout, destination.tip, start)))
    throw badInput(
      `The stack started on commit ${start.slice(0, 7)}, which ${fullName(home)}:${destination.base} lacks. Push it first.`,
    );
  return destination;
}

/** What is stored of a task's pull request, and how to store more of it. */
function recordOf({ project, stack, destination }: DeliveryContext, { position, entry }: Task) {
  const stored = stack.published?.find((one) => one.position === position);
  const branch = stored?.sent
    ? stored.branch
    : nameByPattern(project, `fixwright/${entry.run.branch}-${stack.id}`, '');
  const published: Published = { ...stored, position, branch };
  let latest = published;
  const save = (changes: Partial<Published>) => {
    latest = { ...latest, ...changes };
    project.store.stacks.change(stack.id, (now) => ({
      pullRequestBase: latest.sent ? destination.base : now.pullRequestBase,
      published: [...(now.published ?? []).filter((one) => one.position !== position), latest].sort(
        (a, b) => a.position - b.position,
      ),
    }));
  };
  return { published, save };
}

/** The text that was written for the job that this task's has replaced. Its title was its commit's subject. */
async function replacedText({ project, stack, destination }: DeliveryContext, { jobId, sent }: Published) {
  if (!sent) return undefined;
  const { commit } = sent;
  const title = await git(stack.checkout, ['log', '-1', '--no-show-signature', '--format=%s', commit]);
  const job = jobId ? project.store.jobs.find(jobId) : undefined;
  return textOfTask(stack.checkout, destination, { title, job, commit });
}

/** Opens or updates the pull request of a task whose branch is at `commit`. */
async function describeTask(
  context: DeliveryContext,
  { entry, message, position }: Task,
  { published, branches, existing, commit }: PushedTask,
) {
  const { project, stack, destination, draft } = context;
  const { client, home } = destination;
  const job = jobOf(jobsOf(project, stack), entry);
  const title = message.split('\n', 1)[0] ?? '';
  const text = await textOfTask(stack.checkout, destination, { title, job, commit });
  const pull = existing ?? (await openPull(client, branches, { ...text, draft }));
  const pullRequest = pullRequestFor(client, home, pull);
  const cautions =
    proofIn(text.body) === STALE_SECTION
      ? [`The proof of task ${position} is stale: merging it would give other code than its tests ran on.`]
      : [];
  if (!existing) return { pullRequest, cautions };

  const hasRunAgain = published.pullRequest !== undefined && published.jobId !== entry.run.jobId;
  const updated = updatedText(pull, text, hasRunAgain ? await replacedText(context, published) : undefined);
  const { base } = branches;
  if (updated.title !== pull.title || updated.body !== pull.body || pull.base !== base)
    await client.pulls.reword(pullRequest, {
      ...updated,
      draft: pull.draft,
      ...(pull.base !== base && { base }),
    });
  if (hasRunAgain && (updated.title !== text.title || updated.body !== text.body))
    cautions.push(
      `Task ${position} has run again, and ${nameOf(pullRequest)} keeps the text that was edited there. Check that it still fits: ${pullRequest.url}`,
    );
  return { pullRequest, cautions };
}

/** Pushes each task on top of the one before, the first on `start`. */
async function publishTasks(context: DeliveryContext, tasks: Task[], start: string) {
  const { project, stack, destination } = context;
  const { checkout: root, id: stackId } = stack;
  const { client, home } = destination;
  const worktree = worktreeOf(project, stackId, 'landing');
  // An interrupted run may have left a merge unfinished there.
  await worktree.remove();
  const pushing = { root, stackId, worktree, end: await destination.gitRemote(home) };

  let [base, below, areAllMerged] = [destination.base, start, true];
  const cautions: string[] = [];
  for (const task of tasks) {
    const { published, save } = recordOf(context, task);
    await checkBranchName(root, published.branch);
    const branches = { home, source: home, branch: published.branch, base };
    const existing = published.pullRequest
      ? await client.pulls.get(published.pullRequest)
      : await client.pulls.find(branches);
    if (existing?.state === 'merged') {
      if (areAllMerged) below = destination.tip;
      await checkMerged(root, task, published, below, base);
      save({ isMerged: true });
      continue;
    }
    if (existing?.state === 'closed')
      throw badInput(
        `${nameOf(pullRequestFor(client, home, existing))} is closed. Reopen it, with its branch, or merge the stack locally instead.`,
      );

    below = await pushTask(pushing, task, below, published, save);
    await keepCommit(root, stackId, task.to);
    const described = await describeTask(context, task, { published, branches, existing, commit: below });
    save({ pullRequest: described.pullRequest, change: task.to, jobId: task.entry.run.jobId });
    cautions.push(...described.cautions);
    [base, areAllMerged] = [published.branch, false];
  }
  await worktree.remove();
  return { areAllMerged, cautions };
}

/** Opens a pull request for each task, based on the one before; or brings them up to date. It can be repeated at any point. */
export const deliverStack = (project: Project, stackId: string, { base, draft = false }: StackDelivery) =>
  withStack(project, stackId, async (stack): Promise<{ published: Published[]; cautions: string[] }> => {
    const plan = await planMerge(project, stack);
    const tasks = await tasksOf(project, stack, plan);
    if (tasks.length === 0) throw badInput('No task has changed anything.');
    const destination = await destinationOf(project, stack, plan.base, base);
    const context = { project, stack, destination, draft };
    const { areAllMerged, cautions } = await publishTasks(context, tasks, plan.base);
    if (areAllMerged) await markMerged(project, stack);

    const { published = [] } = project.store.stacks.get(stackId);
    const isUsed = ({ position }: Published) => tasks.some((task) => task.position === position);
    const unused = published.flatMap((one) =>
      one.pullRequest && !one.isMerged && !isUsed(one)
        ? `${nameOf(one.pullRequest)} is no longer part of the stack. Close it: ${one.pullRequest.url}`
        : [],
    );
    return { published: published.filter(isUsed), cautions: [...cautions, ...unused] };
  });
