import type { TestResult } from '../../domain/proof';
import type { Selection } from '../run-suite';
import { isWholeFile } from './results';

const MOST_NAMES = 80;
const PLAIN_NAME = /^[\w.-]+(\[[\w.-]+\])?$/;

/** The selection cut down to tests with these words in their names, where its runner can do that. */
export function withNames(selection: Selection, words: string[]): Selection {
  const names = [...new Set(words)].sort();
  const canFilter = selection.suite.runner === 'pytest' && !selection.suite.words.includes('-k');
  const areUsable =
    names.length > 0 && names.length <= MOST_NAMES && names.every((name) => PLAIN_NAME.test(name));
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
