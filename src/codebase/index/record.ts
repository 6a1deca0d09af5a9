import { createHash } from 'node:crypto';
import type { Import } from '../../../grammars/grammar';
import type { Definition } from '../../domain/codebase';
import type { Chunk } from '../reader';

export interface Contents {
  language?: string;
  lines: number;
  chunks: (Chunk & { length: number })[];
}

export interface Symbols {
  /** `chunk` counts from the file's first. */
  definitions: (Definition & { chunk: number })[];
  imports: Import[];
  /** By chunk: the targets of its calls, and of its inheritance. */
  call: Record<number, string[]>;
  inherit: Record<number, string[]>;
  /** The text of a file that says how imports resolve. */
  manifest?: string;
}

export const MANIFEST = /(^|\/)(package\.json|[tj]sconfig[^/]*\.json|go\.mod|Cargo\.toml)$/;

export const digest = (data: Uint8Array | string) => createHash('sha1').update(data).digest('base64');

const HEADER_BYTES = 8;

/** All that the index knows of one file, as the bytes that are stored. */
export function encodeRecord(words: Uint32Array, contents: Contents, symbols: Symbols): Uint8Array {
  const contentsText = Buffer.from(JSON.stringify(contents));
  const header = Uint32Array.of(words.length, contentsText.length);
  const numbers = [header, words].map(({ buffer, byteLength }) => new Uint8Array(buffer, 0, byteLength));
  return Buffer.concat([...numbers, contentsText, Buffer.from(JSON.stringify(symbols))]);
}

/** Reads bytes that this version wrote and whose checksum holds, so their shape needs no second check. */
export class FileRecord {
  readonly words: Uint32Array;
  readonly contents: Contents;
  private unread: Buffer | Symbols;

  constructor(
    readonly path: string,
    readonly hash: string,
    stored: Uint8Array,
  ) {
    const copy = (start: number, end?: number) => new Uint8Array(stored.subarray(start, end)).buffer;
    const [words = 0, contentsBytes = 0] = new Uint32Array(copy(0, HEADER_BYTES));
    const wordsEnd = HEADER_BYTES + 4 * words;
    this.words = new Uint32Array(copy(HEADER_BYTES, wordsEnd));
    const contentsText = Buffer.from(stored.buffer, stored.byteOffset + wordsEnd, contentsBytes).toString();
    this.contents = JSON.parse(contentsText) as Contents;
    this.unread = Buffer.from(copy(wordsEnd + contentsBytes));
  }

  get symbols(): Symbols {
    if (Buffer.isBuffer(this.unread)) this.unread = JSON.parse(this.unread.toString()) as Symbols;
    return this.unread;
  }
}
