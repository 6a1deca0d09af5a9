import { expect, test } from 'vitest';
import { IMAGE_LIMITS, recogniseImage } from '../../src/domain/image';
import { png } from '../support/images';

const bytes = (text: string) => Buffer.from(text, 'latin1');
const jpeg = (height: string) =>
  bytes(`\xff\xd8\xff\xe0\0\x04ab\xff\xc4\0\x02\xff\xc2\0\x11\x08${height}\0\x09`);
const webp = (rest: string) => bytes(`RIFF\0\0\0\0WEBP${rest}`);

test.each([
  ['image/png', png(), png(8001, 1)],
  ['image/jpeg', jpeg('\0\x09'), jpeg('\x20\0')],
  ['image/gif', bytes('GIF89a\x09\0\x09\0'), bytes('GIF89a\x09\0\0\x20')],
  [
    'image/webp',
    webp('VP8 \0\0\0\0abc\x9d\x01\x2a\x09\0\x09\0'),
    webp('VP8 \0\0\0\0abc\x9d\x01\x2a\x09\0\0\x20'),
  ],
  ['image/webp', webp('VP8L\0\0\0\0\x2f\0\0\0\x10'), webp('VP8L\0\0\0\0\x2f\0\0\0\x18')],
  ['image/webp', webp('VP8X\0\0\0\0\0\0\0\0\x09\0\0\x09\0\0'), webp('VP8X\0\0\0\0\0\0\0\0\x09\0\0\0\x20\0')],
])('%s is known by its bytes, and refused if it is too long or cut short', (mediaType, small, long) => {
  expect(recogniseImage(small)).toEqual({ mediaType });
  expect(recogniseImage(long)).toMatchObject({ problem: expect.stringContaining('8,000 pixels') });
  expect(recogniseImage(small.subarray(0, 9))).toHaveProperty('problem');
});

test('other files, and heavy images, are refused', () => {
  for (const text of ['', '<svg xmlns="http://www.w3.org/2000/svg"/>', '<!doctype html>'])
    expect(recogniseImage(bytes(text))).toEqual({ problem: 'is not a PNG, JPEG, GIF or WebP image' });
  expect(recogniseImage(Buffer.concat([png(), Buffer.alloc(IMAGE_LIMITS.bytes)]))).toMatchObject({
    isTooLarge: true,
  });
});
