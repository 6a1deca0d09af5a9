import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Language, Suite } from '../../domain/proof/checks';
import type { Run, TestResult } from '../../domain/proof/proof';

/** A result as a report gives it. One with no name stands for a whole file, which could not be loaded. */
export type Reported = Omit<TestResult, 'id' | 'name'> & { name?: string };

/** What has a run record its coverage. */
export interface Recording {
  /** For one command of the runner. */
  words(): string[];
  /** To add to those that the command has. */
  variables(given: Record<string, string | undefined>): Record<string, string>;
}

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
  coverage?: Recording | undefined;
}

/** The result of one or more commands. */
export interface RunnerResult {
  run: Run;
  reported?: Reported[] | undefined;
}

/** Runs words in the suite's folder, within what is left of the time limit. */
export type Start = (
  command: string[],
  options?: { shown?: string; purpose?: Run['purpose']; display?: TestRunner['display'] },
) => Promise<{ run: Run; printed: string }>;

interface AnyRunner {
  language: Language;
  /** It compiles first, which can take far longer than its tests. */
  compiles?: boolean;
  /** Compiling apart costs it about as much as a run, even with nothing to compile, so that is done only once. */
  isSlowToStart?: boolean;
  /** It runs no test if one of its files cannot be loaded or compiled. */
  stopsAtALoadError?: boolean;
  /** Groups chosen files that cannot share one command. */
  batches?(invocation: Invocation, files: string[]): Promise<string[][]> | string[][];
}

/** A runner that takes several commands, each chosen by what the last one gave. */
export interface SteppedRunner extends AnyRunner {
  run(invocation: Invocation, start: Start): Promise<RunnerResult>;
}

/** How to call one test runner and read what it reports. */
export interface TestRunner extends AnyRunner {
  /** The words that run it and make it write a report. */
  command(invocation: Invocation): Promise<string[]> | string[];
  /** Nothing, if it wrote no report. */
  read(invocation: Invocation, output: string): Promise<Reported[] | undefined> | Reported[] | undefined;
  /** How long a run that was cut off after `milliseconds` had gone without finishing a test, if its report tells. */
  stalledFor?(invocation: Invocation, milliseconds: number): Promise<number | undefined>;
  /** Its output as a person would see it. */
  display?: (output: string) => string;
}

export const NO_SUCH_TEST = 'fixwright-runs-no-test';

export const reportPath = ({ root, suite, reports }: Invocation, name: string) =>
  path.join(root, suite.folder, reports, name);

export const readIfThere = (file: string) => readFile(file, 'utf8').catch(() => undefined);

/** The repository's path for a file that a report names. */
export const repositoryPath = ({ root, suite }: Invocation, file: string) =>
  path.relative(root, path.resolve(root, suite.folder, file)).replaceAll('\\', '/');

export const chosenPaths = (invocation: Invocation) =>
  invocation.files?.map((file) => repositoryPath(invocation, file));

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
