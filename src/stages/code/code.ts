import { commandsToAllow } from '../../checks/detect';
import { startOf } from '../../domain/candidate';
import type { Job } from '../../domain/job';
import { withOutdated } from '../../domain/outdated';
import type { Task } from '../../domain/plan';
import { scopeOf } from '../../domain/tasks';
import { planBySearch } from '../plan/by-search';
import { prepareWorktree } from '../shared/proving';
import { Sources } from '../shared/sources';
import { conversingWriter, type Writer } from '../shared/writer';
import type { StageContext } from '../stage';
import { brokenTests, type BrokenTest, type FailedTest } from './broken-tests';
import template from './code.md';
import { runRequestedTests } from './commands';
import { edit, type Edited } from './edit';
import { payloadFor } from './payload';
import { resamplingWriter } from './resampling';
import { currentTask, hasFilesLeft, NOTHING_LEFT, settleEdit, type Coded } from './settle';
import { rewriteOutdated } from './small-outdated';

const MOST_TEST_RUNS = 2;

function canRunTests({ job: { work }, model, isAllowed }: StageContext): boolean {
  if (model.profile.lookups === 0 || !work.checks?.suites.length) return false;
  return commandsToAllow(work.checks, scopeOf(work)).every(isAllowed);
}

/** A small model cannot fix its own failed try, so it starts again from the unfixed code. */
function startingPoint({ job, model }: StageContext): string {
  const { notes, plan, head } = job.work;
  const failedTests = notes.length > 0 && notes.every(({ from }) => from === 'tests');
  const isUntouchedByUser = job.delivered === job.base.commit && !job.cursor.follows;
  return model.profile.small && failedTests && isUntouchedByUser && plan?.tasks.length === 1
    ? startOf(job)
    : head;
}

async function writerFor(
  context: StageContext,
  sources: Sources,
  task: Task,
  broken: BrokenTest[],
  mayRunTests: boolean,
): Promise<Writer> {
  const resampling = context.model.profile.small && (await resamplingWriter(context, sources, task, broken));
  if (resampling) return resampling;
  const payload = await payloadFor(context, sources, task, broken, mayRunTests);
  return conversingWriter(context, sources, { template, label: 'Writing the change', ...payload });
}

/** Edits, and goes on editing while tests that the coder asked for fail. */
async function editAndTest(
  context: StageContext,
  task: Task,
  from: string,
  runsLeft: number,
  failedNow: FailedTest[] = [],
): Promise<Edited> {
  const { job, model } = context;
  const sources = await Sources.at(context, from);
  const broken = await brokenTests(job.work, sources, failedNow);
  const writer = await writerFor(context, sources, task, broken, runsLeft > 0);
  const edited = await edit(context, sources, { task, broken, writer, tries: model.profile.tries });
  if (edited.kind !== 'written' || runsLeft === 0) return edited;
  const failures = await runRequestedTests(context, sources, edited.reply, edited.head);
  if (failures.notes.length === 0) return edited;
  await context.worktree.restore(edited.head);
  const notes = [...failures.notes, ...job.work.notes.filter((note) => note.from !== 'tests')];
  const { outdated = [], head } = edited;
  const next: Job = { ...job, work: { ...withOutdated(job.work, outdated), head, notes } };
  const again = await editAndTest({ ...context, job: next }, task, head, runsLeft - 1, failures.tests);
  return {
    ...(again.kind === 'written' ? again : edited),
    outdated: [...outdated, ...(again.outdated ?? [])],
  };
}

/** With no plan to name a function, a small model gets the one that the search found. */
async function taskFor(context: StageContext, from: string): Promise<Task> {
  const task = currentTask(context.job);
  if (!context.model.profile.small || context.job.work.plan) return task;
  const { tasks } = await planBySearch(context.job.work, await Sources.at(context, from));
  const found = tasks.flatMap(({ files }) => files);
  return { ...task, files: task.files.map((file) => found.find(({ path }) => path === file.path) ?? file) };
}

export async function code(context: StageContext): Promise<Coded> {
  const from = startingPoint(context);
  await prepareWorktree(context, from);
  const task = await taskFor(context, from);
  if (!hasFilesLeft(context.job, task)) return settleEdit(context, NOTHING_LEFT, from);
  const rewritten = context.model.profile.small ? await rewriteOutdated(context, task, from) : undefined;
  const edited =
    rewritten ?? (await editAndTest(context, task, from, canRunTests(context) ? MOST_TEST_RUNS : 0));
  return settleEdit(context, edited, from);
}
