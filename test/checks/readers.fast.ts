import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { OutputCleaner } from '../../src/checks/process/output';
import { whyNotReproduced } from '../../src/checks/proof/cause';
import { readJunit } from '../../src/checks/runners/junit';
import { RUNNERS } from '../../src/checks/runners/runners';
import { scratchFolder, writeFiles } from '../support/repository';

// Each report is that of a real run of a project in which `zero` passes, `old` fails and `later` is skipped.
const reportsOf = (runner: string) => path.join(import.meta.dirname, 'reports', runner);
const JAVA = 'src/test/java/shop/AddTest.java';

test.for([
  ['jest', 'reports', 'test/old.test.js'],
  ['mocha', 'reports', 'test/old.test.js'],
  ['cargo', 'reports', 'src/lib.rs'],
  ['maven', 'target/surefire-reports', JAVA],
])('reads the report of %s', async ([runner, folder, file]) => {
  const root = scratchFolder();
  cpSync(reportsOf(runner), path.join(root, folder), { recursive: true });
  const output = runner === 'cargo' ? readFileSync(path.join(root, folder, 'output.txt'), 'utf8') : '';
  const results = await RUNNERS[runner].read(
    { suite: { folder: '' }, root, paths: [JAVA], reports: folder },
    output,
  );
  const named = (name: string) => results.find((result) => result.name.endsWith(name));

  expect(['zero', 'old', 'later'].map((name) => named(name).status)).toEqual(['passed', 'failed', 'skipped']);
  expect(named('old')).toMatchObject({ path: file, message: expect.stringMatching(/assert|expect/i) });
  const context = { runner, issue: { text: '', feature: false }, paths: new Set<string>(), testFiles: [] };
  expect(whyNotReproduced({ id: 'old', ...named('old') }, context)).toBeUndefined();
});

test('reads a Jest report in which a title is no string', async () => {
  const root = scratchFolder();
  const report = JSON.parse(readFileSync(path.join(reportsOf('jest'), 'report.json'), 'utf8'));
  report.testResults[0].assertionResults[0].title = [2020, 1];
  writeFileSync(path.join(root, 'report.json'), JSON.stringify(report));
  const results = await RUNNERS.jest.read({ suite: { folder: '' }, root, paths: [], reports: '.' }, '');

  expect(results.map(({ name }) => name)).toContainEqual(expect.stringContaining('2020,1'));
});

test('of Maven’s failures, one that prints no type is an assertion, and an error is not', async () => {
  const root = scratchFolder();
  writeFiles(root, {
    'target/surefire-reports/TEST-a.xml': `<testsuite>
      <testcase name="a"><failure type="expected to be false">expected to be false</failure></testcase>
      <testcase name="b"><error>java.lang.NullPointerException: "s" is null</error></testcase>
    </testsuite>`,
  });
  const results = await RUNNERS.maven.read({ suite: { folder: '' }, root, paths: [JAVA] });
  const context = { runner: 'maven', issue: { text: '' }, paths: new Set<string>(), testFiles: [] };
  expect(results.map((result) => whyNotReproduced({ id: 'a', ...result }, context))).toEqual([
    undefined,
    expect.stringContaining('not at an assertion'),
  ]);
});

test.for([
  [`./core/${JAVA}`, true],
  [`./${JAVA}`, false],
])('for %s, Maven builds only its module: %s', async ([file, expected]) => {
  const suite = { folder: '', words: ['mvn', 'test'] };
  const paths = ['pom.xml', 'core/pom.xml'];
  const words = await RUNNERS.maven.command({ suite, root: scratchFolder(), paths, files: [file] });
  expect(words.join(' ').includes('-pl core -am')).toBe(expected);
});

test.for(['', 'no XML', '<testsuites><testsuite><testcase name="a'])('%j is no JUnit report', (text) => {
  expect(readJunit(text)).toBeUndefined();
});

test.for([
  ['jest', 'jest --bail 1 --runInBand', 'jest --runInBand --ci'],
  ['jest', 'jest --bail --runInBand', 'jest --runInBand --ci'],
  ['vitest', 'vitest --coverage --coverage.provider v8', 'vitest --coverage.provider v8 --run'],
])('%s is left no stray value of `%s`, which it would take for a filter', async ([runner, line, start]) => {
  const words = await RUNNERS[runner].command({
    suite: { folder: '', words: line.split(' ') },
    root: scratchFolder(),
    targets: [],
    reports: '.',
  });
  expect(words.join(' ').slice(0, start.length)).toBe(start);
});

test('a carriage return in output ends a line, and hides nothing', () => {
  const printed = 'Got 1\r 50%\r100%\r\r\n\x1b[31mFailed\x1b[39m\r\n';
  expect(new OutputCleaner(scratchFolder()).plain(printed)).toBe('Got 1\n 50%\n100%\nFailed\n');
});
