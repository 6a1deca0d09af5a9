import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexedText } from '../context/texts';
import { parse, type Parsed } from '../parse/parse';
import { flatten } from '../parse/tags';
import { digest, encodeRecord, MANIFEST, type Symbols } from './record';
import { reasonByContent } from './skip';
import { addTerms } from './terms';
import { definitionKey, hashTerm, mentionKey, WordTableBuilder } from './word-table';

export interface Request {
  root: string;
  path: string;
  /** The hash of the content that the index holds. */
  known: string | undefined;
}

export type Analysis =
  | { result: 'same' }
  | { result: 'unreadable'; reason: string }
  | { result: 'skipped'; hash: string; reason: string }
  | { result: 'indexed'; hash: string; chunks: number; record: Uint8Array; checksum: string };

/** Reads one file and, unless its content is known or unfit, makes its record. */
export async function analyse({ root, path, known }: Request): Promise<Analysis> {
  let bytes;
  try {
    bytes = readFileSync(join(root, path));
  } catch (error) {
    return {
      result: 'unreadable',
      reason: `cannot be read (${(error as NodeJS.ErrnoException).code ?? ''})`,
    };
  }
  const hash = digest(bytes);
  if (hash === known) return { result: 'same' };
  const text = await indexedText(path, bytes);
  const reason = reasonByContent(path, text);
  if (reason) return { result: 'skipped', hash, reason };
  const parsed = await parse(path, text);
  const record = recordOf(path, text, parsed);
  return { result: 'indexed', hash, chunks: parsed.chunks.length, record, checksum: digest(record) };
}

function recordOf(path: string, text: string, { language, lines, chunks, tags }: Parsed): Uint8Array {
  const chunkAt = new Uint32Array(lines.length + 2);
  chunks.forEach(({ start, end }, index) => chunkAt.fill(index, start, end + 1));

  const words = new WordTableBuilder();
  const lineStarts = [0];
  for (const line of lines) lineStarts.push((lineStarts.at(-1) ?? 0) + line.length + 1);
  const measured = chunks.map((chunk, index) => {
    const part = text.slice(lineStarts[chunk.start - 1], lineStarts[chunk.end]);
    return Object.assign(chunk, { length: addTerms(words, index, part) });
  });

  const definitions = flatten(tags.definitions).map((found) => ({
    ...found,
    chunk: chunkAt[found.start] ?? 0,
  }));
  for (const { name, chunk } of definitions) words.add(hashTerm(definitionKey(name)), chunk, 1);

  const manifest = MANIFEST.test(path) ? text : undefined;
  const symbols: Symbols = { definitions, imports: tags.imports, call: {}, inherit: {}, manifest };
  const noted = new Map<string, number>();
  for (const { kind, target, line } of tags.mentions.sort((a, b) => a.line - b.line)) {
    const chunk = chunkAt[line] ?? 0;
    if (kind === 'call') {
      if (noted.get(target) === chunk) continue;
      noted.set(target, chunk);
    }
    (symbols[kind][chunk] ??= []).push(target);
    words.add(hashTerm(mentionKey(target.slice(target.lastIndexOf('.') + 1))), chunk, 1);
  }
  return encodeRecord(words.build(), { language, lines: lines.length, chunks: measured }, symbols);
}
