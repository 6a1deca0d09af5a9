import type Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import { failure } from '../../domain/problem';
import type { ReplyEnd, ProviderCall, WrittenCall } from '../provider';
import { ThinkingBlock } from './anthropic-request';

const Count = z.number().nullish();
const Counts = z.object({
  input_tokens: Count,
  output_tokens: Count,
  cache_creation_input_tokens: Count,
  cache_read_input_tokens: Count,
});

export async function readReply(
  model: string,
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  call: ProviderCall,
): Promise<ReplyEnd> {
  let reason: string | null = null;
  let first: z.infer<typeof Counts> = {};
  let last: z.infer<typeof Counts> = {};
  let hasText = false;
  const calls = new Map<number, WrittenCall>();
  const thoughts = new Map<number, { place: number; block: Anthropic.ContentBlock }>();
  for await (const event of events) {
    if (event.type === 'message_start') first = Counts.parse(event.message.usage);
    if (event.type === 'content_block_start') {
      const { index, content_block: block } = event;
      if (block.type === 'tool_use') calls.set(index, { id: block.id, name: block.name, input: '' });
      if (block.type === 'thinking' || block.type === 'redacted_thinking') {
        thoughts.set(index, { place: Number(hasText) + calls.size + thoughts.size, block });
        call.onThinking();
      }
    }
    if (event.type === 'content_block_delta') {
      const { index, delta } = event;
      const written = calls.get(index);
      const block = thoughts.get(index)?.block;
      if (delta.type === 'text_delta') {
        hasText ||= delta.text.trim() !== '';
        call.onText(delta.text);
      }
      if (delta.type === 'input_json_delta' && written) written.input += delta.partial_json;
      if (delta.type === 'thinking_delta' && block?.type === 'thinking') block.thinking += delta.thinking;
      if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature = delta.signature;
    }
    if (event.type === 'message_delta') {
      reason = event.delta.stop_reason;
      last = Counts.parse(event.usage);
    }
  }
  if (reason === 'refusal')
    throw failure(`${model} declined the request. Reword the issue, or choose another model.`, {
      action: 'chooseModel',
    });
  const count = (field: keyof typeof last) => last[field] ?? first[field] ?? 0;
  const cacheWrittenTokens = count('cache_creation_input_tokens');
  const cachedTokens = count('cache_read_input_tokens');
  return {
    // Every other reason, or none, leaves a reply that cannot be relied on to be whole.
    finish: reason === 'end_turn' || reason === 'tool_use' ? 'stop' : 'length',
    calls: [...calls.values()],
    // A block that was cut off has no signature, and would be refused.
    reasoning: [...thoughts.values()].filter(({ block }) => ThinkingBlock.safeParse(block).success),
    inputTokens: count('input_tokens') + cacheWrittenTokens + cachedTokens,
    cachedTokens,
    cacheWrittenTokens,
    outputTokens: last.output_tokens ?? undefined,
  };
}
