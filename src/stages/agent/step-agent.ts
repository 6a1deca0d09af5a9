import { realpath } from 'node:fs/promises';
import type { StopReason } from '@agentclientprotocol/sdk';
import { callTool, describeTool } from '../../agent/tool';
import { OutputCleaner } from '../../checks/process/output';
import type { Agent } from '../../domain/chain/agent';
import { AGENT_PROVIDER } from '../../domain/chain/chain';
import { failure } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { memoryTools } from '../../memory/tools';
import { estimateTokens } from '../../models/budget';
import type { StepAgent } from './agent';
import type { ModelFreeContext } from '../stage';
import type { AttemptScope } from '../../agent/step-model';
import { reasonToDeny } from '../../agent/external/permissions';
import type { AgentClient } from '../../agent/external/process';
import { runAgent } from '../../agent/external/run-agent';
import { sandboxOf } from '../../agent/external/sandbox';
import { Transcript } from '../../agent/external/transcript';
import { variablesFor } from '../../agent/external/variables';

const CUT_SHORT: Record<StopReason, string | undefined> = {
  end_turn: undefined,
  max_tokens: 'the agent reached its limit of tokens',
  max_turn_requests: 'the agent reached its limit of turns',
  refusal: 'the agent refused',
  cancelled: 'the agent cancelled its turn',
};

const RESULT_TOKENS = 6000;
const NOT_ENDED = { text: 'The agent did not say how this ended.' };

const overCap = (dollars: number) =>
  failure(
    `This job has reached its cap of $${dollars.toFixed(2)}, as the agent reports it. The earlier work is kept. Raise the cap to continue.`,
    { action: 'raiseCap', cap: 'dollars' },
  );

export function stepAgent(
  agent: Agent,
  scope: AttemptScope,
  context: ModelFreeContext,
  stateFolder: string,
): StepAgent {
  const { store, job, attemptId, activity } = scope;
  const model = `${AGENT_PROVIDER}:${agent.name}`;
  const { sandbox, missing } = sandboxOf(agent, context.foundSandbox);
  if (!sandbox) context.notice(`The agent runs with your rights, outside any sandbox. ${missing}`);
  const mayRunAnything = sandbox !== undefined && !job.work.commandsRefused;

  return async (task) => {
    const { label, images, isReadOnly } = task;
    const tools = [...(task.tools ?? []), ...memoryTools(context.knowledge.memory, context.notice)];
    const dollarsLeft = job.caps.dollars - store.calls.spend(job.id, model).total;
    if (dollarsLeft <= 0) throw overCap(job.caps.dollars);
    const folder = await realpath(task.folder);
    const cleaner = new OutputCleaner(folder);
    const said = () => redact(cleaner.plain(transcript.said));
    const transcript = new Transcript(cleaner, (uses) => {
      store.calls.saveUses(attemptId, id, uses);
      scope.changed();
    });
    const cap = new AbortController();
    const rules = {
      folder,
      agent,
      tools: tools.map(({ name }) => name),
      mayWrite: (path: string) => task.mayWrite(path),
      isAllowed: context.isAllowed,
      mayRunAnything,
    };
    const client: AgentClient = {
      update(update) {
        activity.update(label, transcript.add(update));
        // A cost may be reported only as the turn ends. That work is paid for, so only more of it is stopped.
        if (update.sessionUpdate === 'tool_call' && transcript.dollars > dollarsLeft)
          cap.abort(overCap(job.caps.dollars));
      },
      notice: context.notice,
      async permit(asked) {
        const { call, use } = transcript.complete(asked);
        const objection = await reasonToDeny(call, rules);
        if (objection === undefined) return true;
        transcript.complete(asked, objection);
        context.notice(`The agent was refused “${use.title}”: ${objection}.`);
        return false;
      },
      callTool: (name, input) =>
        callTool(
          tools,
          { name, input: JSON.stringify(input) },
          { tokens: RESULT_TOKENS, signal: scope.signal },
        ),
    };

    const prompt = redact(task.prompt);
    const env = variablesFor(agent, { hasTools: tools.length > 0, mayRunAnything });
    const request = {
      folder,
      env,
      prompt,
      images,
      isReadOnly,
      mayRunAnything,
      tools: tools.map(describeTool),
    };
    const usage = () => ({
      inputTokens: transcript.contextTokens ?? estimateTokens(prompt),
      outputTokens: estimateTokens(transcript.said),
      dollars: transcript.dollars,
    });
    store.instructions.markRead(scope.told);
    const id: number = store.calls.begin(attemptId, model, [{ role: 'user', text: prompt }], usage());
    scope.changed();
    activity.start(label);
    const began = Date.now();
    try {
      const ending = await runAgent(agent, request, {
        client,
        sandbox: sandbox && { sandbox, checkout: job.checkout, stateFolder },
        signal: AbortSignal.any([scope.signal, cap.signal]),
      });
      if ('stopReason' in ending) return { text: said(), cutShort: CUT_SHORT[ending.stopReason] };
      const cause = [ending.error.replace(/\.?$/, '.'), ending.output].map((text) =>
        cleaner.clean(text, 600),
      );
      const inside = sandbox
        ? ` In the sandbox it finds only these of its folders: ${agent.folders?.join(', ') || 'none'}.`
        : '';
      throw failure(
        `The agent "${agent.name}" failed. ${cause.join(' ').trim()} Check that it is signed in and speaks the Agent Client Protocol, then resume.${inside}`,
        { action: 'chooseModel' },
      );
    } finally {
      activity.flush();
      store.calls.end(id, {
        reply: said(),
        uses: transcript.uses.map((use) => ({ ...use, result: use.result ?? NOT_ENDED })),
        usage: usage(),
        milliseconds: Date.now() - began,
      });
    }
  };
}
