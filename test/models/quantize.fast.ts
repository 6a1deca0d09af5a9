import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quantize } from '../../src/models/embedded/quantize';

function fromHalf(bits: number) {
  const [exponent, fraction] = [bits >> 10, (bits & 1023) / 1024];
  return exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
}

test('a quantized block reads back to within a step of its values', () => {
  const block = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 32, maxLength: 32 });
  fc.assert(
    fc.property(block, fc.integer({ min: -24, max: 2 }), (numbers, power) => {
      const values = Float32Array.from(numbers, (number) => number * 2 ** power);
      const bytes = Buffer.from(quantize(values));
      const scale = fromHalf(bytes.readUInt16LE());
      // The second term is the error of the smallest scales that a float16 holds.
      const tolerance = (Math.max(...values.map(Math.abs)) / 127) * 0.6 + 127 * 2 ** -25;
      values.forEach((value, at) =>
        expect(Math.abs(bytes.readInt8(2 + at) * scale - value)).toBeLessThanOrEqual(tolerance),
      );
    }),
  );
});
