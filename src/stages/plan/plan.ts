import { commandsToAllow, detectChecks } from '../../checks/detect';
import type { Codebase } from '../../codebase/codebase';
import type { Job } from '../../domain/job/job';
import { PASSED } from '../../domain/job/outcome';
import type { Plan, Risk } from '../../domain/job/plan';
import { UNSURE } from '../../domain/job/understanding';
import { researchIssue } from '../prompts/research';
import { computeRisks, withModelRisks } from '../testing/risks';
import { sandboxBeforeRuns } from '../testing/sandboxing';
import { Sources } from '../prompts/sources';
import { required, type StageContext, type StageResult } from '../stage';
import { planByModel } from './draft';
import { ground } from './ground';

/** Approving a plan allows its commands, so it must show what the repository puts around them. */
async function risksOfCommands({ checkout, base, work }: Job, { commands }: Plan): Promise<Risk[]> {
  if (commands.length === 0) return [];
  const { sandbox, copy } = work.checks ?? (await detectChecks(checkout, base.commit));
  return [
    ...(sandbox.length > 0 ? [`run through "${sandbox.join(' ')}"`] : []),
    ...(copy.length > 0 ? [`get a copy of ${copy.join(', ')} from your checkout`] : []),
  ].map((what) => ({
    level: 'medium',
    text: `The plan’s commands ${what}, as .fixwright.json says.`,
    source: 'computed',
    places: [],
  }));
}

/** Ties a model's or the user's plan to the real code, and works out its risks and test commands again. */
export async function completePlan(
  codebase: Codebase,
  sources: Sources,
  job: Job,
  draft: Plan,
): Promise<Plan> {
  const tasks = await ground(sources, draft.tasks);
  const files = tasks.flatMap((task) => task.files);
  const facts = await computeRisks(codebase, job.base, files);
  facts.push(...(await risksOfCommands(job, draft)));
  const paths = files.map(({ path }) => path);
  const testCommands = job.work.checks && commandsToAllow(job.work.checks, paths);
  return { ...draft, tasks, testCommands, risks: withModelRisks(facts, draft.risks) };
}

export async function planWith(
  context: StageContext,
  draftPlan: (context: StageContext, sources: Sources) => Promise<Plan>,
): Promise<StageResult<'plan' | 'locate' | 'commands'>> {
  const { job } = context;
  const sources = await Sources.at(context, job.base.commit);
  const { files, confidence } = required(job.work, 'understanding');
  const research = await researchIssue(context, sources, {
    files,
    earlier: job.work.research,
    remedy: true,
    unsure: confidence <= UNSURE,
  });
  const informed = { ...context, job: { ...job, work: { ...job.work, research } } };
  const draft = await draftPlan(informed, sources);
  return {
    outcome: PASSED,
    work: {
      plan: await completePlan(context.codebase, sources, job, draft),
      research,
      sandbox: sandboxBeforeRuns(context),
    },
  };
}

export const plan = (context: StageContext) => planWith(context, planByModel);
