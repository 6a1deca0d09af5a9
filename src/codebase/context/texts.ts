import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { readFiles } from '../../git/trees';

export type Lines = string[];

export function linesOf(text: string): Lines {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The text of these files, in a commit or else on disk. A file that is not there is left out. */
export async function readTexts(
  root: string,
  paths: string[],
  commit?: string,
): Promise<Map<string, string>> {
  const files = commit === undefined ? await readDisk(root, paths) : await readFiles(root, commit, paths);
  return new Map([...files].map(([name, bytes]) => [name, new TextDecoder().decode(bytes)]));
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
