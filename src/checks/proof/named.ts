import path from 'node:path';
import type { Reproduction, TestResult } from '../../domain/proof/proof';
import type { Runs } from '../runs';
import { bySuite, testFilesOf } from '../suites';
import { filesContaining } from './proximity';
import { COMMAND, failedIn } from './results';
import { narrowed } from './selections';

const TEST_NAME =
  /\b(?:test_\w{3,}|[Tt]est[A-Z]\w{2,})\b(?!\.(?:py|go|rs|rb|java|kt|php|cs|[cm]?[jt]sx?)\b)/g;
const SAYS_IT_FAILS =
  /\b(fail(s|ed|ing|ures?)?|red|broken|breaks|errors?|crash(es)?|(not|n't) pass|no longer pass(es)?)\b|n't pass/i;
const SAYS_IT_IS_MISSING =
  /\b(no|any|missing|lacks?|without|add|needs?|should (have|get))\b( \w+){0,2} (tests?|cases?|coverage)\b|\b(not|n't|never) (cover|test|catch|check|fail)|n't (cover|test|catch|check|fail)/i;
const MAX_FILES = 5;

/** The clauses of the issue that say that something fails, rather than that a test is missing. */
const complaintsIn = (issue: string) =>
  issue
    .replaceAll('\\', '/')
    .split(/\n|(?<=[.!?;]) +|, (?=but |and |though |although )/)
    .filter((clause) => SAYS_IT_FAILS.test(clause) && !SAYS_IT_IS_MISSING.test(clause));

const isQuoted = (issue: string, name: string) =>
  ['"', "'", '`'].some((quote) => issue.includes(`${quote}${name}${quote}`)) ||
  (name.split(' ').length > 2 && issue.includes(name));

/** Tests that the issue names as failing, and that really fail on `base`, twice. */
export async function namedTests(runs: Runs, base: string, issue: string): Promise<Reproduction | undefined> {
  const { checks, repository } = runs.options;
  const { paths } = await runs.tree(base);
  const all = checks.suites.flatMap((suite) =>
    suite.kind === 'test' ? testFilesOf(checks, suite, paths) : [],
  );
  const among = (text: string) => {
    const byPath = all.filter((file) => text.includes(file));
    const words = new Set(text.split(/[^\w.-]+/).map((word) => word.replace(/\.+$/, '')));
    const names = byPath.map((file) => path.posix.basename(file));
    return [
      ...byPath,
      ...all.filter(
        (file) => words.has(path.posix.basename(file)) && !names.includes(path.posix.basename(file)),
      ),
    ];
  };
  const names = [...new Set(issue.match(TEST_NAME))];
  const holders = [...(await filesContaining(repository, base, names)).values()];
  const saidToFail = among(complaintsIn(issue).join('\n'));
  const defining = all.filter((file) => holders.some((files) => files.has(file)));
  const files = [...new Set([...saidToFail, ...defining, ...among(issue.replaceAll('\\', '/'))])].slice(
    0,
    MAX_FILES,
  );

  const tests: TestResult[] = [];
  for (const [suite, own] of bySuite(checks, files)) {
    const selection = { suite, files: own };
    const failing = failedIn(await runs.onBase(base, selection)).filter(({ id }) => id !== COMMAND);
    const byName = failing.filter(
      ({ name }) =>
        isQuoted(issue, name.replace(/.* > /, '')) || name.split(/\W+/).some((word) => names.includes(word)),
    );
    const namesOne = defining.some((file) => own.includes(file));
    const named =
      byName.length > 0 || namesOne ? byName : failing.filter((test) => saidToFail.includes(test.path ?? ''));
    if (named.length === 0) continue;
    const again = await runs.run(base, narrowed(selection, named), 'base', {}, ' on the base again');
    const ids = new Set(failedIn(again).map(({ id }) => id));
    tests.push(...named.filter(({ id }) => ids.has(id)));
  }
  if (tests.length === 0) return undefined;
  const shown = files.filter((file) => tests.some((test) => test.path === undefined || test.path === file));
  return { source: 'existing', commit: base, paths: shown, tests };
}
