import { expect, test } from 'vitest';
import { readCtest } from '../../../src/checks/runners/ctest-output';
import { RUNNERS } from '../../../src/checks/runners/runners';
import { readTap } from '../../../src/checks/runners/tap';
import { scratchFolder, writeFiles } from '../../support/repository';
import { statusesOf, suiteIn } from './support';

const writing = (file: string, text: string) =>
  `const fs = require('fs');\nfs.mkdirSync('out', { recursive: true });\nfs.writeFileSync('${file}', ${JSON.stringify(text)});\nprocess.exit(1);`;
const JUNIT = `<testsuites><testsuite name="all"><testsuite name="add" file="add.txt">
  <testcase name="zero"/><testcase name="old"><failure message="1 is not 2"/></testcase>
</testsuite></testsuite></testsuites>`;

test('a runner that we do not know is read from the JUnit XML that this run wrote', async () => {
  const project = await suiteIn({
    '.gitignore': 'out\n',
    'package.json': JSON.stringify({ scripts: { test: 'node run.js' } }),
    'add.txt': '',
    'run.js': writing('out/results.xml', JUNIT),
  });
  expect(statusesOf(await project.run())).toEqual({
    'add.txt::add > zero': 'passed',
    'add.txt::add > old': 'failed',
  });

  await project.change({ 'run.js': 'process.exit(1);' });
  expect((await project.run()).tests).toBeUndefined();
});

test('a report of another name is read where the configuration names it', async () => {
  const project = await suiteIn({
    '.fixwright.json': JSON.stringify({ test: [{ command: 'node run.js', report: 'out/*.log' }] }),
    'run.js': writing('out/results.log', '1..2\nok 1 - zero\nnot ok 2 - old\n'),
  });
  expect(statusesOf(await project.run())).toEqual({ zero: 'passed', old: 'failed' });
});

test('a failure of our own reporter is named as ours, with the whole command', async () => {
  const project = await suiteIn({
    'package.json': JSON.stringify({ scripts: { test: 'node mocha.js' } }),
    'mocha.js': "throw new Error('invalid reporter \"' + process.argv[2].replace(/.*=/, '') + '\"');",
  });
  expect(await project.run()).toMatchObject({
    ending: 'not-started',
    command: expect.stringContaining('--reporter='),
    output: expect.stringMatching(/^Fixwright's own reporter failed/),
  });
});

test('TAP gives subtests, directives and diagnostics', () => {
  const text = `TAP version 14
# Subtest: add
    ok 1 - zero
    not ok 2 - old
      ---
      message: ok 3 - only text
      ...
    not ok 3 - later # TODO one day
    1..3
not ok 1 - add # time=3ms
1..1`;
  expect(readTap(text)).toMatchObject([
    { name: 'zero', groups: ['add'], status: 'passed' },
    { name: 'old', status: 'failed', message: 'message: ok 3 - only text\n' },
    { name: 'later', status: 'skipped' },
    { name: 'add', isGroup: true },
  ]);
  expect(readTap('ok, all is well')).toBeUndefined();
});

test('AVA’s titles lead to their files, and a file that crashes is one result', () => {
  const output = `TAP version 13
not ok 1 - Error: Cannot find module './missing'
  ---
    name: Error
    at: 'Require stack:'
  ...
not ok 2 - test/add.js exited with a non-zero exit code: 1
ok 3 - text › join › two
`;
  const paths = ['test/add.js', 'test/text/join.test.js'];
  const invocation = {
    suite: { folder: '' },
    root: scratchFolder(),
    paths,
    files: paths.map((path) => `./${path}`),
  };
  expect(RUNNERS.ava.read(invocation, output)).toEqual([
    { path: paths[0], status: 'failed', message: expect.stringContaining('./missing') },
    { path: paths[1], name: 'two', status: 'passed', message: '' },
  ]);
});

test('CTest’s output blames a crash on the test that was running, and reads a plain program as one test', () => {
  const output = `1: [ RUN      ] Add.Zero
1: [       OK ] Add.Zero (0 ms)
1: [ RUN      ] Add.Old
1/2 Test #1: add ..............................***Exception: SegFault  0.01 sec
2: all is well
2/2 Test #2: join .............................   Passed    0.00 sec`;
  expect(readCtest(output).map(({ name, status }) => [name, status])).toEqual([
    ['Add.Zero', 'passed'],
    ['Add.Old', 'failed'],
    ['join', 'passed'],
  ]);
});

test('a report of `dotnet test`, written after its format, is read', async () => {
  const root = scratchFolder();
  const outcomes = Object.entries({ Zero: 'Passed', Old: 'Failed', Later: 'NotExecuted' });
  writeFiles(root, {
    'a.trx': `<TestRun><Results>${outcomes.map(([name, outcome]) => `<UnitTestResult testId="${name}" testName="${name}" outcome="${outcome}"/>`).join('')}</Results>
      <TestDefinitions>${outcomes.map(([name]) => `<UnitTest id="${name}"><TestMethod className="Shop.AddTests"/></UnitTest>`).join('')}</TestDefinitions></TestRun>`,
  });
  const path = 'test/AddTests.cs';
  expect(
    await RUNNERS.dotnet.read({ suite: { folder: '' }, root, paths: [path], reports: '.' }, ''),
  ).toMatchObject([
    { path, name: 'Shop.AddTests.Zero', status: 'passed' },
    { status: 'failed' },
    { status: 'skipped' },
  ]);
});
