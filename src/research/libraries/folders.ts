import { readdir } from 'node:fs/promises';
import path from 'node:path';

const DEEPEST = 3;
const MAX_FOLDERS = 60;

/** Empty where there is no such folder. */
export const namesIn = (folder: string) => readdir(folder).catch((): string[] => []);

/** A package's files near its top, with `/`. */
export async function filesIn(top: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await readdir(path.join(top, folder), { withFileTypes: true }).catch(() => [])) {
      const name = path.posix.join(folder, entry.name);
      const isWanted = !/^(node_modules|tests?|__pycache__|\..*)$/.test(entry.name);
      if (!entry.isDirectory()) files.push(name);
      else if (isWanted && folders.length < MAX_FOLDERS && name.split('/').length <= DEEPEST)
        folders.push(name);
    }
  }
  return files;
}
