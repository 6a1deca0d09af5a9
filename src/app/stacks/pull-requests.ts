import { nameOf, withProof } from '../../domain/delivery';
import { fullName, forgeTerms } from '../../domain/forge';
import { badInput } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { titleOf, type BegunEntry, type Published, type Stack } from '../../domain/stack/stack';
import { jobOf } from '../../domain/stack/steps';
import { haveSameFiles, keepCommit } from '../../git/commits';
import { mergeTrees } from '../../git/merge';
import { contains, mergeBase } from '../../git/repository';
import { checkBranchName, nameByPattern } from '../delivery/branch';
import { descriptionPartsOf, proofSection, STALE_SECTION } from '../delivery/description';
import { findDestination, type Destination } from '../delivery/destination';
import { openPull, pullRequestFor } from '../delivery/publish';
import { fillPullRequestTemplate, templateAt } from '../delivery/template';
import { asMarkdown } from '../delivery/text';
import { freshnessFor } from '../jobs/freshness';
import type { Project } from '../project';
import { messageFor } from './land';
import { jobsOf, withStack, worktreeOf } from './places';
import { pushTask, type TaskChange } from './push-task';
import { rehearseLanding, type Rehearsal } from './rehearse';

type Task = TaskChange & { entry: BegunEntry; position: number };

export interface StackDelivery {
  base?: string | undefined;
  draft?: boolean | undefined;
}

/** The entries that change something. */
async function tasksOf(project: Project, stack: Stack, { commits, preview }: Rehearsal): Promise<Task[]> {
  const clash = preview.merges.slice(0, -1).find(({ conflicts }) => conflicts.length > 0);
  if (clash)
    throw badInput(`${clash.branch} conflicts with ${clash.into}. Mend that branch, or run its task again.`);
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

/** The proof counts only if it is of what merging this, and all below it, would give. */
async function describe(
  project: Project,
  stack: Stack,
  { entry }: Task,
  commit: string,
  destination: Destination,
) {
  const { checkout: root } = stack;
  const { tip, client } = destination;
  const { tree } = await mergeTrees(root, (await mergeBase(root, tip, commit)) ?? tip, tip, commit);
  const job = jobOf(jobsOf(project, stack), entry);
  const parts = job
    ? descriptionPartsOf(job, freshnessFor(job, tree), '')
    : {
        problem: '',
        change: asMarkdown(titleOf(entry)),
        risks: '',
        proof: proofSection({ proof: undefined, isStale: false }),
        closing: '',
      };
  return {
    proof: parts.proof,
    body: redact(fillPullRequestTemplate(await templateAt(root, tip, client.server.kind), parts)),
  };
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

function finish(project: Project, stack: Stack): void {
  const { store } = project;
  store.transaction(() => {
    store.stacks.change(stack.id, () => ({ status: 'landed', problem: undefined }));
    for (const { issueId } of jobsOf(project, stack).values())
      store.issues.save({ ...store.issues.get(issueId), status: 'closed' });
  });
}

/** Opens a pull request for each task, based on the one before; or brings them up to date. It can be repeated at any point. */
export const deliverStack = (project: Project, stackId: string, request: StackDelivery) =>
  withStack(project, stackId, async (stack): Promise<{ published: Published[]; cautions: string[] }> => {
    const { checkout: root } = stack;
    const { stacks } = project.store;
    const rehearsal = await rehearseLanding(project, stack);
    const tasks = await tasksOf(project, stack, rehearsal);
    if (tasks.length === 0) throw badInput('No task has changed anything.');
    const destination = await findDestination(project, stackId, {
      base: stack.pullRequestBase ?? request.base,
    });
    const { client, home } = destination;
    if (destination.needsFork)
      throw badInput(
        `Stacked ${forgeTerms(client.server.kind).pullRequest}s need the right to push to ${fullName(home)}. Land the stack on a branch, and open one from that.`,
      );
    if (!(await contains(root, destination.tip, rehearsal.base)))
      throw badInput(
        `The stack began on commit ${rehearsal.base.slice(0, 7)}, which ${fullName(home)}:${destination.base} lacks. Push it first.`,
      );
    const worktree = worktreeOf(project, stackId, 'landing');
    // A try that was cut off may have left a merge unfinished there.
    await worktree.remove();
    const pushing = { root, stackId, worktree, end: await destination.farEnd(home) };

    let [base, below, open] = [destination.base, rehearsal.base, 0];
    const stale: string[] = [];
    for (const task of tasks) {
      const { position, entry, message, to } = task;
      const stored = stack.published?.find((one) => one.position === position);
      const branch = stored?.sent
        ? stored.branch
        : nameByPattern(project, `fixwright/${entry.run.branch}-${stackId}`, '');
      let own: Published = { ...stored, position, branch };
      const save = (changes: Partial<Published>) => {
        own = { ...own, ...changes };
        stacks.change(stackId, ({ published = [] }) => ({
          pullRequestBase: own.sent ? destination.base : stack.pullRequestBase,
          published: [...published.filter((one) => one.position !== position), own].sort(
            (a, b) => a.position - b.position,
          ),
        }));
      };
      await checkBranchName(root, own.branch);
      const branches = { home, source: home, branch: own.branch, base };
      const existing = own.pullRequest
        ? await client.pulls.get(own.pullRequest)
        : await client.pulls.find(branches);
      if (existing?.state === 'merged') {
        if (open === 0) below = destination.tip;
        await checkMerged(root, task, own, below, base);
        save({ isMerged: true });
        continue;
      }
      if (existing?.state === 'closed')
        throw badInput(
          `${nameOf(pullRequestFor(client, home, existing))} is closed. Reopen it, with its branch, or land the stack instead.`,
        );

      below = await pushTask(pushing, task, below, own, save);
      await keepCommit(root, stackId, to);
      const { body, proof } = await describe(project, stack, task, below, destination);
      const text = { title: message.split('\n', 1)[0] ?? '', body, draft: request.draft ?? false };
      const pull = existing ?? (await openPull(client, branches, text));
      const pullRequest = pullRequestFor(client, home, pull);
      if (proof === STALE_SECTION)
        stale.push(
          `The proof of task ${position} is stale: merging it would give other code than its tests ran on.`,
        );
      // After going back it is another change. Otherwise what people have written there stays.
      const words =
        !existing || own.jobId !== entry.run.jobId
          ? text
          : { title: pull.title, body: withProof(pull.body, proof) };
      if (existing && (words.title !== pull.title || words.body !== pull.body || pull.base !== base))
        await client.pulls.reword(pullRequest, {
          ...words,
          draft: pull.draft,
          ...(pull.base !== base && { base }),
        });
      save({ pullRequest, change: to, jobId: entry.run.jobId });
      [base, open] = [own.branch, open + 1];
    }
    await worktree.remove();
    if (open === 0) finish(project, stack);

    const { published = [] } = stacks.get(stackId);
    const isUsed = ({ position }: Published) => tasks.some((task) => task.position === position);
    const cautions = published.flatMap((one) =>
      one.pullRequest && !one.isMerged && !isUsed(one)
        ? `${nameOf(one.pullRequest)} is no longer part of the stack. Close it: ${one.pullRequest.url}`
        : [],
    );
    return { published: published.filter(isUsed), cautions: [...stale, ...cautions] };
  });
