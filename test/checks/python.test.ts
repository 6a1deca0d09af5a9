import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, useTool } from './support';

const hasPytest = useTool('pytest');

const BITS = {
  'pytest.ini': '[pytest]\npythonpath = .\ntestpaths = tests\n',
  'lib/bits.py':
    'def count(n):\n    while n:\n        n ^= n - 1\n    return 0\n\ndef half(n):\n    return 1 / n\n',
};
const testOf = (body: string) => ({
  'tests/test_bits.py': `from lib.bits import count, half\n\nclass TestBits:\n    def test_it(self):\n        ${body}\n`,
});

/** A virtual environment that has pytest, and the checkout's src as an editable install. */
function makeVenv(root: string) {
  const python = (program: string, ...words: string[]) =>
    execFileSync(program, words, { cwd: root, encoding: 'utf8' }).trim();
  const system = useTool('python');
  python(system, '-m', 'venv', '--without-pip', '.venv');
  const own = path.join(root, '.venv', process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
  const packages = python(own, '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))');
  const pytest = python(system, '-c', 'import pytest, os; print(os.path.dirname(pytest.__path__[0]))');
  writeFileSync(path.join(packages, 'shop.pth'), `${path.join(root, 'src')}\n${pytest}\n`);
}

describe.skipIf(!hasPytest).concurrent('pytest', { timeout: 240_000 }, () => {
  test.for([
    ['only imports', 'assert double', 'unverified'],
    ['calls', 'assert double(2) == 4', 'proven'],
  ])('a test that %s a new function', async ([, body, result]) => {
    const { commit, prove } = await project(BITS);
    const head = commit({
      'lib/bits.py': `${BITS['lib/bits.py']}\ndef double(n): return 2 * n\n`,
      'tests/test_new.py': `from lib.bits import double\n\ndef test_it():\n    ${body}\n`,
    });
    expect((await prove(head, { ownTests: true })).result).toBe(result);
  });

  test('a test that asserts that a function’s old text is gone proves nothing', async () => {
    const { commit, prove } = await project(BITS);
    const head = commit({
      'lib/bits.py': BITS['lib/bits.py'].replace('1 / n', '3 * n'),
      ...testOf('import inspect; half(2); assert "1 / n" not in inspect.getsource(half)'),
    });
    expect((await prove(head, { ownTests: true })).reason).toContain('checks their text');
  });

  test(
    'an endless loop reproduces an issue that speaks of one, and its fix is proven',
    { tags: 'slow' },
    async () => {
      const { commit, reproduce, prove } = await project(BITS);
      const { kind, reproduction } = await reproduce(
        testOf('assert count(13) == 3'),
        '`count(13)` never returns.',
      );
      expect(kind).toBe('reproduced');
      const fixed = BITS['lib/bits.py'].replace(/ {4}while[^]*return 0/, '    return bin(n).count("1")');
      const proof = await prove(commit({ 'lib/bits.py': fixed }, reproduction.commit), { reproduction });
      expect(proof.result).toBe('proven');
      expect(proof.tests).toMatchObject([
        { name: 'TestBits::test_it', path: 'tests/test_bits.py', before: 'timed-out', after: 'passed' },
      ]);
    },
  );

  test.for([
    ['half(0)', 'reproduced'],
    ['half(1, 2)', 'broken'],
    ['assert whole(1) == 1', 'broken'],
    ['assert (', 'broken'],
  ])('a test of `%s` is %s', async ([body, kind]) => {
    expect((await (await project(BITS)).reproduce(testOf(body))).kind).toBe(kind);
  });

  test(
    "loads the worktree's code past an editable install, and installs nothing into the user's venv",
    { tags: 'slow' },
    async () => {
      const { repository, base, commit, reproduce, prove, prover, worktree } = await project(
        {
          '.gitignore': '.venv/\n',
          'pyproject.toml': '[project]\nname = "shop"\n',
          'src/shop/__init__.py': 'TOTAL = 1\n',
          ...Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`src/shop/part${at}.py`, ''])),
        },
        { prepare: makeVenv },
      );
      const listing = () => readdirSync(path.join(repository.root, '.venv'), { recursive: true });
      const before = listing();
      const { reproduction } = await reproduce({
        'tests/test_shop.py': 'import shop\n\ndef test_total():\n    assert shop.TOTAL == 2\n',
      });
      // The fix has the size of the bug, which bytecode of the same second would hide.
      const proof = await prove(commit({ 'src/shop/__init__.py': 'TOTAL = 2\n' }, reproduction.commit), {
        reproduction,
      });
      expect(proof.result).toBe('proven');

      const install = `python -c "import pytest, sysconfig; open(sysconfig.get_path('purelib') + '/added.py', 'w')"`;
      expect(await prover.runCommand(base, install)).toMatchObject({ ending: 'passed' });
      expect(await prover.runCommand(base, 'python -c "import added"')).toMatchObject({ ending: 'passed' });
      expect(repository.git('-C', worktree.folder, 'status', '--porcelain')).toBe('');
      await worktree.remove();
      expect(existsSync(worktree.folder)).toBe(false);
      expect(listing()).toEqual(before);
    },
  );
});
