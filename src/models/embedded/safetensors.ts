import { open, readdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { badInput } from '../../domain/problem';

const Entry = z.object({
  dtype: z.string(),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int().min(0), z.int().min(0)]),
});

export interface StoredTensor {
  name: string;
  shape: number[];
  dtype: 'BF16' | 'F32';
  file: string;
  offset: number;
}

const MOST_HEADER_BYTES = 100e6;
const BYTES_PER_VALUE = { BF16: 2, F32: 4 };

async function readBytes(file: string, position: number, length: number): Promise<Buffer<ArrayBuffer>> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw badInput(`${file} is cut short. Download it again.`);
    return buffer;
  } finally {
    await handle.close();
  }
}

/** The tensors of every .safetensors file in a folder. */
export async function listTensors(folder: string): Promise<StoredTensor[]> {
  const tensors: StoredTensor[] = [];
  for (const name of (await readdir(folder)).filter((entry) => entry.endsWith('.safetensors')).sort()) {
    const file = path.join(folder, name);
    const headerBytes = Number((await readBytes(file, 0, 8)).readBigUInt64LE());
    if (headerBytes > MOST_HEADER_BYTES)
      throw badInput(`${file} is not a safetensors file. Download it again.`);
    const header: unknown = JSON.parse((await readBytes(file, 8, headerBytes)).toString());
    for (const [name, value] of Object.entries(z.record(z.string(), z.unknown()).parse(header))) {
      if (name === '__metadata__') continue;
      const { dtype, shape, data_offsets: offsets } = Entry.parse(value);
      if (dtype !== 'BF16' && dtype !== 'F32')
        throw badInput(
          `Only BF16 and F32 weights can be imported, and ${file} has ${dtype}. Use a GGUF file.`,
        );
      tensors.push({ name, shape, dtype, file, offset: 8 + headerBytes + offsets[0] });
    }
  }
  if (tensors.length === 0)
    throw badInput(`${folder} holds no .safetensors file. Name a model's folder or a GGUF file.`);
  return tensors;
}

export async function readValues(tensor: StoredTensor, first: number, count: number): Promise<Float32Array> {
  const size = BYTES_PER_VALUE[tensor.dtype];
  const { buffer } = await readBytes(tensor.file, tensor.offset + first * size, count * size);
  if (tensor.dtype === 'F32') return new Float32Array(buffer);
  // A bfloat16 is the upper half of a float32.
  const halves = new Uint16Array(buffer);
  const words = new Uint32Array(count);
  for (let at = 0; at < count; at++) words[at] = (halves[at] ?? 0) << 16;
  return new Float32Array(words.buffer);
}
