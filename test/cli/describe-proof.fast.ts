import { afterEach, expect, test, vi } from 'vitest';
import { describeProof } from '../../src/domain/proof/describe';
import { describeSideBySide } from '../../src/cli/describe-side-by-side';
import { progress, say } from '../../src/cli/terminal';
import { sideBySide } from '../../src/domain/proof/side-by-side';
import { describeStrength } from '../../src/domain/proof/strength';
import { verdictOf } from '../../src/domain/proof/verdict';

afterEach(() => void (vi.useRealTimers(), vi.restoreAllMocks()));

const BARE = { tree: '', tests: [], passed: 1, failed: 0, runs: [], caveats: [] };
const entry = (name, state, more = {}) => ({ name, state, passed: 0, ...more });
function proofOf(files) {
  const ledger = {
    reproduction: { state: 'passes', tests: 1 },
    files,
    commands: [],
    testChanges: [],
  } as never;
  return { ...BARE, ...verdictOf(ledger), ledger };
}

test('a verdict of hundreds of files takes three lines', () => {
  const late = Array.from({ length: 600 }, (_, n) => entry(`t${n}.js`, 'not-run', { cause: 'time' }));
  expect(
    describeProof(proofOf([entry('a.js', 'passed'), entry('b.js', 'failing-on-base'), ...late])),
  ).toEqual([
    expect.stringMatching(/^Proven\. .* 2 of 602 test files ran\.$/),
    '  Not run: t0.js, t1.js and 598 more. There was no time left.',
    '  Failing on the base too: b.js.',
  ]);
});

test('each reason that blocks the verdict is said once', () => {
  const blocked = (name, reason) => entry(name, 'not-run', { cause: 'worktree', reason });
  const lines = describeProof(
    proofOf([blocked('a.js', 'No build.'), blocked('b.js', 'No build.'), blocked('c.js', 'No data.')]),
  );
  expect(lines).toEqual([
    expect.stringMatching(/^Not verified\. No build\./),
    '  This concerns a.js, b.js.',
    '  c.js: No data.',
  ]);
});

test('a check that did not run is named once', () => {
  const reason = '`mypy .` could not be started.';
  const proof = proofOf([
    entry('mypy .', 'not-run', { cause: 'checkout', reason }),
    entry('ruff check .', 'not-run', { cause: 'time' }),
  ]);
  expect(describeProof({ ...proof, caveats: [reason] }).slice(1)).toEqual([
    `  ${reason}`,
    '  Not run: `ruff check .`. There was no time left.',
  ]);
});

test('a proof with no ledger is described from its tests', () => {
  const tests = [{ name: 'adds', path: 'a.js', before: 'passed', after: 'skipped', part: 'removed' }];
  expect(
    describeProof({ ...BARE, result: 'unverified', reason: 'Why.', tests, caveats: ['Partly.'] } as never),
  ).toEqual(['Not verified. Why.', '  Removed or skipped: adds (a.js)', '  Partly.']);
});

test('a test is shown whole, old beside new, or old above new where that would cut a line', () => {
  const old = 'import a\n\ndef test_a():\n    b = 1\n    c = 2\n    assert a() == 1\n';
  const { rows } = sideBySide('test_a.py', old, old.replace('== 1', '== 2'), ['test_a']);
  expect(describeSideBySide(rows, 80)).toEqual([
    'Old                        | New',
    '   3   def test_a():       |    3   def test_a():',
    '   4       b = 1           |    4       b = 1',
    '   5       c = 2           |    5       c = 2',
    '   6 -     assert a() == 1 |    6 +     assert a() == 2',
  ]);
  expect(describeSideBySide(rows, 40).slice(4, 6)).toEqual(['   6 -     assert a() == 1', 'New']);
});

test('a log gets the first of many progress labels, and the one that is still running', () => {
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  say('Verify');
  for (let n = 1; n <= 500; n++) progress(`Running file ${n}`);
  vi.runAllTimers();
  const lines = write.mock.calls.map(([line]) => line);
  expect(lines.length).toBeLessThan(20);
  expect([lines[1], lines.at(-1)]).toEqual(['Running file 1\n', 'Running file 500\n']);
});

test.each([
  [2, [3, 4], 'Weak. The tests run 2 of 4 changed lines and catch 0 of 1 mutant.'],
  [2, [], 'Weak. The tests run at least 2 of 4 changed lines and catch 0 of 1 mutant.'],
  [0, [], 'Weak. The tests catch 0 of 1 mutant.'],
])('with %i lines known to run and %j known not to, strength reads "%s"', (run, notRun, text) => {
  const strength = { level: 'weak', lines: { changed: 4, run }, mutants: { tried: 1, caught: 0 }, gaps: [] };
  expect(describeStrength({ strength, coverage: [{ notRun }] } as never)).toBe(text);
});
