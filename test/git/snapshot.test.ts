import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scan } from '../../src/codebase/index/scan';
import { snapshotTree } from '../../src/git/commits';
import { snapshotCheckout, snapshotForCommit } from '../../src/git/snapshot';
import { classifyUntracked } from '../../src/git/untracked';
import { makeRepository } from '../support/repository';

const megabytes = (count: number) => Buffer.alloc(count * 2 ** 20, 'x\n');
const many = (count: number, name: (index: number) => string, content: string | Buffer = 'x') =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), content]));

test('a snapshot sees edits that flags hide from git, and leaves the flags', async () => {
  const { root, git, write } = makeRepository({ skip: 'a\n', assume: 'a\n', both: 'a\n', gone: 'a\n' });
  git('update-index', '--skip-worktree', 'skip', 'both');
  git('update-index', '--assume-unchanged', 'assume', 'both', 'gone');
  write({ skip: 'b\n', assume: 'b\n', both: 'b\n' });
  rmSync(path.join(root, 'gone'));
  const flags = git('ls-files', '-v');
  const { tree } = await snapshotCheckout(root);
  expect(git('diff', '--name-status', 'HEAD', tree)).toBe('M\tassume\nM\tboth\nD\tgone\nM\tskip');
  expect(await snapshotTree(root)).toBe(tree);
  expect(await snapshotForCommit(root)).toBe(git('rev-parse', 'HEAD^{tree}'));
  expect(git('ls-files', '-v')).toBe(flags);
});

test.each(['--sparse-index', '--no-sparse-index'])(
  'a checkout with %s keeps its absent files',
  async (kind) => {
    const { root, git, write } = makeRepository({ 'in/a': 'a\n', 'out/b': 'b\n', 'far/c': 'c\n' });
    git('sparse-checkout', 'set', '--cone', kind, 'in');
    write({ 'in/a': 'mine\n', 'out/b': 'mine\n', 'out/new': 'mine\n' });
    const { tree } = await snapshotCheckout(root);
    expect(git('diff', '--name-status', 'HEAD', tree)).toBe('M\tin/a\nM\tout/b\nA\tout/new');
  },
);

test('data and environments stay out of git and of the index, and the work beside them goes in', async () => {
  const { root, git, write } = makeRepository({ 'src/a.js': 'a\n', 'tool/main.py': 'a\n', 'big.txt': 'a\n' });
  write({
    'src/a.js': 'edited\n',
    'src/[new].js': 'new\n',
    'big.txt': megabytes(6),
    'dump.sql': megabytes(7),
    'py/pyvenv.cfg': '',
    'py/bin/activate': 'environment',
    'conda/conda-meta/history': '',
    'src/node_modules/a/index.js': '',
    'tool/pyvenv.cfg': '',
    'tool/lib/site-packages/a.py': '',
    'fresh/train.py': 'new\n',
    ...many(2001, (index) => `fresh/rows/${index % 10}/${index}.py`),
  });
  const { tree, leftOut } = await snapshotCheckout(root);
  const kept = ['big.txt', 'fresh/train.py', 'src/[new].js', 'src/a.js', 'tool/pyvenv.cfg'];
  expect(git('diff', '--name-only', 'HEAD', tree).split('\n')).toEqual(kept);
  const reasons = Object.fromEntries(leftOut.map(({ path: name, reason }) => [name, reason]));
  expect(reasons).toEqual({
    'dump.sql': 'untracked file over 5 MB',
    py: 'Python environment',
    conda: 'conda environment',
    'src/node_modules': 'installed packages',
    'tool/lib/site-packages': 'installed packages',
    'fresh/rows': 'untracked data over 20 MB or 2,000 files',
  });
  for (const name of ['dump.sql', 'py/bin/activate', 'fresh/rows/0/0.py'])
    expect(() => git('cat-file', '-e', git('hash-object', name))).toThrow();

  const seen = await scan(root, [''], () => false);
  expect([...seen.keys()].sort()).toEqual([...kept, 'tool/main.py', ...Object.keys(reasons)].sort());
  const watched = await scan(root, ['fresh/rows/0/0.py', 'fresh/train.py'], () => false);
  expect([...watched.keys()]).toEqual(['fresh/rows', 'fresh/train.py']);

  git('add', '--intent-to-add', 'dump.sql');
  expect(git('ls-tree', '--name-only', (await snapshotCheckout(root)).tree)).toContain('dump.sql');
  expect(git('ls-tree', '--name-only', await snapshotTree(root))).toContain('conda');
});

test('data among tracked files goes by its kind', async () => {
  const { root, write } = makeRepository({ 'a.js': 'a\n' });
  write({ 'b.js': 'b\n', ...many(6, (index) => `part${index}.csv`, megabytes(4)) });
  expect(await classifyUntracked(root)).toMatchObject({ kept: ['b.js'], leftOut: [{ path: '*.csv' }] });
});
