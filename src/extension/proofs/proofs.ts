import { once } from 'node:events';
import { findJob } from '../../app/jobs/read';
import { actOnJob } from '../../app/jobs/act';
import type { Project } from '../../app/project';
import { ProblemError } from '../../domain/problem';
import type { Guard } from '../guard';
import type { PanelHost } from '../panel/host';
import type { ChangeActions } from './actions';
import { showGaps } from './gaps';
import { ProofResults } from './results';
import type { ShownProof } from './shown';
import { TestView } from './test-view';

/** Returns when the job's tests have run, or it needs the user. */
async function reproveJob(project: Project, jobId: string, signal: AbortSignal): Promise<void> {
  const isWorking = () => ['queued', 'running'].includes(findJob(project, jobId)?.status ?? '');
  await actOnJob(project, jobId, { type: 'reprove' });
  while (isWorking() && !signal.aborted)
    await once(project.events, 'changed', { signal }).catch(() => undefined);
  if (isWorking()) await actOnJob(project, jobId, { type: 'cancel' });
}

/** Shows proofs in the Testing view, the gutter and the Problems view. */
export function showProofs({ projects, myChanges }: PanelHost, actions: ChangeActions, guard: Guard) {
  async function proveAgain({ project, jobId }: ShownProof, signal: AbortSignal) {
    if (jobId) return reproveJob(project, jobId, signal);
    await actions.prove(project, { again: true, quietly: true, signal });
    const problem = myChanges.stateOf(project)?.problem;
    if (problem) throw new ProblemError(problem);
  }
  const results = new ProofResults(projects, myChanges);
  return [results, showGaps(results), new TestView(projects, results, proveAgain, guard)];
}
