import type { Codebase } from '../../codebase/codebase';
import type { Job } from '../../domain/job';
import { PASSED } from '../../domain/outcome';
import type { Plan } from '../../domain/plan';
import { computeRisks, withOpinions } from '../shared/risks';
import { Sources } from '../shared/sources';
import type { StageContext, StageResult } from '../stage';
import { planByModel, planBySearch } from './draft';
import { ground } from './ground';

/** Ties a model's or the user's plan to the real code, and works out its risks anew. */
export async function completePlan(
  codebase: Codebase,
  sources: Sources,
  job: Job,
  draft: Plan,
): Promise<Plan> {
  const tasks = await ground(sources, draft.tasks);
  const facts = await computeRisks(
    codebase,
    job.base,
    tasks.flatMap((task) => task.files),
  );
  return { ...draft, tasks, risks: withOpinions(facts, draft.risks) };
}

export async function plan(context: StageContext): Promise<StageResult<'plan'>> {
  const sources = await Sources.at(context, context.job.base.commit);
  const draft = await (context.model.profile.small ? planBySearch : planByModel)(context, sources);
  return {
    outcome: PASSED,
    work: { plan: await completePlan(context.codebase, sources, context.job, draft) },
  };
}
