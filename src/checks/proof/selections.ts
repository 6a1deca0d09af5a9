import type { Runner } from '../../domain/proof/checks';
import type { TestResult } from '../../domain/proof/proof';
import type { Selection } from '../run-suite';
import { isWholeFile } from './results';

const MAX_NAMES = 80;
const LONGEST_FILTER = 2000;
const PLAIN_NAME = /^[\w.-]+(\[[\w.-]+\])?$/;

/** The selection cut down to tests with these words in their names, where its runner can do that. */
export function withNames(selection: Selection, words: string[]): Selection {
  const names = [...new Set(words)].sort();
  const canFilter = selection.suite.runner === 'pytest' && !selection.suite.words.includes('-k');
  const areUsable =
    names.length > 0 && names.length <= MAX_NAMES && names.every((name) => PLAIN_NAME.test(name));
  return canFilter && areUsable ? { ...selection, names } : selection;
}

/** The least that runs these tests of the selection again. */
export function narrowed(selection: Selection, tests: TestResult[]): Selection {
  const files = tests.flatMap(({ path }) => (path && /\.\w+$/.test(path) ? [path] : []));
  if (files.length < tests.length || selection.suite.runner === 'other') return selection;
  const byFile = { suite: selection.suite, files: [...new Set(files)] };
  if (tests.some(isWholeFile)) return byFile;
  const names = tests.map(({ name }) => {
    const [path = '', ...parameters] = name.split('[');
    const own = path.replace(/.*::/, '');
    const whole = [own, ...parameters].join('[');
    return PLAIN_NAME.test(whole) ? whole : own;
  });
  return withNames(byFile, names);
}

/** The part of a test's name that its runner's filter is sure to match. A variant's label is not part of it. */
const FILTERED_BY: Partial<Record<Runner, (name: string) => string | undefined>> = {
  go: (name) => name.split('/')[0],
  'node:test': (name) => name.split(' > ')[0],
  jest: (name) => name.split(' > ').at(-1),
  vitest: (name) => name.split(' > ').at(-1),
  mocha: (name) => name,
};

/** As `narrowed`, for more runners. Some then report their other tests as skipped, so it serves no verdict. */
export function byName(selection: Selection, tests: TestResult[]): Selection {
  const byFile = narrowed(selection, tests);
  const partOf = FILTERED_BY[selection.suite.runner];
  if (!partOf || byFile === selection || tests.some(isWholeFile)) return byFile;
  const names = [...new Set(tests.map(({ name }) => partOf(name.replace(/ \[[^\]]*\]$/, '')) ?? ''))];
  const areUsable =
    names.every((name) => name && !name.includes('\n')) && names.join().length < LONGEST_FILTER;
  return areUsable ? { ...byFile, names } : byFile;
}
