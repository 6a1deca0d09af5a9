import { stat } from 'node:fs/promises';
import os from 'node:os';
import type { ChatWrapper, Llama, LlamaChat, LlamaContextSequence } from 'node-llama-cpp';
import { failure } from '../../domain/problem';
import type { ProviderRequest } from '../attempt';
import type { ModelFacts } from '../provider';
import type { Gpu } from './gpu-builds';
import { keepSpaces } from './spaces';

type Wanted = Pick<ProviderRequest, 'window' | 'effort' | 'small'> & { file: string };

interface Loaded {
  file: string;
  window: number;
  sequence: LlamaContextSequence;
  usual: ChatWrapper;
  /** One for each way of reasoning. They share the sequence. */
  chats: Map<string, LlamaChat>;
}

const library = () => import('node-llama-cpp');
const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
const chooseModel = { action: 'chooseModel' } as const;

/** Few enough that the number of threads can follow the machine's load while a prompt is read. */
const CPU_BATCH_TOKENS = 128;

let runtime: Promise<Llama> | undefined;
let loaded: Loaded | undefined;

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

/** Those whose drivers are installed, best first, whether or not their builds are. */
export async function supportedGpus(): Promise<Gpu[]> {
  const { getLlamaGpuTypes } = await library();
  return (await getLlamaGpuTypes('supported')).filter((gpu) => gpu !== false);
}

/** A GPU built into a PC's processor counts as having no memory. */
export async function gpuInUse(): Promise<{ gpu?: Gpu; devices: string[]; memory: number }> {
  const llama = await (runtime ??= startRuntime());
  const devices = await llama.getGpuDeviceNames();
  if (!llama.gpu || devices.length === 0) return { devices: [], memory: 0 };
  const { total, unifiedSize } = await llama.getVramState();
  return { gpu: llama.gpu, devices, memory: llama.gpu === 'metal' ? total : total - unifiedSize };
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
  const template = info.metadata.tokenizer.chat_template ?? '';
  return {
    window: info.architectureMetadata.context_length,
    parameters: sizes.reduce((sum, size) => sum + size, 0),
    bytes: (await stat(file)).size,
    hosted: false,
    reasons: /think|analysis/.test(template),
    // Where the template does not write calls, the library would teach the model a syntax that it never saw.
    tools: template.includes('tool_calls'),
  };
}

/** One model and one sequence stay loaded, so a prompt is read only from where it differs from the last. */
async function load(file: string, window: number): Promise<Loaded> {
  const { InputLookupTokenPredictor, resolveChatWrapper } = await library();
  const llama = await (runtime ??= startRuntime());
  await loaded?.sequence.model.dispose();
  loaded = undefined;
  let model;
  try {
    model = await llama.loadModel({ modelPath: file, gpuLayers: { fitContext: { contextSize: window } } });
    keepSpaces(model);
    const context = await model.createContext({
      contextSize: window,
      sequences: 1,
      ...(!llama.gpu && { batchSize: CPU_BATCH_TOKENS }),
    });
    // Edits mostly copy the prompt, so the next token is guessed from it. The library keeps only one guess at a time,
    // and taking back a wrong one is cheap only where the model's memory is a plain list of tokens.
    const { isHybrid, isRecurrent, swaSize } = model.fileInsights;
    const tokenPredictor =
      isHybrid || isRecurrent || swaSize
        ? undefined
        : new InputLookupTokenPredictor({ patternLength: { min: 1, max: 8 }, predictionLength: { max: 1 } });
    const sequence = context.getSequence({ tokenPredictor });
    return { file, window, sequence, usual: resolveChatWrapper(model), chats: new Map() };
  } catch (error) {
    await model?.dispose();
    throw failure(
      `Cannot load ${file} (${reasonOf(error)}). Free some memory, or choose another model.`,
      chooseModel,
    );
  }
}

/** The model's own chat format, with reasoning as the request wants it. */
async function wrapperFor(
  { usual, sequence: { model } }: Loaded,
  { effort, small }: Wanted,
): Promise<ChatWrapper> {
  const { Gemma4ChatWrapper, HarmonyChatWrapper, JinjaTemplateChatWrapper, QwenChatWrapper } =
    await library();
  if (effort === 'none' && usual instanceof QwenChatWrapper)
    return new QwenChatWrapper({ variation: usual.variation, thoughts: 'discourage' });
  if (small) return usual;
  if (usual instanceof HarmonyChatWrapper)
    return new HarmonyChatWrapper({ reasoningEffort: effort === 'none' ? 'low' : effort });
  if (effort !== 'none') return usual;
  if (usual instanceof Gemma4ChatWrapper) return new Gemma4ChatWrapper({ reasoning: false });
  return usual instanceof JinjaTemplateChatWrapper
    ? new JinjaTemplateChatWrapper({ template: usual.template, tokenizer: model.tokenizer, reasoning: false })
    : usual;
}

export async function chatFor(wanted: Wanted, onLoading: () => void): Promise<LlamaChat> {
  if (loaded?.file !== wanted.file || loaded.window !== wanted.window) {
    onLoading();
    loaded = await load(wanted.file, wanted.window);
  }
  const { LlamaChat } = await library();
  const key = `${wanted.effort} ${String(wanted.small)}`;
  const chat =
    loaded.chats.get(key) ??
    new LlamaChat({ contextSequence: loaded.sequence, chatWrapper: await wrapperFor(loaded, wanted) });
  loaded.chats.set(key, chat);
  return chat;
}
