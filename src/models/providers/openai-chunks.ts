import { z } from 'zod';
import type { ReplyEnd, ProviderCall, WrittenCall } from '../provider';
import { inputOf } from '../tools/json-calls';

const Text = z.string().nullish().catch(undefined);
const Count = z.number().nullish();
const CallPart = z.object({
  index: Count,
  id: Text,
  function: z.object({ name: Text, arguments: z.unknown().optional() }).nullish(),
  extra_content: z.unknown().optional(),
});
const Detail = z.looseObject({ type: Text, index: Count, text: Text, summary: Text });
const Delta = z.object({
  // Mistral sends a list, with the reasoning as parts of another type.
  content: z.union([z.string(), z.array(z.object({ type: Text, text: Text }))]).nullish(),
  reasoning: Text,
  reasoning_content: Text,
  reasoning_details: z.array(Detail).nullish(),
  tool_calls: z.array(CallPart).nullish(),
});
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: Text })).nullish(),
  usage: z
    .object({
      prompt_tokens: z.number(),
      completion_tokens: z.number(),
      total_tokens: Count,
      prompt_tokens_details: z.object({ cached_tokens: Count }).nullish(),
      prompt_cache_hit_tokens: Count,
    })
    .nullish()
    .catch(undefined),
});

/** Reasoning goes back in the fields that it came in: those of the message, and Gemini's on each call. */
export const HandedBack = z.object({
  fields: z.record(z.string(), z.unknown()),
  extras: z.array(z.unknown()),
});

/** Any other reason, such as vLLM's `abort`, leaves a reply that cannot be relied on to be whole. */
const FINISHED = /^(stop|eos|end|tool_call|function_call)/i;

type Started = WrittenCall & { index: z.infer<typeof Count>; extra?: unknown };

/** Some servers give every call the index 0, or none, and tell them apart only by id or name. */
function addCallPart(
  calls: Started[],
  { index, id, function: written, extra_content }: z.infer<typeof CallPart>,
) {
  let call = calls.findLast((started) => started.index === (index ?? started.index));
  const isAnother = written?.name && call?.name && (id ? id !== call.id : typeof index !== 'number');
  if (!call || isAnother) calls.push((call = { index, id: id ?? undefined, name: '', input: '' }));
  call.name ||= written?.name ?? '';
  call.input += inputOf(written?.arguments ?? '');
  call.extra ??= extra_content;
}

/** OpenRouter streams a block of reasoning in pieces, and wants it back whole. */
function addDetail(details: z.infer<typeof Detail>[], piece: z.infer<typeof Detail>) {
  const last = details.at(-1);
  const key = piece.type === 'reasoning.summary' ? 'summary' : 'text';
  if (last && last.type === piece.type && last.index === piece.index && !piece.data)
    Object.assign(last, piece, { [key]: (last[key] ?? '') + (piece[key] ?? '') });
  else details.push(piece);
}

export async function readChunks(chunks: AsyncIterable<unknown>, call: ProviderCall): Promise<ReplyEnd> {
  // A stream that ends without saying why was cut off.
  const ending: ReplyEnd = { finish: 'length' };
  const calls: Started[] = [];
  const details: z.infer<typeof Detail>[] = [];
  const thought: Record<string, string> = {};
  for await (const chunk of chunks) {
    const { choices, usage } = Chunk.parse(chunk);
    const { delta, finish_reason: reason } = choices?.[0] ?? {};
    if (reason === 'content_filter') throw new Error('Its content filter blocked the reply.');
    for (const field of ['reasoning', 'reasoning_content'] as const) {
      if (!delta?.[field]) continue;
      thought[field] = (thought[field] ?? '') + delta[field];
      call.onThinking();
    }
    const content = delta?.content ?? [];
    for (const { type, text } of typeof content === 'string' ? [{ type: 'text', text: content }] : content) {
      if (/think|reason/.test(type ?? '')) call.onThinking();
      else call.onText(text ?? '');
    }
    for (const piece of delta?.reasoning_details ?? []) addDetail(details, piece);
    for (const part of delta?.tool_calls ?? []) addCallPart(calls, part);
    if (reason) ending.finish = FINISHED.test(reason) ? 'stop' : 'length';
    if (!usage) continue;
    ending.inputTokens = usage.prompt_tokens;
    ending.cachedTokens =
      usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? undefined;
    // Gemini counts its reasoning only in the total.
    ending.outputTokens = Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens);
  }
  const fields = details.length > 0 ? { reasoning_details: details } : thought;
  const extras = calls.map(({ extra }) => extra ?? null);
  const hasReasoning = Object.keys(fields).length > 0 || extras.some(Boolean);
  return { ...ending, calls, reasoning: hasReasoning ? [{ fields, extras }] : [] };
}
