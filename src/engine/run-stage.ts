import { agentFor } from '../domain/chain/agent';
import { stepAt, WorkStage } from '../domain/job/cursor';
import { withAgentAsModel } from '../stages/agent/as-model';
import { undoInterruptedWrites } from '../stages/agent/ignored-files';
import { SMALL_STAGES } from '../stages/small/stages';
import type { ModelFreeContext, StageResult } from '../stages/stage';
import { STAGES } from '../stages/stages';
import { instructionsFor } from '../stages/prompts/step-prompt';
import { stepAgent } from '../stages/agent/step-agent';
import type { AttemptHost } from './attempt';
import { stepModel, type AttemptScope } from '../agent/step-model';

/** Runs the stage at the job's cursor with what its step names: a prompt, and a model or an external agent. */
export async function runStage(
  host: Pick<AttemptHost, 'models' | 'agents' | 'repository' | 'stateFolder'>,
  scope: AttemptScope,
  plain: ModelFreeContext,
): Promise<StageResult> {
  const { job, activity, signal } = scope;
  const stage = WorkStage.parse(job.cursor.stage);
  const definition = STAGES[stage];
  await undoInterruptedWrites(plain);
  if (!definition.role) return definition.run(plain);

  const step = stepAt(job);
  const context = { ...plain, instructions: step && (await instructionsFor(plain, step)) };
  const name = step?.model ?? job.models[definition.role];
  const agent = agentFor(name, host.agents());
  if (agent) {
    const withAgent = { ...context, agent: stepAgent(agent, scope, context, host.stateFolder) };
    if (step && definition.byAgent) return definition.byAgent({ ...withAgent, step });
    return withAgentAsModel({ ...withAgent, step, repository: host.repository }, (asModel) =>
      definition.run(asModel),
    );
  }

  activity.start('Reaching the model');
  const model = await host.models.open(name).catch((error: unknown) => {
    scope.wasCutShort = true;
    throw error;
  });
  signal.throwIfAborted();
  const withModel = { ...context, model: stepModel(model, scope) };
  return (model.profile.small && SMALL_STAGES[stage]?.(withModel)) || definition.run(withModel);
}
