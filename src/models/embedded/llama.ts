import os from 'node:os';
import type { ChatHistoryItem, GbnfJsonObjectSchema, Llama, LlamaChat, Token } from 'node-llama-cpp';
import type { Message } from '../../domain/conversation';
import { failure } from '../../domain/problem';
import type { ChatRequest } from '../chat';
import type { Ending, ModelFacts } from '../provider';
import { shapeOnly } from '../providers/schema';
import { departuresFrom, inOrderOfPromise, waysBack } from './departures';
import { onFreeCores } from './threads';

export interface Generation extends ChatRequest {
  file: string;
  window: number;
}

export interface GenerationEvents {
  text(delta: string): void;
  waiting(label: string): void;
}

const library = () => import('node-llama-cpp');
const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
const chooseModel = { action: 'chooseModel' } as const;

/** Jobs take turns at the model, so more than one may be working through a draft. */
const REMEMBERED_DRAFTS = 8;
/** Few enough that the number of threads can follow the machine's load while a prompt is read. */
const CPU_BATCH_TOKENS = 128;
const ROOM_TO_DEPART = 100;
const untried = new Map<string, string[]>();

let runtime: Promise<Llama> | undefined;
let loaded: { file: string; window: number; chat: LlamaChat } | undefined;

async function startRuntime(): Promise<Llama> {
  try {
    const { getLlama, LlamaLogLevel } = await library();
    const llama = await getLlama({
      build: 'never',
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
    });
    // The library's default is at least four threads, even on two cores.
    llama.maxThreads = Math.min(llama.cpuMathCores, os.availableParallelism());
    return llama;
  } catch (error) {
    throw failure(
      `The embedded model cannot run on this machine (${reasonOf(error)}). Use Ollama or a hosted model.`,
      chooseModel,
    );
  }
}

/** The memory that a model can have on the GPU, in bytes. A GPU built into a PC's processor counts as none. */
export async function videoMemory(): Promise<number> {
  const llama = await (runtime ??= startRuntime());
  const { total, unifiedSize } = await llama.getVramState();
  return llama.gpu === 'metal' ? total : total - unifiedSize;
}

export async function describeFile(file: string): Promise<ModelFacts> {
  const { readGgufFileInfo } = await library();
  const info = await readGgufFileInfo(file, { sourceType: 'filesystem', logWarnings: false }).catch(
    (error: unknown) => {
      throw failure(`${file} is not a GGUF model (${reasonOf(error)}). Choose another.`, chooseModel);
    },
  );
  const sizes = (info.fullTensorInfo ?? []).map(({ dimensions }) =>
    dimensions.reduce<number>((product, size) => product * Number(size), 1),
  );
  return {
    window: info.architectureMetadata.context_length,
    parameters: sizes.reduce((sum, size) => sum + size, 0),
    hosted: false,
  };
}

/** One model and one sequence stay loaded, so a prompt is read only from where it differs from the last. */
async function load(file: string, window: number): Promise<LlamaChat> {
  const { InputLookupTokenPredictor, LlamaChat, QwenChatWrapper, resolveChatWrapper } = await library();
  const llama = await (runtime ??= startRuntime());
  await loaded?.chat.model.dispose();
  loaded = undefined;
  let model;
  try {
    model = await llama.loadModel({ modelPath: file, gpuLayers: { fitContext: { contextSize: window } } });
    const context = await model.createContext({
      contextSize: window,
      sequences: 1,
      ...(!llama.gpu && { batchSize: CPU_BATCH_TOKENS }),
    });
    const usual = resolveChatWrapper(model);
    const chatWrapper =
      usual instanceof QwenChatWrapper
        ? new QwenChatWrapper({ variation: usual.variation, thoughts: 'discourage' })
        : usual;
    // Edits mostly copy the prompt, so the next token is guessed from it. The library keeps only one guess at a time,
    // and taking back a wrong one is cheap only where the model's memory is a plain list of tokens.
    const { isHybrid, isRecurrent, swaSize } = model.fileInsights;
    const tokenPredictor =
      isHybrid || isRecurrent || swaSize
        ? undefined
        : new InputLookupTokenPredictor({ patternLength: { min: 1, max: 8 }, predictionLength: { max: 1 } });
    const contextSequence = context.getSequence({ tokenPredictor });
    loaded = { file, window, chat: new LlamaChat({ contextSequence, chatWrapper }) };
    return loaded.chat;
  } catch (error) {
    await model?.dispose();
    throw failure(
      `Cannot load ${file} (${reasonOf(error)}). Free some memory, or choose another model.`,
      chooseModel,
    );
  }
}

const historyItem = ({ role, text }: Message): ChatHistoryItem =>
  role === 'assistant' ? { type: 'model', response: [text] } : { type: role, text };

function historyOf({ messages }: Generation, opening: string): ChatHistoryItem[] {
  return [...messages.map(historyItem), { type: 'model', response: opening ? [opening] : [] }];
}

function tokensOf(chat: LlamaChat, call: Generation, opening: string): Token[] {
  const { contextText } = chat.chatWrapper.generateContextState({ chatHistory: historyOf(call, opening) });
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

async function reply(chat: LlamaChat, call: Generation, events: GenerationEvents): Promise<Ending> {
  const prefill = call.schema ? '' : (call.prefill ?? '');
  // Left to itself, the library would drop the start of a prompt to make room.
  const roomAfter = (opening: string) => call.window - tokensOf(chat, call, opening).length - 2;
  const inputTokens = tokensOf(chat, call, prefill).length;
  if (roomAfter(prefill) < 1)
    throw failure(
      `The prompt has ${inputTokens} tokens and does not fit the window of ${call.window}. Choose a model with a larger one.`,
      chooseModel,
    );

  events.waiting('Reading the prompt');
  const meter = chat.sequence.tokenMeter;
  const before = meter.getState();
  const started = performance.now();
  let reading: Ending['reading'];
  const departure = call.draft && (await nextDeparture(chat, call, call.draft));
  const back = call.draft && departure ? waysBack(call.draft, departure) : new Map<string, string>();
  const writtenBefore = tokensWritten(chat);
  let opening = departure || prefill;
  const shape = call.schema && (shapeOnly(call.schema, 'grammar') as unknown as GbnfJsonObjectSchema);
  const { metadata } = await chat.generateResponse(historyOf(call, opening), {
    grammar: shape && (await chat.model.llama.createGrammarForJsonSchema(shape)),
    maxTokens: Math.min(call.maxTokens, roomAfter(opening)),
    temperature: departure ? 0 : (call.temperature ?? 0.2),
    topP: 0.95,
    // The default seed is the time in seconds, which would give quick retries the same reply.
    seed: Math.floor(Math.random() * 2 ** 31),
    // Code repeats itself for good reason.
    repeatPenalty: false,
    budgets: { thoughtTokens: 0 },
    customStopTriggers: [...(call.stop ?? []), ...back.keys()],
    onTextChunk(delta) {
      reading ??= { tokens: meter.diff(before).usedInputTokens, milliseconds: performance.now() - started };
      events.text(opening + delta);
      opening = '';
    },
  });
  const rest = metadata.stopReason === 'customStopTrigger' && back.get(metadata.customStopTrigger.join(''));
  events.text(opening + (rest || ''));
  return {
    finish: metadata.stopReason === 'maxTokens' ? 'length' : 'stop',
    inputTokens,
    outputTokens: tokensWritten(chat) - writtenBefore,
    reading,
  };
}

export async function generate(call: Generation, events: GenerationEvents): Promise<Ending> {
  const ready = loaded?.file === call.file && loaded.window === call.window ? loaded.chat : undefined;
  if (!ready) events.waiting('Loading the model');
  const chat = ready ?? (await load(call.file, call.window));
  return onFreeCores(chat.model.llama, () => reply(chat, call, events));
}
