import type { ModelName } from '../../domain/model';
import { badInput } from '../../domain/problem';
import { entryIn } from '../../domain/stack/edit';
import { hasBegun, type BegunEntry, type Stack } from '../../domain/stack/stack';
import { isAtDelivery, isSettled, jobOf } from '../../domain/stack/steps';
import { StackAction } from '../../protocol/stack-view';
import { actionsFor } from '../../engine/machine';
import { checkFree } from './branches';
import { actOnJob } from '../jobs/act';
import type { Project } from '../project';
import { modelsForJob } from '../jobs/start';
import { branchesOfStack, jobsOf, withStack } from './places';
import { adopt, handOver, take, takeBack, tipOf } from './results';
import { supersede } from './supersede';

function begunIn(stack: Stack, entryId: string): { entry: BegunEntry; index: number } {
  const { entry, index } = entryIn(stack, entryId);
  if (!hasBegun(entry)) throw badInput(`Task ${index + 1} has not begun.`);
  return { entry, index };
}

function finishedIn(project: Project, stack: Stack, entryId: string): BegunEntry {
  const { entry, index } = begunIn(stack, entryId);
  if (!isSettled(entry, jobOf(jobsOf(project, stack), entry)))
    throw badInput(`Task ${index + 1} has not finished.`);
  if (stack.byHand) throw badInput('You are working by hand on a branch. Go on from there first.');
  return entry;
}

/** Later entries built on what the branch was, so if it has changed they run again. */
async function buildOn(project: Project, stack: Stack, entry: BegunEntry, tip: string): Promise<void> {
  if (tip === entry.run.result) return;
  await supersede(project, stack, entryIn(stack, entry.id).index + 1);
  await adopt(project, stack, entry, tip);
}

async function run(project: Project, stack: Stack, model: ModelName | undefined): Promise<void> {
  if (stack.entries.length === 0) throw badInput('The stack has no task yet. Add one first.');
  const empty = stack.entries.findIndex(({ kind, text }) => kind === 'task' && !text.trim());
  if (empty >= 0) throw badInput(`Task ${empty + 1} is empty. Write it or remove it.`);
  const models = await modelsForJob(project, model);
  const byHand = await takeBack(project, stack);
  if (byHand) await buildOn(project, stack, byHand.entry, byHand.tip);
  const running = project.store.stacks.change(stack.id, () => ({
    status: 'running',
    models,
    problem: undefined,
  }));
  for (const job of jobsOf(project, running).values())
    if (actionsFor(job).includes('resume')) await actOnJob(project, job.id, { type: 'resume', model });
}

async function carryOut(
  project: Project,
  stack: Stack,
  action: StackAction,
  model?: ModelName,
): Promise<void> {
  const { stacks } = project.store;
  switch (action.type) {
    case 'run':
      return run(project, stack, model);
    case 'stop':
      stacks.change(stack.id, () => ({ status: 'stopped' }));
      for (const job of jobsOf(project, stack).values())
        if (job.status === 'queued' || job.status === 'running')
          await actOnJob(project, job.id, { type: 'cancel' });
      return;
    case 'keep': {
      const { entry, index } = begunIn(stack, action.entryId);
      const job = jobOf(jobsOf(project, stack), entry);
      if (!job || !isAtDelivery(job)) throw badInput(`Task ${index + 1} has no finished change to keep.`);
      return take(project, stack, entry, job);
    }
    case 'goBack': {
      const { index } = begunIn(stack, action.entryId);
      if (stack.byHand && entryIn(stack, stack.byHand).index >= index) await takeBack(project, stack);
      await supersede(project, stack, index);
      stacks.change(stack.id, () => ({ status: 'stopped', problem: undefined }));
      return;
    }
    case 'mend': {
      // Mending a held task builds on its change.
      const { entry: asked } = begunIn(stack, action.entryId);
      const job = jobOf(jobsOf(project, stack), asked);
      if (job && isAtDelivery(job) && !isSettled(asked, job) && !stack.byHand)
        await take(project, stack, asked, job);
      const now = stacks.get(stack.id);
      const entry = finishedIn(project, now, action.entryId);
      checkFree(entry.run.branch, (await branchesOfStack(now)).get(entry.run.branch));
      return handOver(project, now, entry);
    }
    case 'runOnFrom': {
      const entry = finishedIn(project, stack, action.entryId);
      await buildOn(project, stack, entry, tipOf(entry, await branchesOfStack(stack)));
      return run(project, stacks.get(stack.id), model);
    }
  }
}

/** Carries out what a person asks of a stack. `model` serves every role of the entries that start from now on. */
export function actOnStack(
  project: Project,
  stackId: string,
  request: StackAction,
  model?: ModelName,
): Promise<void> {
  const action = StackAction.parse(request);
  return withStack(project, stackId, (stack) => {
    if (stack.status === 'landed') throw badInput('This stack has landed. Start another for more tasks.');
    return carryOut(project, stack, action, model);
  });
}
