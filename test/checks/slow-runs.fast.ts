import { utimesSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { runAndCompare } from '../../src/checks/proof/compare';
import { ProofFindings } from '../../src/checks/proof/findings';
import { reportPath } from '../../src/checks/runners/reader';
import { runRunner } from '../../src/checks/runners/run-runner';
import { RUNNERS } from '../../src/checks/runners/runners';
import { scratchFolder, writeFiles } from '../support/repository';

const CUT_OFF = { command: 'tests', ending: 'timed-out', milliseconds: 60_000, output: '' };
const suiteOf = (runner) => ({ runner, folder: '', command: runner, words: [runner], variables: {} });

/** A run of a minute that is cut off, and leaves the report that `write` writes. */
async function cutOff(runner, write) {
  const invocation = {
    suite: suiteOf(runner),
    root: scratchFolder(),
    paths: ['test_a.py'],
    targets: [],
    reports: 'reports',
  };
  const [{ run }] = await runRunner(RUNNERS[runner], invocation, async () => {
    write((name = '') => reportPath(invocation, name));
    return { run: CUT_OFF, printed: '' };
  });
  return run;
}

test.for([
  [2, true],
  [50, false],
])('a run whose last result came %i s before its end was progressing: %s', async ([seconds, expected]) => {
  const streamed = await cutOff('mocha', (report) => {
    writeFiles(report(), { 'report.jsonl': '{"path":"a.js","name":"a","status":"passed"}\n' });
    const then = Date.now() / 1000 - seconds;
    utimesSync(report('report.jsonl'), then, then);
  });
  const cases = `<testcase classname="test_a" name="a" time="${60 - seconds}"/><testcase time="${seconds}"/>`;
  const atTheEnd = await cutOff('pytest', (report) =>
    writeFiles(report(), { 'report.xml': `<testsuite>${cases}</testsuite>` }),
  );
  expect([streamed.wasProgressing, atTheEnd.wasProgressing]).toEqual([expected, expected]);
});

test.for([
  [{ most: 60_000 }, true, 0],
  [{ most: 60_000 }, false, 1],
  [{ expected: 1000 }, true, 1],
])(
  'a run cut off at %j, progressing: %s, costs %i runs on the base',
  async ([limits, wasProgressing, count]) => {
    const onBase = vi.fn(async () => CUT_OFF);
    const run = async () => ({ ...CUT_OFF, wasProgressing, tests: [] });
    const comparison = { runs: { run, onBase }, findings: new ProofFindings(), done: [] };
    await runAndCompare(comparison, { suite: suiteOf('mocha'), files: ['a.js', 'b.js'] }, limits);
    expect(onBase).toHaveBeenCalledTimes(count);
  },
);

test.for([
  [['a.py', 'a.py', 'b.py'], '', true],
  [['a.py', 'b.py', 'a.py', 'c.py'], '', false],
  [['a.py', 'b.py'], 'created: 2/2 workers', false],
])(
  'pytest, cut off after tests of %j and printing %j, has finished a.py: %s',
  async ([paths, output, finished]) => {
    const tests = paths.map((path, at) => ({ id: `${path}::${at}`, name: `${at}`, path, status: 'passed' }));
    const run = async () => ({ ...CUT_OFF, wasProgressing: true, tests, output });
    const comparison = { runs: { run }, findings: new ProofFindings(), done: [] };
    await runAndCompare(comparison, { suite: suiteOf('pytest') }, { most: 60_000 });
    expect(['a.py', paths.at(-1)].map(comparison.findings.isFinished)).toEqual([finished, false]);
  },
);
