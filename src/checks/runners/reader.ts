import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Language, Suite } from '../../domain/checks';
import type { TestResult } from '../../domain/proof';

/** A result as a report gives it. One with no name stands for a whole file, which could not be loaded. */
export type Reported = Omit<TestResult, 'id' | 'name'> & { name?: string };

export interface Invocation {
  suite: Suite;
  /** The worktree's real path. */
  root: string;
  /** Every path of the commit. */
  paths: readonly string[];
  /** Relative to the suite's folder and starting with `./`. Absent for the whole suite. */
  files: string[] | undefined;
  /** Only tests with one of these words in their names are needed; a runner may run more. */
  names?: string[] | undefined;
  /** The suite's own targets, with their globs expanded. */
  targets: string[];
  /** An empty folder for the report, relative to the suite's folder. */
  reports: string;
  /** Load or compile everything, and run no test. */
  dry: boolean;
}

/** How to call one test runner and read what it reports. */
export interface TestRunner {
  language: Language;
  /** It compiles first, which can take far longer than its tests. */
  compiles?: boolean;
  /** The words that run it and make it write a report. */
  command(invocation: Invocation): Promise<string[]> | string[];
  /** Nothing, if it wrote no report. */
  read(invocation: Invocation, output: string): Promise<Reported[] | undefined> | Reported[] | undefined;
  /** Its output as a person would see it. */
  display?: (output: string) => string;
}

export const reportPath = ({ root, suite, reports }: Invocation, name: string) =>
  path.join(root, suite.folder, reports, name);

export const readIfThere = (file: string) => readFile(file, 'utf8').catch(() => undefined);

/** The repository's path for a file that a report names. */
export const repositoryPath = ({ root, suite }: Invocation, file: string) =>
  path.relative(root, path.resolve(root, suite.folder, file)).replaceAll('\\', '/');

/** Leaves out the options that match, with their values if they take one. */
export const without = (words: string[], flags: RegExp, valued = /^$/) =>
  words.filter(
    (word, at) =>
      !flags.test(word) && !valued.test(word.replace(/=.*/, '')) && !valued.test(words[at - 1] ?? '-'),
  );

/** A report that was cut short is no report. */
export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
