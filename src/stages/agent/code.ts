import { startOf } from '../../domain/job/candidate';
import { protectedPaths, withOutdated, writablePaths, type OutdatedTest } from '../../domain/proof/outdated';
import type { Task } from '../../domain/job/plan';
import { failure } from '../../domain/problem';
import { plannedTasks, scopeOf } from '../../domain/job/tasks';
import { fenced } from '../../domain/text';
import { changedPaths, patchBetween } from '../../git/changes';
import { treeOf } from '../../git/commits';
import { listPart, textPart } from '../../models/budget';
import { brokenTests, type BrokenTest } from '../code/broken-tests';
import { declined, type Edited } from '../code/edited';
import { examplesPart } from '../code/examples';
import { failureValues, mentionsIn } from '../code/failures';
import { disputeIn } from '../code/dispute';
import { belongsToTests, filesOf, outdatedIn, claimsOutdated } from '../code/outdated';
import { describeNote } from '../code/payload';
import { currentTask, hasFilesLeft, NOTHING_LEFT, outcomeOfEdit, type Coded } from '../code/outcome';
import { issuePart } from '../prompts/issue';
import { memoryPart } from '../prompts/memory';
import { prepareWorktree } from '../testing/proving';
import { researchPart } from '../prompts/research';
import { Sources } from '../prompts/sources';
import { describeRisks, describeTask, describeTasks } from '../prompts/tasks';
import { required } from '../stage';
import { agentPrompt, runWatched, type AgentContext } from './agent';
import template from './code.md';
import { commitWrites, isProtected } from './writes';

const SHOWN_LINES = 300;

interface Written {
  commit: string;
  paths: string[];
  reply: string;
  outdated?: OutdatedTest[];
}

async function promptFor(
  context: AgentContext,
  task: Task,
  sources: Sources,
  broken: BrokenTest[],
): Promise<string> {
  const { job, root } = context;
  const { work } = job;
  const patch = await patchBetween(root, startOf(job), work.head, { context: 1 });
  const mentions = mentionsIn(work.notes, sources).filter(({ path }) => !scopeOf(work).includes(path));
  const claimable = broken.flatMap((test) => filesOf(work, test));
  return agentPrompt(context, template, {
    task: textPart('the task', describeTask(task), 0.1),
    notes: listPart('the notes', work.notes.map(describeNote), 0.2),
    scope: listPart('the list of approved files', writablePaths(work), 0.04, ', '),
    protected: listPart(
      'the list of protected files',
      protectedPaths(work).filter((path) => !claimable.includes(path)),
      0.02,
      ', ',
    ),
    ...(await failureValues(work, sources, { broken, mentions, lines: SHOWN_LINES })),
    issue: issuePart(context, 0.3),
    problem: textPart('the problem statement', required(work, 'understanding').problem, 0.04),
    test: listPart('the list of tests', work.reproduction?.paths ?? [], 0.02, ', '),
    changeSoFar: textPart('the change so far', patch && fenced(patch.trimEnd(), 'diff'), 0.1),
    plan: listPart('the plan', work.plan ? describeTasks(plannedTasks(work)) : [], 0.1),
    research: researchPart(work.research?.findings ?? [], 0.08, work.plan?.citations),
    examples: examplesPart(work.examples),
    memory: await memoryPart(context),
    risks: listPart('the risks', describeRisks(work.plan?.risks), 0.02),
  });
}

/** What the agent wrote before the user was asked, if they have allowed all of it: it need not be paid for twice. */
async function heldWork({ job: { work }, root, notice }: AgentContext): Promise<Written | undefined> {
  if (work.held?.from !== work.head) return undefined;
  const paths = await changedPaths(root, work.head, work.held.commit);
  if (!paths.every((path) => writablePaths(work).includes(path))) return undefined;
  notice('You allowed its files, so the change that the agent had made is kept.');
  return { commit: work.held.commit, paths, reply: '' };
}

async function write(context: AgentContext, task: Task): Promise<Written> {
  const { job, step, worktree } = context;
  const sources = await Sources.at(context, job.work.head);
  const broken = await brokenTests(job.work, sources);
  // It calls a test outdated only in its reply, after it has asked to write.
  const claimable = broken.flatMap((test) => filesOf(job.work, test));
  const mayWrite = (path: string) => !isProtected(job.work, path) || claimable.includes(path);
  const prompt = await promptFor(context, task, sources, broken);
  const run = await runWatched(context, {
    label: 'Writing the change',
    prompt,
    images: context.images,
    isReadOnly: false,
    mayWrite,
  });
  await worktree.restore(job.work.head);
  if (run.cutShort)
    throw failure(`Step "${step.id}" did not finish: ${run.cutShort}. Retry, or choose another model.`, {
      action: 'chooseModel',
    });
  const outdated = outdatedIn(run.text, broken, job.work);
  const work = withOutdated(job.work, outdated);
  // A test is outdated only once a run of ours has shown that it breaks.
  const isEarly = broken.length === 0 && claimsOutdated(run.text);
  const isKept = (path: string) =>
    writablePaths(work).includes(path) || !(isProtected(work, path) || (isEarly && belongsToTests(path)));
  return { ...(await commitWrites(context, run, isKept)), reply: run.text, outdated };
}

async function judge(
  { job, root }: AgentContext,
  { commit, paths, reply, outdated = [] }: Written,
): Promise<Edited> {
  const work = withOutdated(job.work, outdated);
  const outside = paths.filter((path) => !writablePaths(work).includes(path));
  if (outside.length > 0) return { kind: 'outside-plan', paths: outside };
  if (paths.length === 0) return declined(reply);
  const tree = await treeOf(root, commit);
  return work.tried.includes(tree)
    ? { kind: 'gave-up', why: 'It repeated an earlier change.' }
    : { kind: 'written', head: commit, tree };
}

export async function codeByAgent(context: AgentContext): Promise<Coded> {
  const { job } = context;
  const from = job.work.head;
  const task = currentTask(job);
  await prepareWorktree(context, from);
  if (!hasFilesLeft(job, task)) return outcomeOfEdit(context, NOTHING_LEFT, from);

  const written = (await heldWork(context)) ?? (await write(context, task));
  const edited = await judge(context, written);
  const claims = { outdated: written.outdated, objection: disputeIn(written.reply) };
  const { outcome, work } = await outcomeOfEdit(context, { ...edited, ...claims }, from);
  const held = edited.kind === 'outside-plan' ? { from, commit: written.commit } : undefined;
  return { outcome, work: { ...work, held } };
}
