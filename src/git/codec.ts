import { isUtf8 } from 'node:buffer';
import { changedRanges, splitLines } from '../domain/hunks/hunk';

/** Encodings go by their names in the Encoding Standard. */
export const UTF_8 = 'utf-8';
/** It gives every byte a character of its own, so any file comes back from it unchanged. */
export const LOSSLESS = 'windows-1252';

const MULTI_BYTE = ['shift_jis', 'euc-jp', 'euc-kr', 'gbk', 'gb18030', 'big5'];
/** What VS Code, Python or git call them, where the standard has no such label. */
const ALIASES: Record<string, string> = {
  cp932: 'shift_jis',
  cp936: 'gbk',
  cp949: 'euc-kr',
  cp950: 'big5',
  big5hkscs: 'big5',
  macroman: 'macintosh',
  utf16lebom: 'utf-16le',
};
const CODING_COMMENT =
  /^(?:.*\r?\n)?[ \t]*(?:#|\/\/|\/\*|;|--|%).*?coding[:=][ \t]*([\w.-]+)|^<\?xml [^>]*encoding=["']([\w.-]+)|^@charset "([\w.-]+)|<meta [^>]*charset=["']?([\w.-]+)/i;

const library = () => import('@exodus/bytes/encoding.js');

export const isUtf16 = (encoding: string) => encoding.startsWith('utf-16');
/** UTF-16 without a byte order mark can be valid UTF-8, but for its zero bytes. */
export const isUtf8Text = (bytes: Uint8Array) => isUtf8(bytes) && !bytes.includes(0);

/** The encoding other than UTF-8 that a label stands for, if files can be read and written in it. */
export async function encodingNamed(label: string | undefined): Promise<string | undefined> {
  const bare = label?.toLowerCase().replace(/[^a-z\d]/g, '') ?? '';
  if (/^(utf8.*|(us)?ascii|)$/.test(bare)) return undefined;
  const { normalizeEncoding } = await library();
  const name = [label, bare, bare.replace(/^(windows|euc|shift|koi8|utf)/, '$1-'), ALIASES[bare]]
    .map((spelling) => normalizeEncoding(String(spelling)))
    .find(Boolean);
  return name && !/^(utf-8|replacement|iso-2022-jp|x-user-defined)$/.test(name) ? name : undefined;
}

/** The label of the encoding that a file's own first bytes declare. */
export function declaredIn(bytes: Uint8Array): string | undefined {
  const head = Buffer.from(bytes.subarray(0, 1024)).toString('latin1');
  if (head.startsWith('\xff\xfe')) return 'utf-16le';
  if (head.startsWith('\xfe\xff')) return 'utf-16be';
  return CODING_COMMENT.exec(head)?.slice(1).find(Boolean);
}

/** Returns a reader that keeps a byte order mark, and gives `undefined` for bytes that are not in the encoding. */
export async function decoderOf(encoding: string): Promise<(bytes: Uint8Array) => string | undefined> {
  const decoder = new (await library()).TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  return (bytes) => {
    try {
      return decoder.decode(bytes);
    } catch {
      return undefined;
    }
  };
}

export interface Decoded {
  text: string;
  encoding: string;
}

/** The bytes as text in the encoding with this label, if they are that. */
export async function decodeAs(bytes: Uint8Array, label: string | undefined): Promise<Decoded | undefined> {
  const encoding = await encodingNamed(label);
  // Nearly any bytes pass for UTF-16, but real text in it has zero bytes, if only in its line breaks.
  if (!encoding || (isUtf16(encoding) && !bytes.includes(0))) return undefined;
  const text = (await decoderOf(encoding))(bytes);
  return text === undefined || text.includes('\0') ? undefined : { text, encoding };
}

async function encoderOf(encoding: string): Promise<(text: string) => Uint8Array> {
  return MULTI_BYTE.includes(encoding)
    ? (await import('@exodus/bytes/multi-byte.js')).createMultibyteEncoder(encoding)
    : (await import('@exodus/bytes/single-byte.js')).createSinglebyteEncoder(encoding);
}

export class UnwritableCharacter extends Error {
  constructor(
    readonly character: string,
    readonly encoding: string,
  ) {
    super(`${encoding} cannot encode ${character}.`);
  }
}

/**
 * `text` as bytes. The lines that it shares with `original` keep their very bytes, since some encodings have
 * two ways to write one character.
 */
export async function encode(text: string, encoding = UTF_8, original?: Uint8Array): Promise<Buffer> {
  if (encoding === UTF_8) return Buffer.from(text);
  if (encoding === 'utf-16le') return Buffer.from(text, 'utf16le');
  if (encoding === 'utf-16be') return Buffer.from(text, 'utf16le').swap16();
  const [write, read] = await Promise.all([encoderOf(encoding), decoderOf(encoding)]);
  const writeLine = (line: string) =>
    Array.from(line, (character) => {
      try {
        const bytes = write(character);
        if (read(bytes) === character) return bytes;
      } catch {
        // It is named below, as is one that would come back as another character.
      }
      throw new UnwritableCharacter(character, encoding);
    });
  const old = splitLines(Buffer.from(original ?? []).toString('latin1')).map((line) =>
    Buffer.from(line, 'latin1'),
  );
  const lines = splitLines(text);
  const pieces: Uint8Array[][] = [];
  let position = 0;
  const oldLines = old.map((line) => read(line) ?? '');
  for (const { oldStart, oldEnd, newStart, newEnd } of changedRanges(oldLines, lines)) {
    pieces.push(old.slice(position, oldStart), lines.slice(newStart, newEnd).flatMap(writeLine));
    position = oldEnd;
  }
  return Buffer.concat([...pieces.flat(), ...old.slice(position)]);
}
