import { z } from 'zod';
import type { Image } from './conversation';

/** The strictest provider takes 5 MB of base 64 for one image, 8,000 pixels a side, and 32 MB in a request. */
export const IMAGE_LIMITS = { bytes: 3_500_000, pixels: 8000, count: 6 };

export const CANNOT_READ_IMAGES = 'This model cannot read images.';

/** An image as lists show it. `id` is the hash of its bytes. */
export const Attachment = z.object({ id: z.string(), name: z.string() });
export type Attachment = z.infer<typeof Attachment>;

export type NamedImage = Image & { name: string };

type Size = [width: number, height: number];

const hasTextAt = (view: DataView, at: number, text: string) =>
  at + text.length <= view.byteLength &&
  text.split('').every((one, index) => view.getUint8(at + index) === one.charCodeAt(0));

/** The size is in the first frame header, which follows any number of other segments. */
function sizeOfJpeg(view: DataView): Size {
  for (let at = 2; ;) {
    const marker = view.getUint8(at + 1);
    if (marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker))
      return [view.getUint16(at + 7), view.getUint16(at + 5)];
    at += marker === 0xff ? 1 : 2 + view.getUint16(at + 2);
  }
}

function sizeOfWebp(view: DataView): Size {
  if (hasTextAt(view, 12, 'VP8X'))
    return [(view.getUint32(24, true) & 0xffffff) + 1, (view.getUint32(26, true) >>> 8) + 1];
  if (!hasTextAt(view, 12, 'VP8L'))
    return [view.getUint16(26, true) & 0x3fff, view.getUint16(28, true) & 0x3fff];
  const bits = view.getUint32(21, true);
  return [(bits & 0x3fff) + 1, ((bits >>> 14) & 0x3fff) + 1];
}

function headerOf(view: DataView): [Image['mediaType'], Size] | undefined {
  if (hasTextAt(view, 0, '\x89PNG\r\n\x1a\n')) return ['image/png', [view.getUint32(16), view.getUint32(20)]];
  if (hasTextAt(view, 0, '\xff\xd8\xff')) return ['image/jpeg', sizeOfJpeg(view)];
  if (hasTextAt(view, 0, 'GIF87a') || hasTextAt(view, 0, 'GIF89a'))
    return ['image/gif', [view.getUint16(6, true), view.getUint16(8, true)]];
  return hasTextAt(view, 0, 'RIFF') && hasTextAt(view, 8, 'WEBP')
    ? ['image/webp', sizeOfWebp(view)]
    : undefined;
}

/** What the bytes are, whatever their name or their server says. `problem` ends a sentence that names the image. */
export function recogniseImage(
  bytes: Uint8Array,
): { mediaType: Image['mediaType'] } | { problem: string; isTooLarge?: true } {
  let header: ReturnType<typeof headerOf>;
  try {
    header = headerOf(new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  } catch {
    return { problem: 'is damaged' };
  }
  if (!header) return { problem: 'is not a PNG, JPEG, GIF or WebP image' };
  const [mediaType, size] = header;
  if (bytes.length > IMAGE_LIMITS.bytes)
    return { problem: `is larger than ${IMAGE_LIMITS.bytes / 1e6} MB`, isTooLarge: true };
  if (Math.max(...size) > IMAGE_LIMITS.pixels)
    return {
      problem: `has a side longer than ${IMAGE_LIMITS.pixels.toLocaleString('en')} pixels`,
      isTooLarge: true,
    };
  return size.includes(0) ? { problem: 'is damaged' } : { mediaType };
}
