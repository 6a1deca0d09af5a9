import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { readFiles } from '../../git/trees';
import type { Sources } from '../prompts/sources';
import { findExamples } from './example/find';
import { javascriptTest } from './example/javascript';
import { pythonTest } from './example/python';
import type { TestFile } from './example/subject';

const LANGUAGES = [
  {
    dialect: 'python',
    runners: ['pytest'],
    source: /\.py$/,
    test: /(?:^|\/)test_[^/]*\.py$|_test\.py$/,
    write: pythonTest,
  },
  {
    dialect: 'javascript',
    runners: ['vitest', 'jest', 'mocha', 'node:test'],
    source: /\.[cm]?[jt]sx?$/,
    test: /(?:[._-](?:test|spec)|(?:^|\/)(?:test|__tests__)\/[^/]+)\.[cm]?[jt]sx?$/,
    write: javascriptTest,
  },
] as const;

export interface ExampleInput {
  issue: string;
  sources: Sources;
  /** The planned functions. */
  targets: { path: string; name: string }[];
  runner: string;
  /** Relative to the repository; empty at its top. */
  suiteFolder: string;
  /** The closest first. */
  relatedTests: string[];
}

const stemOf = (file: string) =>
  path.posix.basename(file).replace(/^test_|(?:[._-](?:test|spec))?\.\w+$/g, '');

/** Not through `Sources`, whose text has its secrets masked and must never be written back. */
async function exactText({ root, commit }: Sources, file: string): Promise<string | undefined> {
  const bytes = (await readFiles(root, commit, [file])).get(file);
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

/**
 * A test written by code from the issue's own example: a call of a planned function on literals, and a literal
 * that it should give. Nothing else of the issue reaches the file. `text` is the whole file afterwards.
 */
export async function exampleTest(input: ExampleInput): Promise<TestFile | undefined> {
  const { issue, sources, runner, suiteFolder } = input;
  const language = LANGUAGES.find(({ runners }) => runners.some((known) => known === runner));
  if (!language) return undefined;
  const inSuite = (file: string) => suiteFolder === '' || file.startsWith(`${suiteFolder}/`);
  const tests = [...sources.paths].filter((file) => inSuite(file) && language.test.test(file));

  for (const target of input.targets.filter((one) => language.source.test(one.path))) {
    const examples = findExamples(issue, target.name, language.dialect);
    const file = examples.length > 0 ? await sources.open(target.path) : undefined;
    if (!file) continue;
    const related = input.relatedTests.filter((test) => tests.includes(test));
    const chosen = related.find((test) => stemOf(test) === stemOf(target.path)) ?? related[0];
    const before = chosen && (await exactText(sources, chosen));
    const written = language.write(
      {
        ...target,
        source: file.lines.join('\n'),
        examples,
        runner,
        suiteFolder,
        paths: sources.paths,
        tests,
      },
      chosen && before ? { path: chosen, text: before.replaceAll('\r\n', '\n') } : undefined,
    );
    if (!written) continue;
    return before?.includes('\r\n') ? { ...written, text: written.text.replaceAll('\n', '\r\n') } : written;
  }
  return undefined;
}
