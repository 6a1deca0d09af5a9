import type { GbnfJsonObjectSchema, LlamaChat, Token } from 'node-llama-cpp';
import { z } from 'zod';
import { failure } from '../../domain/problem';
import type { ProviderRequest } from '../attempt';
import { reasoningTokens, SMALL_TEMPERATURE } from '../profile';
import type { ReplyEnd } from '../provider';
import { shapeOnly } from '../providers/schema';
import { functionsOf, historyOf, withoutNulls } from './conversation';
import { departuresFrom, inOrderOfPromise, waysBack } from './departures';
import { chatFor } from './llama';
import { onFreeCores } from './threads';

export interface Generation extends ProviderRequest {
  file: string;
}

export interface GenerationEvents {
  text(delta: string): void;
  thinking(): void;
  waiting(label: string): void;
}

/** Jobs take turns at the model, so more than one may be working through a draft. */
const REMEMBERED_DRAFTS = 8;
const ROOM_TO_DEPART = 100;
const untried = new Map<string, string[]>();

const TOP_P = 0.95;
/** What the makers of most open models advise, for a file that does not say. */
const USUAL_TEMPERATURE = 0.6;
const Advised = z.object({
  sampling: z.object({ temp: z.number(), top_p: z.number(), top_k: z.number(), min_p: z.number() }).partial(),
});

function samplingOf({ model }: LlamaChat, { temperature, small }: Generation) {
  if (small) return { temperature: temperature ?? SMALL_TEMPERATURE, topP: TOP_P };
  const { temp, top_p, top_k, min_p } =
    Advised.safeParse(model.fileInfo.metadata.general).data?.sampling ?? {};
  return {
    temperature: temperature ?? temp ?? USUAL_TEMPERATURE,
    topP: top_p ?? TOP_P,
    topK: top_k,
    minP: min_p,
  };
}

function tokensOf(chat: LlamaChat, call: Generation, opening: string): Token[] {
  const { contextText } = chat.chatWrapper.generateContextState({
    chatHistory: historyOf(call.messages, opening),
    availableFunctions: functionsOf(call.tools),
    documentFunctionParams: true,
  });
  return contextText.tokenize(chat.model.tokenizer);
}

function tokensWritten({ sequence }: LlamaChat): number {
  const { refuted, unused } = sequence.tokenPredictions;
  return sequence.tokenMeter.usedOutputTokens - refuted - unused;
}

/** How the next reply to this request leaves its draft; undefined once every way has been tried. */
async function nextDeparture(chat: LlamaChat, call: Generation, draft: string): Promise<string | undefined> {
  const key = JSON.stringify([call.file, call.messages, draft]);
  if (!untried.has(key)) {
    const tokens = tokensOf(chat, call, draft);
    if (tokens.length + ROOM_TO_DEPART > call.window) return undefined;
    const fixed = tokensOf(chat, call, call.prefill ?? '').length;
    untried.set(key, inOrderOfPromise(await departuresFrom(chat.sequence, draft, tokens, fixed)));
    for (const old of [...untried.keys()].slice(0, -REMEMBERED_DRAFTS)) untried.delete(old);
  }
  return untried.get(key)?.shift();
}

async function reply(chat: LlamaChat, call: Generation, events: GenerationEvents): Promise<ReplyEnd> {
  const prefill = call.schema ? '' : (call.prefill ?? '');
  // Left to itself, the library would drop the start of a prompt to make room.
  const roomAfter = (opening: string) => call.window - tokensOf(chat, call, opening).length - 2;
  const inputTokens = tokensOf(chat, call, prefill).length;
  if (roomAfter(prefill) < 1)
    throw failure(
      `The prompt has ${inputTokens} tokens and does not fit the window of ${call.window}. Choose a model with a larger one.`,
      { action: 'chooseModel' },
    );

  events.waiting('Reading the prompt');
  const meter = chat.sequence.tokenMeter;
  const before = meter.getState();
  const started = performance.now();
  let reading: ReplyEnd['reading'];
  const departure = call.draft && (await nextDeparture(chat, call, call.draft));
  const back = call.draft && departure ? waysBack(call.draft, departure) : new Map<string, string>();
  const writtenBefore = tokensWritten(chat);
  let opening = departure || prefill;
  const shape = call.schema && (shapeOnly(call.schema, 'grammar') as unknown as GbnfJsonObjectSchema);
  const maxTokens = Math.min(call.maxTokens, roomAfter(opening));
  const noteReading = () =>
    (reading ??= { tokens: meter.diff(before).usedInputTokens, milliseconds: performance.now() - started });
  const {
    metadata,
    functionCalls = [],
    fullResponse,
  } = await chat.generateResponse(historyOf(call.messages, opening), {
    ...(shape
      ? { grammar: await chat.model.llama.createGrammarForJsonSchema(shape) }
      : {
          functions: functionsOf(call.tools),
          documentFunctionParams: true,
          onFunctionCallParamsChunk: noteReading,
        }),
    maxTokens,
    ...samplingOf(chat, call),
    ...(departure && { temperature: 0 }),
    // The default seed is the time in seconds, which would give quick retries the same reply.
    seed: Math.floor(Math.random() * 2 ** 31),
    // Code repeats itself for good reason.
    repeatPenalty: false,
    budgets: { thoughtTokens: reasoningTokens(call.effort, maxTokens), includeCurrentResponse: false },
    customStopTriggers: [...(call.stop ?? []), ...back.keys()],
    onTextChunk(delta) {
      noteReading();
      events.text(opening + delta);
      opening = '';
    },
    onResponseChunk({ segmentType, text }) {
      if (segmentType !== 'thought' || !text) return;
      noteReading();
      events.thinking();
    },
  });
  const rest = metadata.stopReason === 'customStopTrigger' && back.get(metadata.customStopTrigger.join(''));
  events.text(opening + (rest || ''));
  return {
    finish: metadata.stopReason === 'maxTokens' ? 'length' : 'stop',
    calls: functionCalls.map(({ functionName, params }) => ({
      name: functionName,
      input: withoutNulls(params),
    })),
    reasoning: fullResponse.flatMap((part) =>
      typeof part !== 'string' && part.segmentType === 'thought' && part.text.trim() ? part.text : [],
    ),
    inputTokens,
    cachedTokens: reading && Math.max(0, inputTokens - reading.tokens),
    outputTokens: tokensWritten(chat) - writtenBefore,
    reading,
  };
}

export async function generate(call: Generation, events: GenerationEvents): Promise<ReplyEnd> {
  // A grammar or a given opening leaves no place for reasoning.
  const effort = call.schema || call.prefill ? 'none' : call.effort;
  const chat = await chatFor({ ...call, effort }, () => events.waiting('Loading the model'));
  return onFreeCores(chat.model.llama, () => reply(chat, { ...call, effort }, events));
}
