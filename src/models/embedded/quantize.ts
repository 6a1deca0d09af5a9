export const BLOCK_VALUES = 32;
export const BLOCK_BYTES = 2 + BLOCK_VALUES;

/** The bits of the nearest float16 to a number that is not negative. */
function toHalf(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  // A mantissa that rounds up to the next power of two carries into the exponent by itself.
  return Math.min(0x7bff, ((exponent + 14) << 10) + Math.round(value * 2 ** (10 - exponent)));
}

/** llama.cpp's Q8_0: each 32 values become a float16 scale and 32 signed bytes. */
export function quantize(values: Float32Array): Uint8Array {
  const blocks = new Uint8Array((values.length / BLOCK_VALUES) * BLOCK_BYTES);
  for (let from = 0, to = 0; from < values.length; from += BLOCK_VALUES, to += BLOCK_BYTES) {
    let largest = 0;
    for (let at = 0; at < BLOCK_VALUES; at++) {
      const size = Math.abs(values[from + at] ?? 0);
      if (size > largest) largest = size;
    }
    if (largest === 0) continue;
    const scale = toHalf(largest / 127);
    blocks[to] = scale & 0xff;
    blocks[to + 1] = scale >> 8;
    const factor = 127 / largest;
    for (let at = 0; at < BLOCK_VALUES; at++)
      blocks[to + 2 + at] = Math.floor((values[from + at] ?? 0) * factor + 0.5);
  }
  return blocks;
}
