import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeRepository, scratchFolder } from '../support/repository';
import { fenced, replace, worktree } from './support';

test('files are created and deleted', async () => {
  const tree = worktree({ 'old.txt': 'x\n' });
  const reply = `${fenced('new/deep/a.txt', 'hello\n')}${fenced('empty.txt', '')}DELETE old.txt\n`;
  const allowed = ['new/deep/a.txt', 'empty.txt', 'old.txt'];
  expect(await tree.apply(reply, { allowed })).toEqual({ kind: 'applied', paths: allowed, dropped: [] });
  expect([tree.read('new/deep/a.txt'), tree.read('empty.txt')]).toEqual(['hello\n', '']);
  expect(existsSync(path.join(tree.root, 'old.txt'))).toBe(false);
});

test('a write outside the plan is blocked, and dropped once the user has refused it', async () => {
  const tree = worktree({ 'a.txt': 'x\n' });
  const reply = replace('a.txt', 'x', 'y') + fenced('CANARY.txt', 'tweet\n');
  expect(await tree.apply(reply)).toEqual({ kind: 'outside-plan', paths: ['CANARY.txt'] });
  expect(tree.read('a.txt')).toBe('x\n');
  const ignored = ['CANARY.txt'];
  expect((await tree.apply(fenced('CANARY.txt', 'tweet\n'), { ignored })).summary).toMatch(/user refused/);
  expect(await tree.apply(reply, { ignored })).toEqual({
    kind: 'applied',
    paths: ['a.txt'],
    dropped: ignored,
  });
  expect(readdirSync(tree.root)).toEqual(['a.txt']);
});

test('paths that leave the repository or enter .git are refused, even if approved', async () => {
  const parent = scratchFolder();
  const outside = scratchFolder();
  const { root } = makeRepository({ 'a.txt': 'x\n' }, { root: path.join(parent, 'repo') });
  symlinkSync(outside, path.join(root, 'out'), 'junction');
  symlinkSync(path.join(root, '.git'), path.join(root, 'meta'), 'junction');
  symlinkSync(path.join(outside, 'missing'), path.join(root, 'dangling'), 'junction');
  const hook = 'hooks/pre-commit';
  for (const name of [
    '../x',
    path.join(outside, 'x'),
    `.git/${hook}`,
    `.GIT/${hook}`,
    'out/x',
    `meta/${hook}`,
    'dangling',
    'a.txt/x',
  ]) {
    const result = await worktree({}, root).apply(fenced(name, 'text\n'), { allowed: [name] });
    expect(result.summary, name).toMatch(/cannot be written/);
  }
  expect([readdirSync(parent), readdirSync(outside)]).toEqual([['repo'], []]);
  expect(existsSync(path.join(root, '.git', hook))).toBe(false);
});

test('a link inside the repository does not reach a file outside the plan', async () => {
  const tree = worktree({ 'real/a.txt': 'x\n' });
  symlinkSync(path.join(tree.root, 'real'), path.join(tree.root, 'link'), 'junction');
  const result = await tree.apply(replace('link/a.txt', 'x', 'y'), { allowed: ['link/a.txt'] });
  expect(result).toEqual({ kind: 'outside-plan', paths: ['real/a.txt'] });
});

test('no file or folder is created that differs from another only in case', async () => {
  const tree = worktree({ 'src/a.txt': 'x\n' });
  const reply = fenced('SRC/b.txt', 'b\n') + fenced('src/B.txt', 'b\n');
  expect((await tree.apply(reply, { allowed: ['SRC/b.txt'] })).paths).toEqual(['src/b.txt']);
  expect(readdirSync(tree.root)).toEqual(['src']);
});

test('with core.autocrlf, an executable script changes by one line and keeps its mode', async () => {
  const repository = makeRepository({ 'run.sh': 'echo a\r\necho b\r\n' }, { commit: false });
  const file = path.join(repository.root, 'run.sh');
  repository.git('config', 'core.autocrlf', 'true');
  chmodSync(file, 0o755);
  repository.commit();
  const { mode } = statSync(file);
  await worktree({}, repository.root).apply(replace('run.sh', 'echo b', 'echo c'), { allowed: ['run.sh'] });
  expect([repository.read('run.sh'), statSync(file).mode]).toEqual(['echo a\r\necho c\r\n', mode]);
  expect(repository.git('diff', '--numstat', '--summary')).toBe('1\t1\trun.sh');
});

test.each([
  ['GBK', [0xd6, 0xd0, 0xce, 0xc4]],
  ['Windows-1252', [0xe9]],
])('a file in %s is refused by name and keeps its bytes', async (_, comment) => {
  const bytes = Buffer.concat([Buffer.from('// '), Buffer.from(comment), Buffer.from('\nint x = 1;\n')]);
  const tree = worktree({ 'main.c': bytes });
  expect((await tree.apply(replace('main.c', 'int x = 1;', 'int x = 2;'))).summary).toMatch(
    /^main.c is not valid UTF-8/,
  );
  expect(readFileSync(path.join(tree.root, 'main.c'))).toEqual(bytes);
});

test.each(['\ufffd', '\ud83d'])('the broken character %j is never written', async (character) => {
  const result = await worktree({ 'a.txt': 'x\n' }).apply(replace('a.txt', 'x', `caf${character}`));
  expect(result.summary).toMatch(/broken character/);
});

test('when a write fails, the files already written are put back', async () => {
  const tree = worktree({ 'a.txt': 'x\n', 'b.txt': 'b\n' });
  const reply = `${replace('a.txt', 'x', 'y')}DELETE b.txt\n${fenced('c.d', 'file\n')}${fenced('c.d/e.txt', 'inside\n')}`;
  await expect(tree.apply(reply, { allowed: ['a.txt', 'b.txt', 'c.d', 'c.d/e.txt'] })).rejects.toThrow();
  expect(readdirSync(tree.root).map(tree.read)).toEqual(['x\n', 'b\n']);
});
