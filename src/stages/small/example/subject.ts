import path from 'node:path';
import type { CallExample } from './find';

/** The function that the examples call, and the project around it. */
export interface ExampleTarget {
  path: string;
  name: string;
  source: string;
  examples: CallExample[];
  runner: string;
  suiteFolder: string;
  paths: ReadonlySet<string>;
  /** The suite's test files in the function's language. */
  tests: string[];
}

export interface TestFile {
  path: string;
  /** With `\n` for line endings. */
  text: string;
}

/** The shallowest folder that contains one of these tests. */
export const homeOf = (tests: string[]): string | undefined =>
  tests.map((test) => path.posix.dirname(test)).sort((a, b) => a.split('/').length - b.split('/').length)[0];

/** The first of `make('')`, `make('2')` and so on that is free. */
export function freeName(make: (number: string) => string, taken: (name: string) => boolean): string {
  for (let number = 1; ; number++) {
    const name = make(number === 1 ? '' : String(number));
    if (!taken(name)) return name;
  }
}

/** Puts `line` after the last of the `imports` that stand before the first test. */
export function withImport(text: string, line: string, imports: RegExp, firstTest: RegExp): string {
  const header = text.slice(0, firstTest.exec(text)?.index);
  const last = [...header.matchAll(imports)].at(-1);
  if (!last) return `${line}\n${text}`;
  const end = last.index + last[0].length;
  return `${text.slice(0, end)}\n${line}${text.slice(end)}`;
}
