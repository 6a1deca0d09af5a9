import { readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { declaredIn, decodeAs, isUtf8Text } from '../../git/codec';
import { readFiles } from '../../git/trees';
import { textForModel } from '../notebook';

export type TextLines = string[];

export function linesOf(text: string): TextLines {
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
  const files = commit === undefined ? readDisk(root, paths) : await readFiles(root, commit, paths);
  const texts = new Map<string, string>();
  for (const [name, bytes] of files) texts.set(name, await indexedText(name, bytes));
  return texts;
}

/** Only the index process reads here. It may block, which costs it less than going through the thread pool. */
function readDisk(root: string, paths: string[]): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  const realRoot = realpathSync.native(root);
  for (const name of paths) {
    try {
      const real = realpathSync.native(path.join(root, name));
      // A pinned path may be anything, and reading a pipe would never end.
      if (real.startsWith(path.join(realRoot, path.sep)) && statSync(real).isFile())
        files.set(name, readFileSync(real));
    } catch {
      // The index may be a moment behind the disk.
    }
  }
  return files;
}
