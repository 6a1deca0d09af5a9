import { commandsToAllow } from '../../checks/detect';
import { startOf } from '../../domain/candidate';
import type { Job } from '../../domain/job';
import type { Task } from '../../domain/plan';
import { scopeOf } from '../../domain/tasks';
import { planBySearch } from '../plan/by-search';
import { prepareWorktree } from '../shared/proving';
import { Sources } from '../shared/sources';
import type { StageContext } from '../stage';
import { runRequestedTests } from './commands';
import { edit, type Edited } from './edit';
import { currentTask, hasFilesLeft, NOTHING_LEFT, settleEdit, type Coded } from './settle';

const MOST_TEST_RUNS = 2;

function canRunTests({ job: { work }, model, isAllowed }: StageContext): boolean {
  if (model.profile.lookups === 0 || !work.checks?.suites.length) return false;
  return commandsToAllow(work.checks, scopeOf(work)).every(isAllowed);
}

/** A small model cannot mend its own failed try, so it starts again from the unfixed code. */
function startingPoint({ job, model }: StageContext): string {
  const { notes, plan, head } = job.work;
  const failedTests = notes.length > 0 && notes.every(({ from }) => from === 'tests');
  const isUntouchedByUser = job.delivered === job.base.commit && !job.cursor.follows;
  return model.profile.small && failedTests && isUntouchedByUser && plan?.tasks.length === 1
    ? startOf(job)
    : head;
}

/** Edits, and goes on editing while tests that the coder asked for fail. */
async function editAndTest(
  context: StageContext,
  task: Task,
  from: string,
  runsLeft: number,
): Promise<Edited> {
  const sources = await Sources.at(context, from);
  const edited = await edit(context, sources, task, runsLeft > 0);
  if (edited.kind !== 'written' || runsLeft === 0) return edited;
  const failures = await runRequestedTests(context, sources, edited.reply, edited.head);
  if (failures.length === 0) return edited;
  await context.worktree.restore(edited.head);
  const { job } = context;
  const notes = [...failures, ...job.work.notes.filter((note) => note.from !== 'tests')];
  const next: Job = { ...job, work: { ...job.work, head: edited.head, notes } };
  const mended = await editAndTest({ ...context, job: next }, task, edited.head, runsLeft - 1);
  return mended.kind === 'written' ? mended : edited;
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
  const edited = hasFilesLeft(context.job, task)
    ? await editAndTest(context, task, from, canRunTests(context) ? MOST_TEST_RUNS : 0)
    : NOTHING_LEFT;
  return settleEdit(context, edited, from);
}
