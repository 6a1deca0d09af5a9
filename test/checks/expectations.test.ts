import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { losesAnExample } from '../../src/checks/proof/expectations';
import { scratchFolder } from '../support/repository';
import { nodeProject, nodeTest, project, useTool } from './support';

const code = (add, twice) => `export const add = (a, b) => ${add};\nexport const twice = (a) => ${twice};\n`;
const SHOP = { ...nodeProject(), 'src/add.js': code('a - b', '2 * a') };
const SHOWS = { 'test/sum.test.js': nodeTest("test('sums', () => assert.equal(add(1, 2), 3));") };
const IMPORTS = "import fs from 'node:fs';\nimport { twice } from '../src/add.js';";
const OWN = { ownTests: true };

test.for([
  ['a.py', '"""\n>>> f(3)\n9\n"""', '"""\n>>> f(3)\n6\n"""', true],
  ['a.py', '"""\n>>> f(3)\n9\n"""', '"""New.\n  >>> f(3)\n  9\n  >>> f(0)\n  0\n"""', false],
  ['a_test.go', '// Output:\n// 9\n}', '// Output:\n// 6\n}', true],
  ['a.rs', '/// assert_eq!(f(3), 9);', '/// assert_eq!(f(3), 6);', true],
  ['a.rs', '/// Squares.\n/// assert!(f());', '/// Gives the square.\n/// assert!(f());', false],
])('in %s, editing %j to %j loses an example: %s', ([file, before, after, loses]) => {
  expect(losesAnExample(file, before, after)).toBe(loses);
});

describe.concurrent('a proof', { timeout: 240_000 }, () => {
  test.for(['data/six.json', 'src/twice.golden'])(
    'asks about an expected value edited in %s',
    async (file) => {
      const reads = `test('doubles', () => assert.equal(twice(3), Number(fs.readFileSync('${file}'))));`;
      const { commit, prove } = await project({
        ...SHOP,
        [file]: '6',
        'test/twice.test.js': nodeTest(reads, IMPORTS),
      });
      expect(
        await prove(commit({ ...SHOWS, 'src/add.js': code('a + b', 'a * a'), [file]: '9' }), OWN),
      ).toMatchObject({
        result: 'unverified',
        ledger: { testChanges: [{ kind: 'rewritten', paths: [file], tests: ['doubles'] }] },
      });
    },
  );

  test.skipIf(!useTool('python'))('asks about an edited doctest', async () => {
    const square = (body, value) =>
      `def f(a):\n    """\n    >>> f(3)\n    ${value}\n    """\n    return ${body}\n`;
    const { commit, prove } = await project({
      'pytest.ini': '[pytest]\naddopts = --doctest-modules\n',
      'square.py': square('a * a', 9),
      'test_one.py': 'def test_one():\n    assert True\n',
    });
    expect(await prove(commit({ 'square.py': square('a + a', 6) }), OWN)).toMatchObject({
      result: 'unverified',
      ledger: { testChanges: [{ paths: ['square.py'] }] },
    });
  });

  test.skipIf(!useTool('python'))(
    'does not take a new case for an old failure because the base selects no test',
    async () => {
      const reads = `import pathlib, pytest
@pytest.mark.parametrize("case", pathlib.Path("tests/cases").iterdir(), ids=lambda case: case.stem)
def test_case(case):
    assert case.read_text() == "right"
`;
      const { commit, prove } = await project({
        'pytest.ini': '[pytest]\n',
        'tests/cases/first.txt': 'right',
        'tests/test_cases.py': reads,
      });
      expect(await prove(commit({ 'tests/cases/second.txt': 'wrong' }), OWN)).toMatchObject({
        result: 'failed',
        parts: { 'test_case[second]': 'broken' },
      });
    },
  );

  test('does not blame a rename for a failure or a complaint that moves with its file', async () => {
    const known = nodeTest("test('known', () => assert.fail());", '');
    const lint = "for (const name of require('fs').readdirSync('old')) console.log(`old/${name}:1: bad`);";
    const { commit, prove } = await project({
      ...SHOP,
      '.fixwright.json': '{ "lint": "node lint.cjs" }',
      'lint.cjs': `${lint} process.exitCode = 1;`,
      'old/a.js': 'var a;\n',
      'test/known.test.js': known,
    });
    const moves = {
      'old/a.js': null,
      'old/b.js': 'var a;\n',
      'test/known.test.js': null,
      'test/old.test.js': known,
    };
    expect(
      await prove(commit({ ...SHOWS, ...moves, 'src/add.js': code('a + b', '2 * a') }), OWN),
    ).toMatchObject({
      result: 'proven',
      parts: { known: 'already-failing' },
    });
  });

  test('stands on a steady new test when an old one beside it fails once on the base', async () => {
    const seen = JSON.stringify(path.join(scratchFolder(), 'seen'));
    const moody = `test('moody', () => { if (add(1, 2) !== 3 && !fs.existsSync(${seen})) assert.fail(fs.writeFileSync(${seen}, '')); });`;
    const file = (more) => nodeTest(`${moody}\n${more}`, IMPORTS.replace('twice', 'add'));
    const { commit, prove } = await project({ ...SHOP, 'test/add.test.js': file('') });
    const change = {
      'src/add.js': code('a + b', '2 * a'),
      'test/add.test.js': file("test('sums', () => assert.equal(add(1, 2), 3));"),
    };
    expect(await prove(commit(change), OWN)).toMatchObject({
      result: 'proven',
      reason: expect.stringMatching(/^1 test fails on the base/),
      parts: { sums: 'reproduction', moody: 'flaky' },
    });
  });

  test('does not excuse a test that the change makes fail every other time', async () => {
    const count = JSON.stringify(path.join(scratchFolder(), 'count'));
    const moody = `(fs.appendFileSync(${count}, 'x'), fs.statSync(${count}).size % 2 ? 0 : 2 * a)`;
    const { commit, prove } = await project({
      ...SHOP,
      'test/twice.test.js': nodeTest("test('doubles', () => assert.equal(twice(3), 6));", IMPORTS),
    });
    const change = { ...SHOWS, 'src/add.js': `import fs from 'node:fs';\n${code('a + b', moody)}` };
    expect(await prove(commit(change), OWN)).toMatchObject({
      result: 'unverified',
      reason: expect.stringContaining('"doubles" fails some of the time with the change'),
    });
  });
});
