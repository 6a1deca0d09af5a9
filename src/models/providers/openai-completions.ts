import { createHash } from 'node:crypto';
import type OpenAI from 'openai';
import { z } from 'zod';
import type { Message } from '../../domain/conversation';
import { argumentsOf, entriesOf, imagesOf } from '../history';
import type { ProviderCall } from '../provider';
import { HandedBack, readChunks } from './openai-chunks';
import { dataUrl, effortOf, sharedFields, type OpenAiApi } from './openai-route';
import { shapeOnly } from './schema';

/** Gemini refuses a call without its signature. It takes this one for calls that it did not write. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };
const MistralId = z.string().regex(/^[a-z\d]{9}$/i);

const idFor = (model: string, id: string) =>
  /stral/i.test(model) && !MistralId.safeParse(id).success
    ? createHash('sha256').update(id).digest('hex').slice(0, 9)
    : id;

function messageOf(model: string, message: Message, call: ProviderCall): OpenAI.ChatCompletionMessageParam {
  const { text } = message;
  if (message.role === 'tool')
    return { role: 'tool', tool_call_id: idFor(model, message.callId), content: text };
  if (message.role !== 'assistant') {
    const images = imagesOf(message, call).map(
      (image) => ({ type: 'image_url', image_url: { url: dataUrl(image) } }) as const,
    );
    return images.length > 0
      ? { role: 'user', content: [...images, { type: 'text', text }] }
      : { role: message.role, content: text };
  }
  if (!message.calls?.length) return { role: 'assistant', content: text };
  const [{ fields, extras } = { fields: {}, extras: [] }] = entriesOf(HandedBack, message.reasoning);
  return {
    role: 'assistant',
    content: text,
    // These refuse a call that has no reasoning beside it.
    ...(/deepseek|kimi/i.test(model) && { reasoning_content: ' ' }),
    ...fields,
    tool_calls: message.calls.map(({ id, name, input }, index) => ({
      id: idFor(model, id),
      type: 'function',
      function: { name, arguments: JSON.stringify(argumentsOf(input)) },
      extra_content:
        extras[index] ?? (index === 0 && /^(?:models\/)?gemini/.test(model) ? UNSIGNED : undefined),
    })),
  };
}

/** OpenAI has replaced this field, but it is the one that every other server knows. */
export const limitedTo = (tokens: number) => ({ max_tokens: tokens });

export const completions: OpenAiApi = async (client, target, call) => {
  const { model, facts, takes } = target;
  const { schema, maxTokens } = call;
  const request: OpenAI.ChatCompletionCreateParamsStreaming = {
    ...sharedFields(target, call),
    messages: call.messages.map((message) => messageOf(model, message, call)),
    tools: call.tools?.map(({ name, description, schema: parameters }) => ({
      type: 'function',
      function: { name, description, parameters },
    })),
    reasoning_effort: effortOf(target, call),
    ...(takes('max_tokens')
      ? limitedTo(maxTokens)
      : takes('max_completion_tokens') && { max_completion_tokens: maxTokens }),
    ...(schema &&
      takes('schema') && {
        response_format: { type: 'json_schema', json_schema: { name: 'reply', schema: shapeOnly(schema) } },
      }),
    ...(takes('stream_options') && { stream_options: { include_usage: true } }),
    // How llama.cpp and vLLM are told whether a model is to reason.
    ...(!facts.hosted &&
      takes('chat_template_kwargs') && { chat_template_kwargs: { enable_thinking: call.effort !== 'none' } }),
  };
  return readChunks(await client.chat.completions.create(request, { signal: call.signal }), call);
};
