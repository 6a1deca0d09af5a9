import { detectChecks } from '../../../checks/detect';
import { withBestCandidate } from '../../../domain/job/candidate';
import { isGate, stepAt, type Cursor } from '../../../domain/job/cursor';
import type { Job } from '../../../domain/job/job';
import type { ModelName } from '../../../domain/model';
import { badInput } from '../../../domain/problem';
import { send } from '../../../engine/advance';
import { STAGES } from '../../../stages/stages';
import { keptCommits } from '../changes';
import type { Project } from '../../project';
import { checkReachable } from '../start';
import type { Handler } from './handler';

export const cancel = (
  { store }: Project,
  job: Job,
  { type }: { type: 'cancel' | 'reject' } = { type: 'cancel' },
) =>
  store.transaction(() => {
    const cancelled = send(store, job, { type });
    if (cancelled) store.attempts.cutOff(job.id);
    return cancelled;
  });

/** Gives the step at `cursor` another model, and with `everywhere` all roles that shared its old one. */
function withModel(
  job: Job,
  cursor: Cursor,
  model: ModelName | undefined,
  everywhere: boolean,
): Pick<Job, 'models' | 'chain'> {
  if (!model) return { models: job.models, chain: job.chain };
  const role = (isGate(cursor.stage) ? undefined : STAGES[cursor.stage].role) ?? 'coder';
  const entries = Object.entries(job.models).map(([other, name]) => [
    other,
    other === role || (everywhere && name === job.models[role]) ? model : name,
  ]);
  const current = stepAt({ chain: job.chain, cursor });
  const steps = job.chain.steps.map((step) => (step === current ? { ...step, model: undefined } : step));
  return { models: Object.fromEntries(entries) as Job['models'], chain: { ...job.chain, steps } };
}

export const resume: Handler<'resume'> = async (project, job, { caps = job.caps, model }) => {
  const choice = withModel(job, job.cursor, model, true);
  await checkReachable(project, choice);
  const last = project.store.attempts.list(job.id).at(-1);
  return send(
    project.store,
    job,
    { type: 'resume' },
    { ...choice, caps, work: last && !last.outcome ? { ...job.work, continues: last.id } : job.work },
  );
};

export const retry: Handler<'retry'> = async (project, job, { attemptId, model }) => {
  const start = project.store.attempts.startOf(job.id, attemptId);
  if (!start || isGate(start.cursor.stage) || start.cursor.stage === 'recheck')
    throw badInput('Only a step that this job has run can be retried.');
  if (start.base !== job.base.commit)
    throw badInput('That step ran before the job was rebased. Start a new job to run it again.');
  const choice = withModel(job, start.cursor, model, false);
  await checkReachable(project, choice);
  const { accepted } = await keptCommits(job);

  // The user may have named another test command, or corrected the configuration, since that attempt.
  const checks = job.work.checks && (await detectChecks(job.checkout, job.base.commit, job));
  const work = { ...start.work, checks, continues: undefined, commandRequest: undefined };
  return send(
    project.store,
    job,
    { type: 'retry', from: start.cursor },
    { ...choice, work, delivered: accepted, decisions: {} },
  );
};

export const offer: Handler<'offer'> = ({ store }, job) => {
  const best = withBestCandidate(job.work);
  const summary = 'The job stopped early: this change may be unfinished, and has not passed review.';
  const work = { ...best, review: best.review ?? { verdict: 'inconclusive' as const, summary } };
  return send(store, job, { type: 'offer' }, { work });
};
