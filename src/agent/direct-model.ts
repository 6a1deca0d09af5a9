import type { Usage } from '../domain/model';
import type { ChatModel, ChatOptions } from '../models/chat';
import type { StepModel } from './model';

/** A model outside any job: nothing is stored, and no cap applies. */
export function directModel(
  model: ChatModel,
  {
    onAsk,
    onUsage,
    ...options
  }: ChatOptions & { onAsk: (label: string) => void; onUsage?: (usage: Usage) => void },
): StepModel {
  const { profile } = model;
  return {
    profile,
    markEdit: () => undefined,
    converse: () => ({
      earlier: [],
      save: () => undefined,
      instructions: () => [],
      async ask(label, request, { titleOf }) {
        onAsk(label);
        const reply = await model.complete({ ...request, maxTokens: profile.replyTokens }, options);
        onUsage?.(reply.usage);
        const uses = (reply.calls ?? []).map((call) => ({ ...call, title: titleOf?.(call) ?? call.name }));
        return { reply: reply.text, finish: reply.finish, reasoning: reply.reasoning, uses };
      },
    }),
  };
}
