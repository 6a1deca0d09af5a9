import type OpenAI from 'openai';
import { z } from 'zod';
import type { Message } from '../../domain/conversation';
import { argumentsOf, entriesOf, imagesOf } from '../history';
import type { ReplyEnd, ProviderCall, WrittenCall } from '../provider';
import { dataUrl, effortOf, sharedFields, type OpenAiApi } from './openai-route';
import { StreamError } from './server-error';
import { shapeOnly } from './schema';

/** Nothing is stored on the server, so an item is of use only with its content. */
const Thought = z.object({
  type: z.literal('reasoning'),
  id: z.string(),
  summary: z.array(z.object({ type: z.literal('summary_text'), text: z.string() })).catch([]),
  encrypted_content: z.string(),
});
const Called = z.object({
  type: z.literal('function_call'),
  call_id: z.string(),
  name: z.string(),
  arguments: z.string(),
});
const ErrorJson = z.object({ code: z.string().nullish(), message: z.string() });
const Event = z.object({
  type: z.string(),
  delta: z.string().optional(),
  item: z.looseObject({ type: z.string() }).optional(),
  response: z
    .object({
      status: z.string().optional(),
      error: ErrorJson.nullish(),
      incomplete_details: z.object({ reason: z.string().optional() }).nullish(),
      usage: z
        .object({
          input_tokens: z.number(),
          output_tokens: z.number(),
          input_tokens_details: z.object({ cached_tokens: z.number().optional() }).nullish(),
        })
        .nullish(),
    })
    .optional(),
});

function itemsOf(message: Message, call: ProviderCall): OpenAI.Responses.ResponseInputItem[] {
  const { text } = message;
  if (message.role === 'tool')
    return [{ type: 'function_call_output', call_id: message.callId, output: text }];
  if (message.role !== 'assistant') {
    const images = imagesOf(message, call).map(
      (image) => ({ type: 'input_image', image_url: dataUrl(image), detail: 'auto' }) as const,
    );
    return [
      { role: message.role, content: images.length > 0 ? [...images, { type: 'input_text', text }] : text },
    ];
  }
  const said: OpenAI.Responses.ResponseInputItem[] = [
    ...(text ? [{ role: 'assistant', content: text } as const] : []),
    ...(message.calls ?? []).map(({ id, name, input }) => ({
      type: 'function_call' as const,
      call_id: id,
      name,
      arguments: JSON.stringify(argumentsOf(input)),
    })),
  ];
  // Reasoning that led to nothing is refused.
  return said.length > 0 ? [...entriesOf(Thought, message.reasoning), ...said] : [];
}

async function readEvents(events: AsyncIterable<unknown>, call: ProviderCall): Promise<ReplyEnd> {
  const ending: ReplyEnd = { finish: 'length' };
  const items: unknown[] = [];
  for await (const raw of events) {
    const { type, delta, item, response } = Event.parse(raw);
    const reported = type === 'error' ? ErrorJson.parse(raw) : response?.error;
    if (reported) throw new StreamError(`${reported.message} (${reported.code ?? 'error'})`);
    if (response?.incomplete_details?.reason === 'content_filter')
      throw new Error('Its content filter blocked the reply.');
    if (item?.type === 'reasoning') call.onThinking();
    if (type === 'response.output_text.delta' || type === 'response.refusal.delta') call.onText(delta ?? '');
    if (type === 'response.output_item.done') items.push(item);
    if (type === 'response.completed' && response?.status !== 'incomplete') ending.finish = 'stop';
    if (!response?.usage) continue;
    ending.inputTokens = response.usage.input_tokens;
    ending.cachedTokens = response.usage.input_tokens_details?.cached_tokens;
    ending.outputTokens = response.usage.output_tokens;
  }
  const calls = entriesOf(Called, items).map(({ call_id, name, arguments: input }): WrittenCall => ({
    id: call_id,
    name,
    input,
  }));
  // Ollama says "completed" of a reply that reached the limit.
  if ((ending.outputTokens ?? 0) >= call.maxTokens) ending.finish = 'length';
  return { ...ending, calls, reasoning: entriesOf(Thought, items) };
}

export const responses: OpenAiApi = async (client, target, call) => {
  const { schema } = call;
  const effort = effortOf(target, call);
  const request: OpenAI.Responses.ResponseCreateParamsStreaming = {
    ...sharedFields(target, call),
    store: false,
    input: call.messages.flatMap((message) => itemsOf(message, call)),
    // Strict, which is this route's default, would make every optional argument a required one.
    tools: call.tools?.map(({ name, description, schema: parameters }) => ({
      type: 'function',
      name,
      description,
      parameters,
      strict: false,
    })),
    ...(effort && { reasoning: { effort }, include: ['reasoning.encrypted_content'] }),
    ...(target.takes('max_completion_tokens') && { max_output_tokens: call.maxTokens }),
    ...(schema &&
      target.takes('schema') && {
        text: { format: { type: 'json_schema', name: 'reply', schema: shapeOnly(schema), strict: false } },
      }),
  };
  return readEvents(await client.responses.create(request, { signal: call.signal }), call);
};
