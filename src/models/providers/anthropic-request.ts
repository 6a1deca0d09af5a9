import type Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { Message } from '../../domain/conversation';
import { argumentsOf, entriesOf, imagesOf } from '../history';
import { reasoningTokens } from '../profile';
import type { ProviderCall } from '../provider';
import { shapeOnly } from './schema';

const Support = z.object({ supported: z.boolean() }).nullish();
export const Capabilities = z
  .object({
    structured_outputs: Support,
    effort: Support,
    image_input: Support,
    thinking: z
      .object({ types: z.object({ adaptive: Support, enabled: Support, disabled: Support }) })
      .nullish(),
  })
  .nullish();
type Capabilities = z.infer<typeof Capabilities>;

export const ThinkingBlock = z.union([
  z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string().min(1) }),
  z.object({ type: z.literal('redacted_thinking'), data: z.string() }),
]);
/** A block must go back where it stood in its reply. */
const Thought = z.object({ place: z.int(), block: ThinkingBlock });

const LEAST_THINKING_TOKENS = 1024;
const CACHED = { cache_control: { type: 'ephemeral' } } as const;

const textBlocks = (text: string) => (text.trim() ? [{ type: 'text', text } as const] : []);

function blocksOf(
  message: Message,
  call: ProviderCall,
  withThinking: boolean,
): Anthropic.ContentBlockParam[] {
  if (message.role === 'tool') {
    const { callId, text, isError } = message;
    const content = text.trim() ? text : '(empty)';
    return [{ type: 'tool_result', tool_use_id: callId, content, ...(isError && { is_error: true }) }];
  }
  const { calls = [], reasoning = [] } = message.role === 'assistant' ? message : {};
  const blocks: Anthropic.ContentBlockParam[] = [
    ...imagesOf(message, call).map(
      ({ mediaType, data }) =>
        ({ type: 'image', source: { type: 'base64', media_type: mediaType, data } }) as const,
    ),
    ...textBlocks(message.text),
    ...calls.map(
      ({ id, name, input }) => ({ type: 'tool_use', id, name, input: argumentsOf(input) }) as const,
    ),
  ];
  if (blocks.length === 0) return textBlocks('(empty)');
  for (const { place, block } of entriesOf(Thought, withThinking ? reasoning : []))
    if (place < blocks.length) blocks.splice(place, 0, block);
  return blocks;
}

/** The results of one reply's calls must share a message. */
function messagesOf(call: ProviderCall, withThinking: boolean): Anthropic.MessageParam[] {
  const messages: { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }[] = [];
  for (const message of call.messages.filter(({ role }) => role !== 'system')) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = blocksOf(message, call, withThinking);
    const last = messages.at(-1);
    if (role === 'user' && last?.role === role) last.content.push(...content);
    else messages.push({ role, content });
  }
  return messages;
}

function thinkingOf(
  capabilities: Capabilities,
  call: ProviderCall,
): Anthropic.ThinkingConfigParam | undefined {
  const { adaptive, enabled, disabled } = capabilities?.thinking?.types ?? {};
  const off = disabled?.supported ? ({ type: 'disabled' } as const) : undefined;
  if (call.effort === 'none') return off;
  if (adaptive?.supported) return { type: 'adaptive' };
  // With a budget, a run of tool calls that began without thinking must continue without.
  const opening = call.messages[call.messages.findLastIndex(({ role }) => role === 'user') + 1];
  const canStart = opening?.role !== 'assistant' || !!opening.reasoning?.length;
  const budget = reasoningTokens(call.effort, call.maxTokens);
  return enabled?.supported && canStart && budget >= LEAST_THINKING_TOKENS
    ? { type: 'enabled', budget_tokens: budget }
    : off;
}

/** Temperature and prefill are never sent: current models refuse them. */
export function requestOf(
  model: string,
  capabilities: Capabilities,
  call: ProviderCall,
): Anthropic.MessageCreateParamsStreaming {
  const system = call.messages.filter(({ role }) => role === 'system').map(({ text }) => text);
  const thinking = thinkingOf(capabilities, call);
  const messages = messagesOf(call, thinking?.type !== 'disabled');
  const output: Anthropic.OutputConfig = {
    ...(capabilities?.effort?.supported && { effort: call.effort === 'none' ? 'low' : call.effort }),
    ...(call.schema &&
      capabilities?.structured_outputs?.supported && {
        format: { type: 'json_schema', schema: shapeOnly(call.schema) },
      }),
  };
  return {
    model,
    max_tokens: call.maxTokens,
    stream: true,
    messages,
    ...(system.length > 0 && { system: [{ type: 'text', text: system.join('\n\n'), ...CACHED }] }),
    ...(call.tools && {
      tools: call.tools.map(({ name, description, schema }) => ({
        name,
        description,
        input_schema: { ...schema, type: 'object' },
      })),
    }),
    // Writing to the cache costs extra, so it is done only where another turn is likely.
    ...((call.tools || messages.length > 1) && CACHED),
    ...(thinking && { thinking }),
    ...(Object.keys(output).length > 0 && { output_config: output }),
  };
}
