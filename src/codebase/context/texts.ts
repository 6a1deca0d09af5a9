import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { declaredIn, decodeAs, isUtf8Text } from '../../git/codec';
import { readFiles } from '../../git/trees';
import { textForModel } from '../notebook';

export type Lines = string[];

export function linesOf(text: string): Lines {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** A file as the index reads it, with the lines that a model sees. It depends on nothing but the file. */
export async function indexedText(name: string, bytes: Buffer): Promise<string> {
  const declared = isUtf8Text(bytes) ? undefined : await decodeAs(bytes, declaredIn(bytes));
  return textForModel(name, declared?.text ?? bytes.toString()).replace(/^\ufeff/, '');
}

/** The text of these files, in a commit or else on disk. A file that is not there is left out. */
export async function readTexts(
  root: string,
  paths: string[],
  commit?: string,
): Promise<Map<string, string>> {
  const files = commit === undefined ? await readDisk(root, paths) : await readFiles(root, commit, paths);
  const texts = new Map<string, string>();
  for (const [name, bytes] of files) texts.set(name, await indexedText(name, bytes));
  return texts;
}

async function readDisk(root: string, paths: string[]): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  const realRoot = await realpath(root);
  // The index may be a moment behind the disk, and a pinned path is the user's word alone.
  await Promise.allSettled(
    paths.map(async (name) => {
      const real = await realpath(path.join(root, name));
      if (real.startsWith(path.join(realRoot, path.sep))) files.set(name, await readFile(real));
    }),
  );
  return files;
}
