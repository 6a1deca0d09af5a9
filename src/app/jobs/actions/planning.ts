import { badInput } from '../../../domain/problem';
import { advance, send } from '../../../engine/advance';
import { problemsWithTasks } from '../../../stages/plan/ground';
import { completePlan } from '../../../stages/plan/plan';
import { Sources } from '../../../stages/prompts/sources';
import { withApprovedPlan } from './allow-commands';
import { passGate, type Handler } from './handler';

export const approve: Handler<'approve'> = (project, job, { commands }, by) =>
  // A draft pull request that was approved with an earlier plan is not approved with this one.
  passGate(
    project,
    job,
    { type: 'approve' },
    {
      by,
      work: withApprovedPlan(project, job, commands),
      delivery: job.delivery && { ...job.delivery, whenVerified: undefined },
    },
  );

export const replan: Handler<'replan'> = ({ store }, job, { instruction }) =>
  advance(
    store,
    job,
    { type: 'replan' },
    {
      outcome: { kind: 'changes-requested', notes: [{ from: 'user', text: instruction }] },
      work: { ...job.work, planInstructions: [...job.work.planInstructions, instruction] },
    },
  );

export const editPlan: Handler<'editPlan'> = async ({ store, codebase }, job, { plan }) => {
  const sources = await Sources.at({ root: job.checkout, codebase }, job.base.commit);
  const objections = problemsWithTasks(sources, plan.tasks);
  if (objections.length > 0) throw badInput(objections.join(' '));
  return send(
    store,
    job,
    { type: 'editPlan' },
    {
      work: { ...job.work, plan: await completePlan(codebase, sources, job, plan) },
    },
  );
};

export const widen: Handler<'widen'> = (project, job, { paths, unasked }, by) => {
  const { requested, widened, blocked, blockedUnasked } = job.work;
  const refused = requested.filter((path) => !paths.includes(path));
  const work = {
    requested: [],
    widened: [...widened, ...requested.filter((path) => paths.includes(path))],
    blocked: [...blocked, ...refused],
    blockedUnasked: unasked || by ? [...blockedUnasked, ...refused] : blockedUnasked,
  };
  return passGate(project, job, { type: 'widen' }, { by, work });
};
