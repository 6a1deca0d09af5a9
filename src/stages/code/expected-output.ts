import { posix } from 'node:path';
import { isNamedAsOutput } from '../../checks/tree';
import { roleOf } from '../../codebase/rank/roles';
import type { SourceFile } from '../prompts/sources';
import { isTest } from '../testing/related-tests';

const KEPT_OUTPUT = /(^|\/)(_*snapshots?_*|goldens?|expected)\/|\.(snap|snapshot|stdout|stderr)(\.\w+)?$/i;
const TEST_DATA = /(^|\/)(_*fixtures?_*|testdata)\//i;
const MAX_FILES = 5;

/** A snapshot, or data among the tests. */
export const isExpectedOutput = (path: string) =>
  KEPT_OUTPUT.test(path) ||
  isNamedAsOutput(path) ||
  TEST_DATA.test(path) ||
  (isTest(path) && roleOf(`x${posix.extname(path)}`) !== 'source');

const stemOf = (name: string) => (posix.basename(name).split('.')[0] ?? '').toLowerCase();
const wordsIn = (text: string) => new Set(text.toLowerCase().match(/[\w-]+/g));

/** Of `outputFiles`, those that a failing test most likely compares with: the ones that it, or its failure, names. */
export function expectedOutputOf(
  outputFiles: string[],
  file: SourceFile | undefined,
  failure: string,
): string[] {
  const inFailure = wordsIn(failure);
  const inFile = wordsIn(file?.lines.join('\n') ?? '');
  const home = file ? `${posix.dirname(file.path)}/` : '';
  const scoreOf = (path: string) => {
    const stem = stemOf(path);
    const hasSameName = file !== undefined && stem === stemOf(file.path);
    const isNamedAfter = stem.split('__').some((part) => inFailure.has(part));
    if (!hasSameName && !isNamedAfter && !inFile.has(stem)) return 0;
    const folders = posix.dirname(path).toLowerCase().split('/');
    const weight = (word: string) => (inFailure.has(word) ? 2 : inFile.has(word) ? 1 : 0);
    const proximity = (path.startsWith(home) ? 2 : 0) + folders.reduce((sum, name) => sum + weight(name), 0);
    return (failure.includes(path) ? 20 : 0) + (hasSameName || isNamedAfter ? 5 : 1) + proximity;
  };
  return outputFiles
    .map((path) => ({ path, score: path === file?.path ? 0 : scoreOf(path) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_FILES)
    .map(({ path }) => path);
}
