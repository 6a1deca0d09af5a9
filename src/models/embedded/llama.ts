import os from 'node:os';
import type { ChatHistoryItem, GbnfJsonObjectSchema, Llama, LlamaChat } from 'node-llama-cpp';
import type { Message } from '../../domain/model';
import { failure } from '../../domain/problem';
import type { ChatRequest } from '../chat';
import type { Ending, ModelFacts } from '../provider';
import { shapeOnly } from '../providers/schema';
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
  const { LlamaChat, QwenChatWrapper, resolveChatWrapper } = await library();
  const llama = await (runtime ??= startRuntime());
  await loaded?.chat.model.dispose();
  loaded = undefined;
  let model;
  try {
    model = await llama.loadModel({ modelPath: file, gpuLayers: { fitContext: { contextSize: window } } });
    const context = await model.createContext({ contextSize: window, sequences: 1 });
    const usual = resolveChatWrapper(model);
    const chatWrapper =
      usual instanceof QwenChatWrapper
        ? new QwenChatWrapper({ variation: usual.variation, thoughts: 'discourage' })
        : usual;
    loaded = { file, window, chat: new LlamaChat({ contextSequence: context.getSequence(), chatWrapper }) };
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

export async function generate(call: Generation, events: GenerationEvents): Promise<Ending> {
  let chat = loaded?.file === call.file && loaded.window === call.window ? loaded.chat : undefined;
  if (!chat) {
    events.waiting('Loading the model');
    chat = await load(call.file, call.window);
  }
  let prefill = call.schema ? '' : (call.prefill ?? '');
  const history = call.messages.map(historyItem);
  history.push({ type: 'model', response: prefill ? [prefill] : [] });

  // Left to itself, the library would drop the start of a prompt to make room.
  const { contextText } = chat.chatWrapper.generateContextState({ chatHistory: history });
  const inputTokens = contextText.tokenize(chat.model.tokenizer).length;
  const room = call.window - inputTokens - 2;
  if (room < 1)
    throw failure(
      `The prompt has ${inputTokens} tokens and does not fit the window of ${call.window}. Choose a model with a larger one.`,
      chooseModel,
    );

  events.waiting('Reading the prompt');
  const meter = chat.sequence.tokenMeter;
  const before = meter.getState();
  const started = performance.now();
  let reading: Ending['reading'];
  const shape = call.schema && (shapeOnly(call.schema, 'grammar') as unknown as GbnfJsonObjectSchema);
  const replying = chat.generateResponse(history, {
    grammar: shape && (await chat.model.llama.createGrammarForJsonSchema(shape)),
    maxTokens: Math.min(call.maxTokens, room),
    temperature: call.temperature ?? 0.2,
    topP: 0.95,
    // The default seed is the time in seconds, which would give quick retries the same reply.
    seed: Math.floor(Math.random() * 2 ** 31),
    // Code repeats itself for good reason.
    repeatPenalty: false,
    budgets: { thoughtTokens: 0 },
    customStopTriggers: call.stop,
    onTextChunk(delta) {
      reading ??= { tokens: meter.diff(before).usedInputTokens, milliseconds: performance.now() - started };
      events.text(prefill + delta);
      prefill = '';
    },
  });
  const { metadata } = await onFreeCores(chat.model.llama, replying);
  events.text(prefill);
  return {
    finish: metadata.stopReason === 'maxTokens' ? 'length' : 'stop',
    inputTokens,
    outputTokens: meter.diff(before).usedOutputTokens,
    reading,
  };
}
