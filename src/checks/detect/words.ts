import { parse, quote } from 'shell-quote';

/** The words of a line, or nothing if it takes a shell to run it. */
export function wordsOf(line: string): string[] | undefined {
  if (/[$`\n]|%\w+%/.test(line)) return undefined;
  const words = parse(line, {}, { escape: process.platform === 'win32' ? '^' : '\\' }).map((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : undefined,
  );
  return words.every((word) => word !== undefined) ? words : undefined;
}

/** Words as a line to be read. The library alone would put a backslash before each sign of a pattern. */
export const lineOf = (words: string[]) =>
  words
    .map((word) =>
      /^[\w@%+=:,./*\\{}-]+$/.test(word) ? word : word.includes("'") ? quote([word]) : `'${word}'`,
    )
    .join(' ');

/** A program's name, without its folder or ending. */
export const programOf = (word: string) => word.replace(/^.*[/\\]|\.(exe|cmd|bat|[cm]?js)$/g, '');

/** The values that the words give to an option, as `--name value` or `--name=value`. */
export const valuesOf = (words: string[], option: RegExp) =>
  words.flatMap((word, at) =>
    option.test(word.replace(/=.*/, ''))
      ? [word.includes('=') ? word.replace(/^[^=]*=/, '') : (words[at + 1] ?? '')]
      : [],
  );
