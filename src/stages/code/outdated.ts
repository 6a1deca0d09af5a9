import type { Work } from '../../domain/job/work';
import type { NamedTest, OutdatedTest } from '../../domain/proof/outdated';
import { shorten } from '../../domain/text';
import { isTest } from '../testing/related-tests';
import type { BrokenTest } from './broken-tests';
import { isExpectedOutput } from './expected-output';

const CLAIM = /^[ \t*_#>`-]*OUTDATED TESTS?[*_`]*:[*_ \t]*(.*)(?:\r?\n[ \t]*(?:reason|why):(.*))?/gim;
const LONGEST_REASON = 600;

export const HOW_TO_CLAIM =
  'To rewrite a broken test, the reply must have a line "OUTDATED TEST: NAME | WHY", and the edits to the test.';

export const claimsOutdated = (reply: string) => reply.search(CLAIM) >= 0;

export const belongsToTests = (path: string) => isTest(path) || isExpectedOutput(path);

/** What the coder could rewrite for a test. A file that the user refused in person stays refused. */
export function filesOf({ blocked, blockedUnasked }: Work, test: BrokenTest): string[] {
  const own = test.path && isTest(test.path) ? [test.path] : [];
  const files = test.stands ? [] : [...own, ...test.expectedOutput];
  return files.filter((path) => !blocked.includes(path) || blockedUnasked.includes(path));
}

/** The tests that a line means: by name, else by the end of a name, else by file. */
export function testsMeant<Test extends NamedTest>(line: string, broken: Test[]): Test[] {
  const named = broken.filter(({ name }) => line.includes(name));
  if (named.length > 0)
    return named.filter(
      ({ name }) => !named.some((other) => other.name !== name && other.name.includes(name)),
    );
  const title = line.replace(/^[\s"'`*]+|[\s"'`*]+$/g, '');
  const byEnd = broken.filter(({ name }) => title !== '' && name.endsWith(title));
  return byEnd.length > 0 ? byEnd : broken.filter(({ path }) => path && line.includes(path));
}

export const asOutdated = (work: Work, test: BrokenTest, reason: string): OutdatedTest => ({
  name: test.name,
  path: test.path,
  reason: shorten(reason, LONGEST_REASON),
  files: filesOf(work, test),
});

/** The broken tests that a reply calls outdated, with a reason. */
export function outdatedIn(reply: string, broken: BrokenTest[], work: Work): OutdatedTest[] {
  return [...reply.matchAll(CLAIM)].flatMap(([, line = '', nextLine = '']) => {
    // The name may contain any separator itself.
    const longest = broken.reduce(
      (end, { name }) => (line.slice(0, name.length + 2).includes(name) ? Math.max(end, name.length) : end),
      0,
    );
    const separator = /\s*\|\s*|\s[-–—]+\s|[:.,]\s|\s(?=because\b)/g;
    separator.lastIndex = line.includes('|', longest)
      ? line.slice(0, line.indexOf('|', longest)).trimEnd().length
      : longest;
    const cut = separator.exec(line);
    const reason = `${cut ? line.slice(cut.index + cut[0].length) : ''} ${nextLine}`.trim();
    return testsMeant(line.slice(0, cut?.index), broken)
      .filter(({ stands }) => !stands && reason !== '')
      .map((test) => asOutdated(work, test, reason));
  });
}
