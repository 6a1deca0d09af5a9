import { agentOf } from '../../domain/chain/chain';
import { modelsOf } from '../../domain/job/job';
import { problemOf } from '../../domain/problem';
import { entryIn } from '../../domain/stack/edit';
import type { Stack } from '../../domain/stack/stack';
import { nextStep, type StackStep } from '../../domain/stack/steps';
import { actOnJob } from '../jobs/act';
import type { Project } from '../project';
import { startEntry } from './start-entry';
import { jobsOf, withStack } from './context';
import { commitJobResult } from './results';
import { supersede } from './supersede';

/** A job that keeps being interrupted in one process has a cause that resuming will not fix. */
const MOST_RESUMES = 3;
const resumes = new Map<string, number>();

/** What this host can do for the stack now. A step whose models it cannot reach is left to one that can. */
async function stepFor(project: Project, stack: Stack): Promise<StackStep | undefined> {
  const step = nextStep(stack, jobsOf(project, stack));
  let models: string[] = [];
  if (step?.type === 'start') models = Object.values(stack.models ?? {}).filter((model) => !agentOf(model));
  if (step?.type === 'resume') {
    if ((resumes.get(step.job.id) ?? 0) >= MOST_RESUMES) return undefined;
    models = modelsOf(step.job);
  }
  const reachable = await Promise.all(models.map((model) => project.host.models.canReach(model)));
  return reachable.every(Boolean) ? step : undefined;
}

async function perform(project: Project, stack: Stack, step: StackStep): Promise<void> {
  const stop = () => project.store.stacks.change(stack.id, () => ({ status: 'stopped' }));
  switch (step.type) {
    case 'start':
      return startEntry(project, stack, step.entry);
    case 'commit':
      return commitJobResult(project, stack, step.entry, step.job);
    case 'resume':
    case 'approve':
      if (step.type === 'resume') resumes.set(step.job.id, (resumes.get(step.job.id) ?? 0) + 1);
      return actOnJob(project, step.job.id, { type: step.type }, 'stack').catch((error: unknown) => {
        // The user has got there first.
        if (project.store.jobs.find(step.job.id)?.revision === step.job.revision) throw error;
      });
    case 'reset':
      await supersede(project, stack, entryIn(stack, step.entry.id).index);
      return void stop();
    case 'finish':
      stop();
      return project.stackIndexes.release(stack.id);
  }
}

/** Takes every step that needs neither a model nor the user. A step that fails stops the stack, and says why there. */
export async function advanceStack(project: Project, stackId: string): Promise<void> {
  const { stacks } = project.store;
  while (await stepFor(project, stacks.get(stackId))) {
    await withStack(project, stackId, async (stack) => {
      // Another window may have taken the step while this one waited for the lock.
      const step = await stepFor(project, stack);
      if (!step) return;
      await perform(project, stack, step).catch((error: unknown) =>
        stacks.change(stackId, () => ({ status: 'stopped', problem: problemOf(error) })),
      );
    });
  }
}

/** From now on, advances this checkout's stacks whenever anything changes, starting with what a reload cut off. */
export function serveStacks(project: Project): void {
  const { store, repository, host } = project;
  let [busy, stale] = [false, false];
  async function advanceAll() {
    stale = true;
    if (busy) return;
    busy = true;
    try {
      while (stale) {
        stale = false;
        for (const { id, status } of store.stacks.list(repository.root))
          if (status !== 'landed' && store.stacks.find(id)) await advanceStack(project, id);
      }
    } catch (error) {
      host.log(`A stack could not continue: ${problemOf(error).message}`);
    } finally {
      busy = false;
    }
  }
  // Not at once: the event may come from inside a transaction.
  project.events.on('changed', () => queueMicrotask(() => void advanceAll()));
  void advanceAll();
}
