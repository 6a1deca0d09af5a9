import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { exampleTest } from '../../src/stages/small/example';
import { findExamples } from '../../src/stages/small/example/find';
import { Sources } from '../../src/stages/prompts/sources';
import { outline } from '../../src/codebase/parse/outline';
import { makeRepository, scratchFolder } from '../support/repository';

const found = (issue, dialect = 'python' as const) =>
  findExamples(issue, 'f', dialect).map(({ call, expected }) => `${call} is ${expected}`);

describe('finding the example', () => {
  test.each([
    '`f(1, 2)` returns `4`. It should return `3`.',
    'f(1,2) should be 3',
    'f(1, 2) gives 4 instead of 3.',
    'f(1, 2) should give 3 instead of 4',
    'maths.f(1, 2) is 4, but I expected 3!',
    'I expected `f(1, 2)` to return `3`, but got 4.',
    "f(1, 2) is 4. I didn't expect 4. The correct answer is 3.",
    '```python\nprint(f(1, 2))\n```\n\n**Actual:** 4\n**Expected:** 3',
    '```\nf(1, 2)\n```\n### Expected output\n\n```text\n3\n```\n### Actual output\n4',
    '>>> f(1, 2)\n3',
    '>>> f(1, 2)\n4\n\nwhere I want\n\n>>> f(1, 2)\n3',
    '>>> f(1, 2)  # should be 3\n4',
    'This fails: assert f(1, 2) == 3',
    'self.assertEqual(f(1, 2), 3)',
    'expect(f(1, 2)).toBe(3);',
    'f(1, 2) // => 3',
  ])('%j', (issue) => expect(found(issue)).toEqual(['f(1, 2) is 3']));

  test.each([
    'f(1, 2) returns 4.',
    'f(1, 2) should not return 4.',
    'f(1, 2) should be 3 times as large.',
    'f(1, 2) should be 1,000.',
    'f(x) should be 3.',
    'g(f(1)) should be 3.',
    'f(1).size should be 3.',
    'self_f(1) should be 3.',
    'f(open("x")) should be 3.',
    'f(f"{exit()}") should be 3.',
    'f(1) should be `[1] + exit()`.',
    'f("a\nexit()") should be 3.',
    `f(${'['.repeat(100_000)}) should be 3.`,
  ])('nothing in %#', (issue) => expect(found(issue)).toEqual([]));

  test('values are rebuilt in the language of the function', () => {
    expect(found(`list(f({'a':(1,)},\n  deep = true,)) should be [null, -1.5e3, "x'y"]`)).toEqual([
      `list(f({'a': (1,)}, deep=True)) is [None, -1.5e3, "x'y"]`,
    ]);
    expect(found('[...f({a:1})] should be [True]', 'javascript')).toEqual(['[...f({ a: 1 })] is [true]']);
    expect(found('f(`${exit()}`) should be 1', 'javascript')).toEqual([]);
  });

  test('each call gets its own value, and "about" its precision', () => {
    expect(
      findExamples('f(1) is fine. f(2) should be about 1.41, and f(4) should be 2.', 'f', 'python'),
    ).toEqual([
      { call: 'f(2)', expected: '1.41', decimals: 2 },
      { call: 'f(4)', expected: '2' },
    ]);
  });
});

async function written(repository, path, runner, more = {}) {
  const sources = await Sources.at({ root: repository.root, codebase: { outline } }, 'HEAD');
  const targets = [{ path, name: 'half' }];
  const issue = 'half(4) should be 2';
  return exampleTest({ issue, sources, targets, runner, suiteFolder: '', relatedTests: [], ...more });
}

describe('writing the test', () => {
  test('the sample’s test fails before the fix and passes after it', async () => {
    const root = scratchFolder();
    cpSync('media/sample', root, { recursive: true });
    const repository = makeRepository({}, { root });
    const file = await written(repository, '', 'node:test', {
      issue: readFileSync('media/sample/ISSUE.md', 'utf8'),
      targets: [{ path: 'src/cart.js', name: 'cartTotal' }],
      relatedTests: ['test/cart.test.js'],
    });
    expect(file.text.startsWith(repository.read('test/cart.test.js'))).toBe(true);
    repository.write({ [file.path]: file.text });
    const run = () => spawnSync(process.execPath, [file.path], { cwd: root, encoding: 'utf8' });
    expect(run().stdout).toContain('200 !== 600');
    repository.write({
      'src/cart.js': repository.read('src/cart.js').replace('.price', '.price * item.quantity'),
    });
    expect(run().status).toBe(0);
  });

  const python = { 'api/src/calc/__init__.py': '', 'api/src/calc/ops.py': 'def half(n):\n    return n\n' };

  test('a new Python file goes where the suite’s tests are', async () => {
    const repository = makeRepository({ ...python, 'api/checks/test_other.py': '', 'test_top.py': '' });
    expect(await written(repository, 'api/src/calc/ops.py', 'pytest', { suiteFolder: 'api' })).toEqual({
      path: 'api/checks/test_ops.py',
      text: 'from calc.ops import half\n\n\ndef test_half_reported_case():\n    assert half(4) == 2\n',
    });
  });

  test('an existing file keeps its line endings, its secrets and its style', async () => {
    const head = 'import unittest\r\nfrom calc.ops import (\r\n    double,\r\n)';
    const rest = `\r\nKEY = "ghp_${'a1B2'.repeat(9)}"\r\nclass Ops(unittest.TestCase):\r\n  def test_a(self): pass\r\n`;
    const repository = makeRepository({ ...python, 'test_ops.py': head + rest });
    const { text } = await written(repository, 'api/src/calc/ops.py', 'pytest', {
      relatedTests: ['test_ops.py'],
    });
    expect(text).toBe(
      `${head}\r\nfrom calc.ops import half${rest}\r\n\r\nclass TestHalfReportedCase(unittest.TestCase):\r\n` +
        '  def test_half_reported_case(self):\r\n    self.assertEqual(half(4), 2)\r\n',
    );
  });

  test('TypeScript tests that stand beside their sources get a neighbour', async () => {
    const repository = makeRepository({
      'src/a.ts': '',
      'src/a.spec.ts': '',
      'src/calc/ops.ts': 'export default function half(n: number) {\n\treturn n\n}\n',
    });
    expect(await written(repository, 'src/calc/ops.ts', 'vitest')).toEqual({
      path: 'src/calc/ops.spec.ts',
      text: "import { expect, test } from 'vitest'\nimport half from './ops'\n\ntest('half handles the reported case', () => {\n\texpect(half(4)).toEqual(2)\n})\n",
    });
  });

  test('a CommonJS file with chai is continued as such; a private function gets no test', async () => {
    const head = 'const { expect } = require("chai");\nconst a = require("../lib/a");';
    const rest = '\n\nit("a", () => {\n  expect(a).to.equal(1);\n});\n';
    const source = 'function half(n) {}\n';
    const repository = makeRepository({
      'lib/ops.js': `${source}module.exports = { half };\n`,
      'lib/private.js': source,
      'test/ops.js': head + rest,
    });
    expect((await written(repository, 'lib/ops.js', 'mocha', { relatedTests: ['test/ops.js'] })).text).toBe(
      `${head}\nconst { half } = require("../lib/ops");${rest}\nit("half handles the reported case", () => {\n  expect(half(4)).to.deep.equal(2);\n});\n`,
    );
    expect(await written(repository, 'lib/private.js', 'mocha')).toBeUndefined();
  });
});
