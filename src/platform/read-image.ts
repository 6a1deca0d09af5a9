import { IMAGE_LIMITS, recogniseImage, type NamedImage } from '../domain/image';
import { badInput } from '../domain/problem';

/** Reads a file, a response or pasted bytes as an image. It stops reading at the limit. */
export async function readImage(
  source: AsyncIterable<Uint8Array> | Uint8Array[],
  name: string,
  advice = '',
): Promise<NamedImage> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    chunks.push(chunk);
    if ((size += chunk.length) > IMAGE_LIMITS.bytes) break;
  }
  const bytes = Buffer.concat(chunks);
  const found = recogniseImage(bytes);
  if ('problem' in found) throw badInput(`${name} ${found.problem}. ${advice}`.trim());
  return { name, mediaType: found.mediaType, data: bytes.toString('base64') };
}
