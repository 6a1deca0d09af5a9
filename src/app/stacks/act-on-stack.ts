import type { ModelName } from '../../domain/model';
import { badInput } from '../../domain/problem';
import { entryIn } from '../../domain/stack/edit';
import { hasStarted, type StartedEntry, type Stack } from '../../domain/stack/stack';
import { isAtDelivery, isFinished, jobOf } from '../../domain/stack/steps';
import { StackAction } from '../../protocol/stack-view';
import { actionsFor } from '../../engine/machine';
import { checkNotCheckedOut } from './branches';
import { actOnJob } from '../jobs/act';
import type { Project } from '../project';
import { modelsForJob } from '../jobs/start';
import { branchesOfStack, jobsOf, withStack } from './context';
import { recordResult, openForEditing, commitJobResult, collectEdits, tipOf } from './results';
import { supersede } from './supersede';

function startedIn(stack: Stack, entryId: string): { entry: StartedEntry; index: number } {
  const { entry, index } = entryIn(stack, entryId);
  if (!hasStarted(entry)) throw badInput(`Task ${index + 1} has not started.`);
  return { entry, index };
}

function finishedIn(project: Project, stack: Stack, entryId: string): StartedEntry {
  const { entry, index } = startedIn(stack, entryId);
  if (!isFinished(entry, jobOf(jobsOf(project, stack), entry)))
    throw badInput(`Task ${index + 1} has not finished.`);
  if (stack.byHand) throw badInput('You are working by hand on a branch. Continue the stack first.');
  return entry;
}

/** Later entries built on what the branch was, so if it has changed they run again. */
async function buildOn(project: Project, stack: Stack, entry: StartedEntry, tip: string): Promise<void> {
  if (tip === entry.run.result) return;
  await supersede(project, stack, entryIn(stack, entry.id).index + 1);
  await recordResult(project, stack, entry, tip);
}

async function run(project: Project, stack: Stack, model: ModelName | undefined): Promise<void> {
  if (stack.entries.length === 0) throw badInput('The stack has no task yet. Add one first.');
  const empty = stack.entries.findIndex(({ kind, text }) => kind === 'task' && !text.trim());
  if (empty >= 0) throw badInput(`Task ${empty + 1} is empty. Write it or remove it.`);
  const models = await modelsForJob(project, model);
  const byHand = await collectEdits(project, stack);
  if (byHand) await buildOn(project, stack, byHand.entry, byHand.tip);
  const running = project.store.stacks.change(stack.id, () => ({
    status: 'running',
    models,
    problem: undefined,
  }));
  for (const job of jobsOf(project, running).values())
    if (actionsFor(job).includes('resume')) await actOnJob(project, job.id, { type: 'resume', model });
}

async function perform(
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
      const { entry, index } = startedIn(stack, action.entryId);
      const job = jobOf(jobsOf(project, stack), entry);
      if (!job || !isAtDelivery(job)) throw badInput(`Task ${index + 1} has no finished change to keep.`);
      return commitJobResult(project, stack, entry, job);
    }
    case 'goBack': {
      const { index } = startedIn(stack, action.entryId);
      if (stack.byHand && entryIn(stack, stack.byHand).index >= index) await collectEdits(project, stack);
      await supersede(project, stack, index);
      stacks.change(stack.id, () => ({ status: 'stopped', problem: undefined }));
      return;
    }
    case 'editByHand': {
      // Editing a held task builds on its change.
      const { entry: asked } = startedIn(stack, action.entryId);
      const job = jobOf(jobsOf(project, stack), asked);
      if (job && isAtDelivery(job) && !isFinished(asked, job) && !stack.byHand)
        await commitJobResult(project, stack, asked, job);
      const now = stacks.get(stack.id);
      const entry = finishedIn(project, now, action.entryId);
      checkNotCheckedOut(entry.run.branch, (await branchesOfStack(now)).get(entry.run.branch));
      return openForEditing(project, now, entry);
    }
    case 'rerunAfter': {
      const entry = finishedIn(project, stack, action.entryId);
      await buildOn(project, stack, entry, tipOf(entry, await branchesOfStack(stack)));
      return run(project, stacks.get(stack.id), model);
    }
  }
}

/** Does what a person asks of a stack. `model` serves every role of the entries that start from now on. */
export function actOnStack(
  project: Project,
  stackId: string,
  request: StackAction,
  model?: ModelName,
): Promise<void> {
  const action = StackAction.parse(request);
  return withStack(project, stackId, (stack) => {
    if (stack.status === 'landed') throw badInput('This stack is merged. Start another for more tasks.');
    return perform(project, stack, action, model);
  });
}
