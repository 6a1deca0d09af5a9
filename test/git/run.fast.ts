import path from 'node:path';
import { expect, test, vi } from 'vitest';
import which from 'which';
import { mergeTrees } from '../../src/git/merge';
import { git } from '../../src/git/run';
import { listTree, readFiles } from '../../src/git/trees';
import { addScript } from '../delivery/support';
import { makeRepository } from '../support/repository';

test('a silent non-zero exit is a failure unless it is accepted', async () => {
  const { root } = makeRepository({ 'a.txt': 'a' });
  const args = ['rev-parse', '-q', '--verify', 'refs/heads/none'];
  await expect(git(root, args)).rejects.toThrow('exit code 1');
  expect(await git(root, args, { accept: [1] })).toBe('');
});

test('says so when git is not installed', async () => {
  const { root } = makeRepository({ 'a.txt': 'a' });
  vi.stubEnv('PATH', root);
  await expect(git(root, ['status'])).rejects.toThrow('git was not found');
  vi.unstubAllEnvs();
});

test('says so when git is too old to merge trees', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  const old = `case "$*" in *merge-tree*) exit 129;; esac\nexec "${which.sync('git')}" "$@"`;
  vi.stubEnv('PATH', path.dirname(addScript(repository, 'old/git', old)));
  await expect(mergeTrees(repository.root, 'HEAD', 'HEAD', 'HEAD')).rejects.toThrow('git 2.38 or later');
  vi.unstubAllEnvs();
});

test('reads exact bytes under any name, and leaves out what is no file', async () => {
  const bytes = Buffer.from([0xe9, 0, 10, 0xff]);
  const { root } = makeRepository({ 'src/größe 计算.py': bytes, "it's.ts": '' });
  const files = await readFiles(root, 'HEAD', ['none', 'src', 'src/größe 计算.py', '../x', "it's.ts"]);
  expect([...files]).toEqual([
    ['src/größe 计算.py', bytes],
    ["it's.ts", Buffer.alloc(0)],
  ]);
  expect([...(await listTree(root, 'HEAD')).keys()]).toEqual(["it's.ts", 'src/größe 计算.py']);
});
