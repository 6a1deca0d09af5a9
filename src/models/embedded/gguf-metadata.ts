import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { GGUFValueType, serializeGgufMetadata, type GGUFTypedMetadata } from '@huggingface/gguf';
import { z } from 'zod';
import { badInput } from '../../domain/problem';
import { cannotImport, type LlamaConfig } from './llama-config';

const Tokenizer = z.object({
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([
      z.object({ type: z.literal('Digits') }),
      z.object({ type: z.literal('ByteLevel') }),
    ]),
  }),
  model: z.object({
    type: z.literal('BPE'),
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string())])),
  }),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
});
const TokenizerConfig = z.object({ chat_template: z.string() });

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
  const template = TokenizerConfig.safeParse(await readJson(folder, 'tokenizer_config.json')).data;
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
    'tokenizer.ggml.pre': text('smollm'),
    'tokenizer.ggml.tokens': { type: ARRAY, subType: STRING, value: tokens },
    'tokenizer.ggml.token_type': { type: ARRAY, subType: INT32, value: kinds },
    'tokenizer.ggml.merges': { type: ARRAY, subType: STRING, value: merges },
    'tokenizer.ggml.bos_token_id': whole(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': whole(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': { type: BOOL, value: false },
    'tokenizer.chat_template': text(template.chat_template),
  };
}

/** The start of a GGUF file, up to its table of tensors. */
export async function ggufMetadata(
  folder: string,
  config: LlamaConfig,
  tensors: number,
): Promise<Uint8Array> {
  const entries = {
    'general.architecture': text('llama'),
    'general.file_type': whole(MOSTLY_Q8_0),
    'general.quantization_version': whole(2),
    'llama.vocab_size': whole(config.vocab_size),
    'llama.context_length': whole(config.max_position_embeddings),
    'llama.embedding_length': whole(config.hidden_size),
    'llama.feed_forward_length': whole(config.intermediate_size),
    'llama.block_count': whole(config.num_hidden_layers),
    'llama.attention.head_count': whole(config.num_attention_heads),
    'llama.attention.head_count_kv': whole(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': real(config.rms_norm_eps),
    'llama.rope.dimension_count': whole(config.hidden_size / config.num_attention_heads),
    'llama.rope.freq_base': real(config.rope_theta),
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
