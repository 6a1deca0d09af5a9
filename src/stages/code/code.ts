import { commandsToAllow } from '../../checks/detect';
import { startOf } from '../../domain/candidate';
import type { Job } from '../../domain/job';
import { PASSED } from '../../domain/outcome';
import type { Task } from '../../domain/plan';
import { failure } from '../../domain/problem';
import { scopeOf, tasksOf } from '../../domain/tasks';
import { prepareWorktree } from '../shared/proving';
import { Sources } from '../shared/sources';
import type { StageContext, StageResult } from '../stage';
import { runPlannedCommands, runRequestedTests } from './commands';
import { edit, type Edited } from './edit';

const MOST_TEST_RUNS = 2;

function canRunTests({ job: { work }, model, isAllowed }: StageContext): boolean {
  if (model.profile.lookups === 0 || !work.checks?.suites.length) return false;
  return commandsToAllow(work.checks, scopeOf(work)).every(isAllowed);
}

/** A small model cannot mend its own failed try, so it starts again from the unfixed code. */
function startingPoint({ job, model }: StageContext): string {
  const { notes, plan, head } = job.work;
  const failedTests = notes.length > 0 && notes.every(({ from }) => from === 'tests');
  const isUntouchedByUser = job.delivered === job.base.commit;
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

export async function code(
  context: StageContext,
): Promise<StageResult<'head' | 'requested' | 'tried' | 'proof'>> {
  const { job, worktree, notice } = context;
  const { work, cursor } = job;
  const tasks = tasksOf(job);
  const task = tasks[cursor.task];
  if (!task) throw new Error(`The plan has no task ${cursor.task + 1}.`);
  const isLast = cursor.task + 1 === tasks.length;
  const from = startingPoint(context);
  await prepareWorktree(context, from);

  const edited: Edited = task.files.some(({ path }) => scopeOf(work).includes(path))
    ? await editAndTest(context, task, from, canRunTests(context) ? MOST_TEST_RUNS : 0)
    : { kind: 'declined', why: 'The tester has already written this task’s files.' };
  if (edited.kind === 'outside-plan')
    return { outcome: { kind: 'needs-input', need: 'scope' }, work: { requested: edited.paths } };

  const othersDoIt =
    edited.kind === 'declined' && cursor.round === 1 && (!isLast || work.head !== startOf(job));
  if (edited.kind === 'written' || othersDoIt) {
    if (edited.kind !== 'written') notice(`The model made no change. ${edited.why}`);
    const written = edited.kind === 'written' ? edited.head : from;
    const head = isLast ? await runPlannedCommands(context, written) : written;
    await worktree.restore(head);
    const tried = isLast && edited.kind === 'written' ? [...work.tried, edited.tree] : work.tried;
    return { outcome: PASSED, work: { head, tried, proof: undefined } };
  }

  await worktree.restore(work.head);
  const reason = `The model made no change. ${edited.why}`;
  const mayStartAfresh =
    edited.kind === 'gave-up' && work.reproduction && cursor.candidate < cursor.lastCandidate;
  if (cursor.round > 1 || work.best || mayStartAfresh)
    return { outcome: { kind: 'inconclusive', reason }, work: {} };
  throw failure(`${reason} Retry, or choose another model.`, { action: 'chooseModel' });
}
