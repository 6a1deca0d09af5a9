import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Image, Message, Reasoning, ToolCall } from '../domain/conversation';
import type { ModelName } from '../domain/model';
import type { ChatRequest } from './chat';
import type { WrittenCall } from './provider';

const Signed = z.object({ model: z.string(), entry: z.unknown() });
const Arguments = z.record(z.string(), z.unknown());

/** Long enough to be random, and of a form that the hosted services all take. */
const STABLE_ID = /^[\w-]{20,40}$/;

/** A provider refuses reasoning that another model wrote, so each entry names its own. */
export const signed = (reasoning: Reasoning, model: ModelName): Reasoning =>
  reasoning.map((entry) => ({ model, entry }));

/** Servers check the names in a history too, and a model may have called anything. */
const validName = (name: string) => name.replaceAll(/[^\w-]/g, '_').slice(0, 64) || 'unknown';

/** The conversation as a provider can take it, with no reasoning but this model's own. */
export function historyFor(model: ModelName | undefined, messages: Message[]): Message[] {
  return messages.map((message) => {
    if (message.role === 'tool') return { ...message, name: validName(message.name) };
    if (message.role !== 'assistant') return message;
    const own = entriesOf(Signed, message.reasoning).filter((entry) => entry.model === model);
    return {
      ...message,
      calls: message.calls?.map((call) => ({ ...call, name: validName(call.name) })),
      reasoning: own.map(({ entry }) => entry),
    };
  });
}

export const imagesOf = (message: Message, { messages, images = [] }: ChatRequest): Image[] =>
  images.length > 0 && message === messages.find(({ role }) => role === 'user') ? images : [];

export const entriesOf = <Entry>(schema: z.ZodType<Entry>, reasoning: Reasoning = []): Entry[] =>
  reasoning.flatMap((entry) => schema.safeParse(entry).data ?? []);

/** A new id has nine letters and digits, the only form that Mistral takes. */
export function withIds(calls: WrittenCall[], history: Message[]): ToolCall[] {
  const taken = new Set(history.flatMap((message) => (message.role === 'tool' ? message.callId : [])));
  return calls.map(({ id: given = '', name, input }) => {
    const id = STABLE_ID.test(given) && !taken.has(given) ? given : randomBytes(5).toString('hex').slice(1);
    taken.add(id);
    return { id, name, input: input.trim() || '{}' };
  });
}

/** Servers refuse a history whose arguments are no JSON object, so anything else goes back as a string in one. */
export function argumentsOf(input: string): Record<string, unknown> {
  try {
    return Arguments.parse(JSON.parse(input));
  } catch {
    return { malformed: input };
  }
}
