import { startOf } from '../../domain/job/candidate';
import type { Job } from '../../domain/job/job';
import { PASSED } from '../../domain/job/outcome';
import { withOutdated } from '../../domain/proof/outdated';
import type { Task } from '../../domain/job/plan';
import { failure } from '../../domain/problem';
import { scopeOf, tasksOf } from '../../domain/job/tasks';
import type { ModelFreeContext, StageResult } from '../stage';
import { brokenSoFar } from './broken-tests';
import type { Edited } from './edited';
import { runPlannedCommands } from './planned-commands';

export type Coded = StageResult<'code' | 'candidate' | 'scope' | 'reproduce'>;

export const NOTHING_LEFT: Edited = {
  kind: 'declined',
  why: 'The tester has already written this task’s files.',
};

export const hasFilesLeft = ({ work }: Job, task: Task) =>
  task.files.some(({ path }) => scopeOf(work).includes(path));

export function currentTask(job: Job): Task {
  const task = tasksOf(job)[job.cursor.task];
  if (!task) throw new Error(`The plan has no task ${job.cursor.task + 1}.`);
  return task;
}

async function outcomeOf(context: ModelFreeContext, edited: Edited, from: string): Promise<Coded> {
  const { job, worktree, notice } = context;
  const { work, cursor } = job;
  if (edited.kind === 'outside-plan')
    return { outcome: { kind: 'needs-input', need: 'scope' }, work: { requested: edited.paths } };

  if (edited.kind !== 'written' && cursor.follows) {
    await worktree.restore(work.head);
    notice(`The model left the change as it was. ${edited.why}`);
    return { outcome: PASSED, work: {} };
  }

  const reproduction = work.reproduction && {
    ...work.reproduction,
    objection: edited.objection ?? work.reproduction.objection,
  };
  const isLast = cursor.task + 1 === tasksOf(job).length;
  const othersDoIt =
    edited.kind === 'declined' && cursor.round === 1 && (!isLast || work.head !== startOf(job));
  if (edited.kind === 'written' || othersDoIt) {
    if (edited.kind !== 'written') notice(`The model made no change. ${edited.why}`);
    const written = edited.kind === 'written' ? edited.head : from;
    const head = isLast ? await runPlannedCommands(context, written) : written;
    await worktree.restore(head);
    const tried = isLast && edited.kind === 'written' ? [...work.tried, edited.tree] : work.tried;
    return { outcome: PASSED, work: { head, tried, reproduction, proof: undefined } };
  }

  await worktree.restore(work.head);
  const reason = `The model made no change. ${edited.why}`;
  const mayStartOver =
    edited.kind === 'gave-up' && work.reproduction && cursor.candidate < cursor.lastCandidate;
  if (cursor.round > 1 || work.best || mayStartOver)
    return { outcome: { kind: 'inconclusive', reason }, work: { reproduction } };
  throw failure(`${reason} Retry, or choose another model.`, { action: 'chooseModel' });
}

/** Turns a coder's result, starting on `from`, into the step's outcome. */
export async function outcomeOfEdit(context: ModelFreeContext, edited: Edited, from: string): Promise<Coded> {
  const { job, notice } = context;
  const work = withOutdated(job.work, edited.outdated ?? []);
  for (const { name, reason } of work.outdatedTests.slice(job.work.outdatedTests.length))
    notice(`The coder calls "${name}" outdated: ${reason}`);
  const coded = await outcomeOf({ ...context, job: { ...job, work } }, edited, from);
  const { outdatedTests, blocked, tried } = work;
  return {
    ...coded,
    work: { outdatedTests, blocked, tried, brokenEarlier: brokenSoFar(work), ...coded.work },
  };
}
