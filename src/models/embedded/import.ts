import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { GGMLQuantizationType } from '@huggingface/gguf';
import { renameWhenFree } from '../../platform/rename';
import { ggufMetadata, readJson } from './gguf-metadata';
import { cannotImport, parseConfig, type LlamaConfig } from './llama-config';
import { BLOCK_BYTES, BLOCK_VALUES, quantize } from './quantize';
import { listTensors, readValues, type StoredTensor } from './safetensors';

const ALIGNMENT = 32;
const VALUES_AT_ONCE = 2 ** 21;

const GGUF_NAMES: Record<string, string> = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  lm_head: 'output',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};

function plan(source: StoredTensor, config: LlamaConfig) {
  const [, layer, part = ''] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(source.name) ?? [];
  const kind = GGUF_NAMES[part];
  if (!kind) throw cannotImport(`the tensor ${source.name}`);
  const columns = source.shape.at(-1) ?? 1;
  const values = source.shape.reduce((product, size) => product * size, 1);
  const quantized = source.shape.length > 1 && columns % BLOCK_VALUES === 0;
  return {
    source,
    name: `${layer === undefined ? '' : `blk.${layer}.`}${kind}.weight`,
    columns,
    values,
    quantized,
    bytes: quantized ? (values / BLOCK_VALUES) * BLOCK_BYTES : values * 4,
    headRows:
      kind === 'attn_q' || kind === 'attn_k' ? config.hidden_size / config.num_attention_heads : undefined,
  };
}
type Planned = ReturnType<typeof plan>;

const paddingAfter = (bytes: number) => (ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT;

function tensorTable(tensors: Planned[]): Buffer {
  const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
  const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
  let offset = 0;
  return Buffer.concat(
    tensors.flatMap(({ name, source: { shape }, quantized, bytes }) => {
      const type = quantized ? GGMLQuantizationType.Q8_0 : GGMLQuantizationType.F32;
      const sizes = shape.toReversed().map(u64);
      const row = [u64(name.length), Buffer.from(name), u32(shape.length), ...sizes, u32(type), u64(offset)];
      offset += bytes + paddingAfter(bytes);
      return row;
    }),
  );
}

/** Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours. */
function interleaveHalves(head: Float32Array, columns: number): Float32Array {
  const rows = head.length / columns;
  const result = new Float32Array(head.length);
  for (let row = 0; row < rows; row++) {
    const from = ((row % 2) * rows) / 2 + Math.floor(row / 2);
    result.set(head.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return result;
}

async function* dataOf({ source, values, columns, headRows, quantized, bytes }: Planned) {
  const step = headRows ? headRows * columns : VALUES_AT_ONCE;
  for (let first = 0; first < values; first += step) {
    const stored = await readValues(source, first, Math.min(step, values - first));
    const ordered = headRows ? interleaveHalves(stored, columns) : stored;
    yield quantized ? quantize(ordered) : new Uint8Array(ordered.buffer);
  }
  yield new Uint8Array(paddingAfter(bytes));
}

/** Writes a Llama model's safetensors folder as one GGUF file, which appears only when it is whole. */
export async function importSafetensors(
  folder: string,
  target: string,
  onProgress: (done: number, total: number) => void,
): Promise<void> {
  const config = parseConfig(await readJson(folder, 'config.json'));
  const tensors = (await listTensors(folder)).map((tensor) => plan(tensor, config));
  const header = Buffer.concat([await ggufMetadata(folder, config, tensors.length), tensorTable(tensors)]);
  const total = tensors.reduce((sum, { bytes }) => sum + bytes, 0);
  async function* contents() {
    yield Buffer.concat([header, new Uint8Array(paddingAfter(header.length))]);
    let done = 0;
    for (const tensor of tensors) {
      yield* dataOf(tensor);
      onProgress((done += tensor.bytes), total);
    }
  }
  await pipeline(contents, createWriteStream(`${target}.part`, { flush: true }));
  await renameWhenFree(`${target}.part`, target);
}
