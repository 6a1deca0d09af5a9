import { realpath } from 'node:fs/promises';
import type { StopReason } from '@agentclientprotocol/sdk';
import { callTool, describeTool } from '../../agent/tool';
import { OutputCleaner } from '../../checks/process/output';
import type { Agent } from '../../domain/agent';
import { AGENT_PROVIDER } from '../../domain/chain';
import { failure } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { memoryTools } from '../../memory/tools';
import { estimateTokens } from '../../models/budget';
import type { StepAgent } from '../../stages/agent/agent';
import type { ModelFreeContext } from '../../stages/stage';
import type { AttemptScope } from '../step-model';
import { objectionTo } from './permissions';
import type { Client } from './process';
import { runAgent } from './run-agent';
import { Transcript } from './transcript';

const CUT_SHORT: Record<StopReason, string | undefined> = {
  end_turn: undefined,
  max_tokens: 'the agent reached its limit of tokens',
  max_turn_requests: 'the agent reached its limit of turns',
  refusal: 'the agent refused',
  cancelled: 'the agent cancelled its turn',
};

const RESULT_TOKENS = 6000;

const overCap = (dollars: number) =>
  failure(
    `This job has reached its cap of $${dollars.toFixed(2)}, by the agent’s own account. The earlier work is kept. Raise the cap to go on.`,
    { action: 'raiseCap', cap: 'dollars' },
  );

export function stepAgent(agent: Agent, scope: AttemptScope, context: ModelFreeContext): StepAgent {
  const { store, job, attemptId, activity } = scope;
  const model = `${AGENT_PROVIDER}:${agent.name}`;
  return async (task) => {
    const { label } = task;
    const tools = [...(task.tools ?? []), ...memoryTools(context.knowledge.memory, context.notice)];
    const dollarsLeft = job.caps.dollars - store.calls.spend(job.id, model).total;
    if (dollarsLeft <= 0) throw overCap(job.caps.dollars);
    const folder = await realpath(context.worktree.folder);
    const cleaner = new OutputCleaner(folder);
    const clean = (text: string) => redact(cleaner.plain(text));
    const transcript = new Transcript();
    const cap = new AbortController();
    const rules = {
      folder,
      agent,
      tools: tools.map(({ name }) => name),
      mayWrite: (path: string) => task.mayWrite(path),
      isAllowed: context.isAllowed,
    };
    const client: Client = {
      update(update) {
        activity.update(label, transcript.add(update));
        if (transcript.dollars > dollarsLeft) cap.abort(overCap(job.caps.dollars));
      },
      async permit(asked) {
        const call = transcript.complete(asked);
        const objection = await objectionTo(call, rules);
        const what = clean(call.title ?? 'a tool').slice(0, 200);
        if (objection) context.notice(`The agent was refused “${what}”: ${objection}.`);
        return objection === undefined;
      },
      callTool: (name, input) =>
        callTool(
          tools,
          { name, input: JSON.stringify(input) },
          { tokens: RESULT_TOKENS, signal: scope.signal },
        ),
    };

    const prompt = redact(task.prompt);
    const offered = tools.map(describeTool);
    const usage = () => ({
      inputTokens: transcript.contextTokens ?? estimateTokens(prompt),
      outputTokens: estimateTokens(transcript.said),
      dollars: transcript.dollars,
    });
    const id = store.calls.begin(attemptId, model, [{ role: 'user', text: prompt }], usage());
    scope.changed();
    activity.start(label);
    const began = Date.now();
    try {
      const signal = AbortSignal.any([scope.signal, cap.signal]);
      const ending = await runAgent(agent, { folder, prompt, tools: offered }, client, signal);
      if ('stopReason' in ending)
        return { text: clean(transcript.said), cutShort: CUT_SHORT[ending.stopReason] };
      const cause = [ending.error.replace(/\.?$/, '.'), ending.output].map((text) =>
        cleaner.clean(text, 600),
      );
      throw failure(
        `The agent "${agent.name}" failed. ${cause.join(' ').trim()} Check that it is signed in and speaks the Agent Client Protocol, then resume.`,
        { action: 'chooseModel' },
      );
    } finally {
      activity.flush();
      store.calls.end(id, {
        reply: clean(transcript.shown),
        usage: usage(),
        milliseconds: Date.now() - began,
      });
    }
  };
}
