import type { ChatRequest, Message as OllamaMessage, Ollama } from 'ollama/browser';
import { z } from 'zod';
import type { Message } from '../../domain/conversation';
import { argumentsOf, entriesOf, imagesOf } from '../history';
import { SMALL_TEMPERATURE } from '../profile';
import type { ReplyEnd, ProviderCall, WrittenCall } from '../provider';
import { inputOf } from '../tools/json-calls';
import { StreamError } from './server-error';

const Called = z.object({ function: z.object({ name: z.string(), arguments: z.unknown().optional() }) });
const Part = z.object({
  message: z
    .object({
      content: z.string().default(''),
      thinking: z.string().optional(),
      tool_calls: z.array(Called).nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  prompt_eval_duration: z.number().optional(),
  eval_count: z.number().optional(),
});

function messageOf(message: Message, call: ProviderCall): OllamaMessage {
  const { calls = [], reasoning } = message.role === 'assistant' ? message : {};
  const [thinking] = entriesOf(z.string(), reasoning);
  const images = imagesOf(message, call).map(({ data }) => data);
  return {
    role: message.role,
    content: message.text,
    thinking,
    ...(images.length > 0 && { images }),
    ...(message.role === 'tool' && { tool_name: message.name }),
    ...(calls.length > 0 && {
      tool_calls: calls.map(({ name, input }) => ({ function: { name, arguments: argumentsOf(input) } })),
    }),
  };
}

function requestOf(call: ProviderCall, prefill: string) {
  const messages = call.messages.map((message) => messageOf(message, call));
  return {
    stream: true as const,
    messages: prefill ? [...messages, { role: 'assistant', content: prefill }] : messages,
    tools: call.tools?.map(({ name, description, schema }) => ({
      type: 'function',
      function: { name, description, parameters: schema },
    })),
    // By default the server drops whatever does not fit the window, and says nothing.
    truncate: false,
    shift: false,
    options: {
      num_ctx: call.window,
      num_predict: call.maxTokens,
      temperature: call.temperature ?? (call.small ? SMALL_TEMPERATURE : undefined),
      // The server's and some models' defaults punish repetition, which distorts copied code.
      repeat_penalty: 1,
      presence_penalty: 0,
      frequency_penalty: 0,
      // Stop strings replace the model's own, so they are sent only when there are some.
      ...(call.stop?.length && { stop: call.stop }),
    },
  };
}

export async function chat(client: Ollama, call: ProviderCall, base: ChatRequest): Promise<ReplyEnd> {
  let prefill = call.schema ? '' : (call.prefill ?? '');
  let thinking = '';
  const calls: WrittenCall[] = [];
  const parts = await client.chat({ ...base, ...requestOf(call, prefill) });
  try {
    for await (const raw of parts) {
      const { message, ...part } = Part.parse(raw);
      if (message?.thinking) call.onThinking();
      thinking += message?.thinking ?? '';
      call.onText(prefill + (message?.content ?? ''));
      prefill = '';
      for (const { function: called } of message?.tool_calls ?? [])
        calls.push({ name: called.name, input: inputOf(called.arguments) });
      if (part.done) return { ...endingOf(part), calls, reasoning: thinking ? [thinking] : [] };
    }
  } catch (error) {
    // The client throws a plain Error for a line with the server's error.
    if (!(error instanceof Error) || error.constructor !== Error || error.cause) throw error;
    // The server ends a reply that repeats one token without a last part.
    if (!error.message.startsWith('Did not receive done')) throw new StreamError(error.message);
  }
  return { finish: 'length', calls };
}

function endingOf(part: z.infer<typeof Part>): ReplyEnd {
  const { prompt_eval_count: tokens, prompt_eval_duration: nanoseconds } = part;
  return {
    finish: part.done_reason === 'stop' ? 'stop' : 'length',
    inputTokens: tokens,
    outputTokens: part.eval_count,
    reading: tokens && nanoseconds ? { tokens, milliseconds: nanoseconds / 1e6 } : undefined,
  };
}
