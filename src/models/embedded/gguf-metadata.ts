import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { GGUFValueType, serializeGgufMetadata, type GGUFTypedMetadata } from '@huggingface/gguf';
import { z } from 'zod';
import { badInput } from '../../domain/problem';
import { cannotImport, type LlamaConfig } from './llama-config';

const ByteLevel = z.object({ type: z.literal('ByteLevel') });
const ThreeDigits = z.object({ pattern: z.object({ Regex: z.string().includes('\\p{N}{1,3}') }) });
/** How text is split before it is merged into tokens, by llama.cpp's name for it. */
const Splitting = z.union([
  z.tuple([z.object({ type: z.literal('Digits') }), ByteLevel]).transform(() => 'smollm'),
  z.tuple([ThreeDigits, ByteLevel]).transform(() => 'smaug-bpe'),
]);
const Tokenizer = z.object({
  pre_tokenizer: z.object({ pretokenizers: Splitting }),
  model: z.object({
    type: z.literal('BPE'),
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string())])),
  }),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
});
const TokenizerConfig = z.object({ chat_template: z.string() });
const Sampling = z.object({ temperature: z.number(), top_p: z.number() }).partial();

const TOKEN = { normal: 1, control: 3, userDefined: 4, unused: 5 };
const MOSTLY_Q8_0 = 7;

export async function readJson(folder: string, name: string): Promise<unknown> {
  try {
    return JSON.parse(await readFile(path.join(folder, name), 'utf8'));
  } catch {
    throw badInput(`${folder} has no readable ${name}. Name a model's whole folder, or a GGUF file.`);
  }
}

const { UINT32, UINT64, INT32, FLOAT32, STRING, BOOL, ARRAY } = GGUFValueType;
const whole = (value: number) => ({ type: UINT32, value });
const real = (value: number) => ({ type: FLOAT32, value });
const text = (value: string) => ({ type: STRING, value });

async function tokenizerEntries(folder: string, config: LlamaConfig) {
  const tokenizer = Tokenizer.safeParse(await readJson(folder, 'tokenizer.json')).data;
  if (!tokenizer) throw cannotImport('another kind of tokenizer');
  const template =
    TokenizerConfig.safeParse(await readJson(folder, 'tokenizer_config.json')).data?.chat_template ??
    (await readFile(path.join(folder, 'chat_template.jinja'), 'utf8').catch(() => undefined));
  if (!template) throw cannotImport('no chat template');

  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const kinds = tokens.map(() => TOKEN.unused);
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) {
    tokens[id] = token;
    kinds[id] = TOKEN.normal;
  }
  for (const { id, content, special } of tokenizer.added_tokens) {
    tokens[id] = content;
    kinds[id] = special ? TOKEN.control : TOKEN.userDefined;
  }
  const merges = tokenizer.model.merges.map((pair) => [pair].flat().join(' '));
  return {
    'tokenizer.ggml.model': text('gpt2'),
    'tokenizer.ggml.pre': text(tokenizer.pre_tokenizer.pretokenizers),
    'tokenizer.ggml.tokens': { type: ARRAY, subType: STRING, value: tokens },
    'tokenizer.ggml.token_type': { type: ARRAY, subType: INT32, value: kinds },
    'tokenizer.ggml.merges': { type: ARRAY, subType: STRING, value: merges },
    'tokenizer.ggml.bos_token_id': whole(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': whole(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': { type: BOOL, value: false },
    'tokenizer.chat_template': text(template),
  };
}

/** How the model's makers sample it, where they say. */
async function samplingEntries(folder: string) {
  const given = Sampling.safeParse(await readJson(folder, 'generation_config.json').catch(() => ({}))).data;
  return {
    ...(given?.temperature && { 'general.sampling.temp': real(given.temperature) }),
    ...(given?.top_p && { 'general.sampling.top_p': real(given.top_p) }),
  };
}

/** The start of a GGUF file, up to its table of tensors. */
export async function ggufMetadata(
  folder: string,
  config: LlamaConfig,
  tensors: number,
): Promise<Uint8Array> {
  const { architecture } = config;
  const entries = {
    'general.architecture': text(architecture),
    'general.file_type': whole(MOSTLY_Q8_0),
    'general.quantization_version': whole(2),
    [`${architecture}.vocab_size`]: whole(config.vocab_size),
    [`${architecture}.context_length`]: whole(config.max_position_embeddings),
    [`${architecture}.embedding_length`]: whole(config.hidden_size),
    [`${architecture}.feed_forward_length`]: whole(config.intermediate_size),
    [`${architecture}.block_count`]: whole(config.num_hidden_layers),
    [`${architecture}.attention.head_count`]: whole(config.num_attention_heads),
    [`${architecture}.attention.head_count_kv`]: whole(config.num_key_value_heads),
    [`${architecture}.attention.layer_norm_rms_epsilon`]: real(config.rms_norm_eps),
    [`${architecture}.rope.dimension_count`]: whole(config.hidden_size / config.num_attention_heads),
    [`${architecture}.rope.freq_base`]: real(config.rope_theta),
    ...(await samplingEntries(folder)),
    ...(await tokenizerEntries(folder, config)),
  };
  const metadata = {
    version: whole(3),
    tensor_count: { type: UINT64, value: BigInt(tensors) },
    kv_count: { type: UINT64, value: BigInt(Object.keys(entries).length) },
    ...entries,
  };
  // The table of tensors follows with no padding before it.
  return serializeGgufMetadata(metadata as GGUFTypedMetadata, { alignment: 1 });
}
