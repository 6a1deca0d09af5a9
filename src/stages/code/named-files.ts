import { posix } from 'node:path';
import type { Sources } from '../prompts/sources';

export interface FileMention {
  path: string;
  line?: number;
}

/** A word with a dot or a slash, or one such as Makefile; then a line as compilers and stack traces give it. */
const PLACE = /([\p{L}\p{N}_@+./\\-]+)(?:(?::|\(|"?,? line )(\d+))?/gu;
const LOOKS_LIKE_FILE = /[./]|^[A-Z][a-z]+file$/;
const INSTALLED = /(^|\/)(node_modules|site-packages|dist-packages)\//;

/** Finds the files of a commit that a text names: in full, below any folder, or by an ending that only one has. */
export function mentionFinder({ paths }: Sources): (text: string) => FileMention[] {
  const byName = new Map<string, string[]>();
  for (const path of paths) {
    const sameNamed = byName.get(posix.basename(path)) ?? [];
    byName.set(posix.basename(path), sameNamed);
    sameNamed.push(path);
  }
  const resolve = (word: string): string | undefined => {
    const sameNamed = byName.get(posix.basename(word)) ?? [];
    const [longest] = sameNamed
      .filter((path) => `/${word}`.endsWith(`/${path}`))
      .sort((a, b) => b.length - a.length);
    const longer = sameNamed.filter((path) => path.endsWith(`/${word}`));
    return longest ?? (longer.length === 1 ? longer[0] : undefined);
  };
  return (text) =>
    [...text.matchAll(PLACE)].flatMap(([, written = '', line]) => {
      const word = written.replaceAll('\\', '/').replace(/^(\.\.?\/)+|\.$/g, '');
      const path = LOOKS_LIKE_FILE.test(word) && !INSTALLED.test(word) ? resolve(word) : undefined;
      return path ? { path, ...(Number(line) > 0 && { line: Number(line) }) } : [];
    });
}
