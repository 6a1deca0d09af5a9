import { badInput, problemOf, ProblemError } from '../domain/problem';

/** The bytes are not in the encoding that was assumed, which only the user can put right. */
export class EncodingError extends ProblemError {}

interface Options {
  /** What messages call it. */
  name: string;
  maxBytes: number;
  /** For a file with no byte-order mark. */
  encoding?: string;
  ifTooLarge: string;
}

/** A user's file or pipe as text. It stops reading at `maxBytes`. */
export async function readText(source: AsyncIterable<Buffer>, options: Options): Promise<string> {
  const { name, maxBytes, encoding = 'UTF-8' } = options;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source) {
      chunks.push(chunk);
      if ((size += chunk.length) > maxBytes) break;
    }
  } catch (error) {
    throw badInput(`${name} cannot be read (${problemOf(error).message}). Name a text file.`);
  }
  if (size > maxBytes) throw badInput(`${name} is larger than ${maxBytes / 1e6} MB. ${options.ifTooLarge}`);

  const bytes = Buffer.concat(chunks);
  const { getBOMEncoding, TextDecoder } = await import('@exodus/bytes/encoding.js');
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    if (error instanceof RangeError) throw badInput(`No encoding is called ${encoding}. Try windows-1252.`);
    throw new EncodingError({ kind: 'input', message: `${name} is not ${encoding} text. Save it as UTF-8.` });
  }
  if (text.includes('\0'))
    throw badInput(`${name} contains NUL bytes, so it is not ${encoding} text. Save it as UTF-8.`);
  if (text.startsWith('{\\rtf')) throw badInput(`${name} is rich text (RTF). Save it as plain text.`);
  return text;
}
