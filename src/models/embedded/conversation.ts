import type { ChatHistoryItem, ChatModelFunctions, ChatModelResponse, GbnfJsonSchema } from 'node-llama-cpp';
import { z } from 'zod';
import type { Message } from '../../domain/conversation';
import type { ToolDescription } from '../chat';
import { argumentsOf, entriesOf } from '../history';
import { shapeOnly } from '../providers/schema';

const Parameters = z.object({
  properties: z.record(z.string(), z.looseObject({ description: z.string().optional() })).default({}),
  required: z.array(z.string()).default([]),
});

/** The library's grammar has no optional arguments, so the model may write null for those. */
function paramsOf(schema: ToolDescription['schema']): GbnfJsonSchema {
  const { properties, required } = Parameters.parse(shapeOnly(schema, 'grammar'));
  const entries = Object.entries(properties).map(([name, property]) => {
    const { description, ...shape } = property;
    return [name, required.includes(name) ? property : { oneOf: [shape, { type: 'null' }], description }];
  });
  return { type: 'object', properties: Object.fromEntries(entries) as Record<string, GbnfJsonSchema> };
}

export const functionsOf = (tools: ToolDescription[] | undefined): ChatModelFunctions | undefined =>
  tools &&
  Object.fromEntries(
    tools.map(({ name, description, schema }) => [name, { description, params: paramsOf(schema) }]),
  );

export const withoutNulls = (params: unknown) =>
  JSON.stringify(params ?? {}, (_key, value: unknown) => value ?? undefined);

function responseOf(message: Extract<Message, { role: 'assistant' }>, later: Message[]) {
  const { text, calls = [], reasoning } = message;
  if (calls.length === 0) return [text];
  const response: ChatModelResponse['response'] = [
    ...entriesOf(z.string(), reasoning).map(
      (thought) => ({ type: 'segment', segmentType: 'thought', text: thought, ended: true }) as const,
    ),
    ...(text ? [text] : []),
    ...calls.map(({ name, input }, index) => ({
      type: 'functionCall' as const,
      name,
      params: argumentsOf(input),
      result: later[index]?.text ?? '',
      startsNewChunk: index === 0,
    })),
  ];
  return response;
}

/** The library keeps a run of calls, their results and the reply that follows them as one response. */
export function historyOf(messages: Message[], opening: string): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = [];
  const respond = (response: ChatModelResponse['response'], before: Message | undefined) => {
    const last = history.at(-1);
    if (before?.role === 'tool' && last?.type === 'model') last.response.push(...response);
    else history.push({ type: 'model', response });
  };
  for (const [index, message] of messages.entries()) {
    if (message.role === 'assistant')
      respond(responseOf(message, messages.slice(index + 1)), messages[index - 1]);
    else if (message.role !== 'tool') history.push({ type: message.role, text: message.text });
  }
  respond(opening ? [opening] : [], messages.at(-1));
  return history;
}
