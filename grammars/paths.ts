import { posix } from 'node:path';

/** The folders that hold `path`, nearest first, ending with the repository's own: `.`. */
export function foldersAbove(path: string): string[] {
  const folders = [];
  for (let folder = path; folder !== '.';) folders.push((folder = posix.dirname(folder)));
  return folders;
}

/** Of several candidates, the one that shares the most folders with `from`, then the shortest. */
export function closest(candidates: readonly string[], from: string): string[] {
  for (const folder of candidates.length > 1 ? foldersAbove(from) : ['.']) {
    const inside = candidates.filter((path) => folder === '.' || path.startsWith(`${folder}/`));
    if (inside.length > 0) return [inside.reduce((a, b) => (b.length < a.length ? b : a))];
  }
  return [];
}
