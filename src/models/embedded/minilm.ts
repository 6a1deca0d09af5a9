import { readFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { bundlePath } from '../../platform/folders';

/** The length that the model was tuned for. */
const MOST_TOKENS = 256;
const MOST_CHARACTERS = MOST_TOKENS * 8;
const BATCH_TOKENS = 512;
const MOST_THREADS = 4;

/** Loads the model on WebAssembly, and returns a function from texts to their summed token vectors. */
export async function openMiniLm(folder: string): Promise<(texts: string[]) => Promise<Float32Array[]>> {
  env.wasm.numThreads = Math.min(MOST_THREADS, os.availableParallelism());
  env.wasm.wasmPaths = {
    mjs: pathToFileURL(bundlePath('ort-wasm-simd-threaded.mjs')).href,
    wasm: pathToFileURL(bundlePath('ort-wasm-simd-threaded.wasm')).href,
  };
  const vocabulary = await readFile(path.join(folder, 'tokenizer.json'), 'utf8');
  const tokenizer = new Tokenizer(JSON.parse(vocabulary) as object, {});
  const session = await InferenceSession.create(await readFile(path.join(folder, 'model_quantized.onnx')));

  const tokenize = (text: string) => {
    const { ids } = tokenizer.encode(text.slice(0, MOST_CHARACTERS));
    return ids.length > MOST_TOKENS ? [...ids.slice(0, MOST_TOKENS - 1), ...ids.slice(-1)] : ids;
  };

  return async (texts) => {
    // A batch is padded to its longest text, so texts of like length go together.
    const waiting = texts
      .map((text, position) => ({ ids: tokenize(text), position }))
      .sort((a, b) => b.ids.length - a.ids.length);
    const vectors = new Array<Float32Array>(texts.length);
    for (let start = 0; start < waiting.length;) {
      const width = waiting[start]?.ids.length ?? MOST_TOKENS;
      const batch = waiting.slice(start, start + Math.floor(BATCH_TOKENS / width));
      const states = await run(session, batch, width);
      batch.forEach(({ ids, position }, row) => {
        vectors[position] = sumOfTokens(states, row, ids.length);
      });
      start += batch.length;
      await letOthersRun();
    }
    return vectors;
  };
}

async function run(session: InferenceSession, batch: { ids: number[] }[], width: number): Promise<Tensor> {
  const matrix = (cell: (id: number) => bigint) => {
    const cells = new BigInt64Array(batch.length * width);
    batch.forEach(({ ids }, row) => cells.set(ids.map(cell), row * width));
    return new Tensor('int64', cells, [batch.length, width]);
  };
  const outputs = await session.run({
    input_ids: matrix((id) => BigInt(id)),
    attention_mask: matrix(() => 1n),
    token_type_ids: matrix(() => 0n),
  });
  return outputs.last_hidden_state as Tensor;
}

function sumOfTokens(states: Tensor, row: number, tokens: number): Float32Array {
  const [, width = 0, size = 0] = states.dims;
  const values = states.data as Float32Array;
  const sum = new Float32Array(size);
  for (let token = 0; token < tokens; token++) {
    const offset = (row * width + token) * size;
    for (let at = 0; at < size; at++) sum[at] = (sum[at] ?? 0) + (values[offset + at] ?? 0);
  }
  return sum;
}
