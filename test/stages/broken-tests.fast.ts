import { expect, test } from 'vitest';
import { Work } from '../../src/domain/job/work';
import { isTestFile } from '../../src/checks/tree';
import { expectedOutputOf, isExpectedOutput } from '../../src/stages/code/expected-output';
import { mentionFinder } from '../../src/stages/code/named-files';
import { outdatedIn } from '../../src/stages/code/outdated';

const brokenTest = (name, path, more = {}) => ({
  name,
  path,
  ranges: [],
  expectedOutput: [],
  stands: false,
  ...more,
});
const BROKEN = [
  brokenTest('cart > adds', 'test/cart.test.js'),
  brokenTest('cart > adds: twice | or more', 'test/cart.test.js'),
  brokenTest('TestTax::test_rounds', 'tests/test_tax.py'),
  brokenTest('stays', 'test/stay.test.js', { stands: true }),
];
const claimsIn = (reply, work = {}) => outdatedIn(reply, BROKEN, Work.parse({ head: '', ...work }));

test.each([
  ['OUTDATED TEST: cart > adds | It is old.', ['cart > adds']],
  ['**OUTDATED TEST:** "cart > adds" - It is old.\r\n', ['cart > adds']],
  ['- OUTDATED TEST: `test_rounds`: It is old.', ['TestTax::test_rounds']],
  ['OUTDATED TEST: tests/test_tax.py\nReason: It is old.', ['TestTax::test_rounds']],
  ['OUTDATED TEST: cart > adds (in test/cart.test.js) | It is old.', ['cart > adds']],
  ['OUTDATED TEST: cart > adds: twice | or more | It is old.', ['cart > adds: twice | or more']],
  ['OUTDATED TEST: cart > adds', []],
  ['OUTDATED TEST: one that passes | It is old.', []],
  ['OUTDATED TEST: stays | It is old.', []],
  ['There is no OUTDATED TEST: cart > adds | It is old.', []],
])('the reply %j calls %j outdated', (reply, names) => {
  expect(claimsIn(reply)).toMatchObject(names.map((name) => ({ name, reason: 'It is old.' })));
});

test('a file that the user refused in person stays refused', () => {
  const blocked = ['test/cart.test.js'];
  const reply = 'OUTDATED TEST: cart > adds | It is old.';
  expect(claimsIn(reply, { blocked })[0].files).toEqual([]);
  expect(claimsIn(reply, { blocked, blockedUnasked: blocked })[0].files).toEqual(blocked);
});

test.each([
  ['at f (file:///data/job-1/src/tax.js:12:3)', [{ path: 'src/tax.js', line: 12 }]],
  ['File "C:\\job\\app\\models.py", line 7, in save', [{ path: 'app/models.py', line: 7 }]],
  ['src/tax.js(4,9): error TS2322', [{ path: 'src/tax.js', line: 4 }]],
  [
    'Do it as `models.py` and the Makefile do, in größe.js.',
    [{ path: 'app/models.py' }, { path: 'Makefile' }, { path: 'größe.js' }],
  ],
  ['index.js, assert.equal and /job/node_modules/x/src/tax.js:1', []],
])('%s names files', (text, mentions) => {
  const paths = new Set(['src/tax.js', 'app/models.py', 'Makefile', 'größe.js', 'a/index.js', 'b/index.js']);
  expect(mentionFinder({ paths } as never)(text)).toEqual(mentions);
});

test.each([
  ['src/cart.test.js', 'cart prints', 'src/__snapshots__/cart.test.js.snap'],
  ['render/page_test.go', 'TestPage/footer', 'render/testdata/footer.golden'],
  ['tests/view.rs', 'prints_menu', 'tests/snapshots/view__prints_menu.snap'],
])('the expected output of %s is found', (path, failure, expected) => {
  const candidates = [
    expected,
    'src/cart.js',
    'src/__snapshots__/tax.test.js.snap',
    'render/testdata/header.golden',
  ];
  const file = { path, lines: [], language: undefined, definitions: [] };
  expect(expectedOutputOf(candidates.filter(isExpectedOutput), file, failure)).toEqual([expected]);
});

test.each([
  ['src/report.approved.txt', true],
  ['src/page.golden.html', true],
  ['test/order.approved.js', true],
  ['src/order.approved.js', false],
  ['src/user.verified.ts', false],
])('%s belongs to the tests: %s', (path, belongs) => {
  expect([isTestFile(path), isTestFile(path) || isExpectedOutput(path)]).toEqual([belongs, belongs]);
});
