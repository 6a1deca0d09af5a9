import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { startJob } from '../../src/app/jobs/start';
import { NodeModules } from '../../src/checks/worktree/node-modules';
import { takeBase } from '../../src/git/base';
import { branchFor } from '../../src/git/branch';
import { withTools } from '../../src/git/hook-tools';
import { findRepository } from '../../src/git/repository';
import { Worktree } from '../../src/git/worktree';
import { worktreeBytes } from '../../src/git/worktree-disk';
import { checkoutState, openTestProject } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';

async function openWorktree(repository) {
  const base = await takeBase(repository.root, 'job', 'working-tree');
  const worktree = new Worktree(repository.root, path.join(scratchFolder(), 'tree'), {
    id: 'job',
    branch: 'fixwright/x',
  });
  await worktree.moveTo(base.commit);
  return { base, worktree, file: (name) => path.join(worktree.folder, name) };
}

test('variables that point at another repository leave it untouched', async () => {
  const [ours, other] = [makeRepository({ 'a.txt': 'a' }), makeRepository({ 'b.txt': 'b' })];
  ours.write({ 'new.txt': 'new' });
  const before = [checkoutState(other), other.git('for-each-ref'), other.bytes('.git/index')];
  vi.stubEnv('GIT_DIR', path.join(other.root, '.git'));
  vi.stubEnv('GIT_INDEX_FILE', path.join(other.root, '.git', 'index'));
  const { file } = await openWorktree(ours).finally(() => vi.unstubAllEnvs());
  expect(readFileSync(file('new.txt'), 'utf8')).toBe('new');
  expect([checkoutState(other), other.git('for-each-ref'), other.bytes('.git/index')]).toEqual(before);
});

test('no commit, and no repository, each get a message that says what to do', async () => {
  const { root } = makeRepository({ 'a.txt': 'a' }, { commit: false });
  await expect(takeBase(root, 'job', 'working-tree')).rejects.toThrow('no commit yet. Commit your files');
  await expect(findRepository(scratchFolder())).rejects.toThrow('Run "git init"');
});

test('a subfolder and a linked worktree lead to the same store', async () => {
  const repository = makeRepository({ 'sub/a.txt': 'a' });
  const { worktree } = await openWorktree(repository);
  const [top, sub, linked] = await Promise.all(
    [repository.root, path.join(repository.root, 'sub'), worktree.folder].map(findRepository),
  );
  expect(sub).toEqual(top);
  expect(linked.sharedKey).toBe(top.sharedKey);
  expect(linked.key).not.toBe(top.key);
});

test.each([
  ['fix <T>: "a..b"?', 'fixwright/fix-t-a-b-1a2b'],
  ['修复登录', 'fixwright/issue-1a2b'],
  ['CON', 'fixwright/con-1a2b'],
  ['x'.repeat(300), `fixwright/${'x'.repeat(32)}-1a2b`],
  ['The cart total ignores quantities again', 'fixwright/the-cart-total-ignores-1a2b'],
])('the title %j gives a short branch name that git accepts', async (title, name) => {
  const { root, git } = makeRepository({ 'a.txt': 'a' });
  expect(await branchFor(root, title, '1a2b')).toBe(name);
  expect(git('check-ref-format', '--branch', name)).toBe(name);
});

test('two jobs on one issue get a branch each', async () => {
  const { project, queue } = await openTestProject();
  const first = await queue();
  project.store.jobs.update(first, { status: 'cancelled' });
  const second = await startJob(project, { issueId: first.issueId });
  expect(second.branch).not.toBe(first.branch);
  expect(second.branch.replace(second.id, first.id)).toBe(first.branch);
});

test('gigabytes of dependencies take no room in a worktree', async () => {
  const repository = makeRepository({ '.gitignore': 'node_modules/\n' });
  repository.write({ 'node_modules/large/data': '' });
  const { worktree, file } = await openWorktree(repository);
  truncateSync(path.join(repository.root, 'node_modules/large/data'), 2e9);
  await new NodeModules(repository.root, worktree.folder, scratchFolder()).provide([], 'link');
  expect(existsSync(file('node_modules/large/data'))).toBe(true);
  expect(await worktreeBytes(worktree.folder, '1')).toBeLessThan(10_000);
});

test('a branch named "fixwright" does not block a job', async () => {
  const { root, git } = makeRepository({ 'a.txt': 'a' });
  git('branch', 'fixwright');
  expect(await branchFor(root, 'Crash', '1a2b')).toBe('fixwright-crash-1a2b');
});

test('the user’s hooks and signing play no part in a worktree', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  repository.git('config', 'commit.gpgsign', 'true');
  repository.git('config', 'gpg.program', 'no-such-signer');
  for (const hook of ['post-checkout', 'reference-transaction']) {
    writeFileSync(path.join(repository.root, '.git', 'hooks', hook), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  }
  const { worktree, file } = await openWorktree(repository);
  writeFileSync(file('a.txt'), 'changed');
  writeFileSync(file('coverage.txt'), 'stray');
  await worktree.commit(['a.txt'], 'Change it');
  expect(repository.git('show', '--name-only', '--format=%an: %s', 'fixwright/x')).toBe(
    'Fixwright: Change it\n\na.txt',
  );
});

test('changes made by hand are saved before the worktree moves', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  const { worktree, file, base } = await openWorktree(repository);
  expect(await worktree.moveTo(base.commit)).toBeUndefined();
  writeFileSync(file('notes.txt'), 'mine');
  const saved = await worktree.moveTo(base.commit);
  expect(existsSync(file('notes.txt'))).toBe(false);
  expect(repository.git('show', `${saved}:notes.txt`)).toBe('mine');
});

test('a worktree deleted by hand is made again, and removal leaves nothing', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  const refs = repository.git('for-each-ref');
  const { worktree, file, base } = await openWorktree(repository);
  rmSync(worktree.folder, { recursive: true });
  await worktree.moveTo(base.commit);
  expect(readFileSync(file('a.txt'), 'utf8')).toBe('a');
  await worktree.remove();
  expect(repository.git('for-each-ref')).toBe(refs);
  expect(repository.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('the job’s branch is left alone once the user has checked it out', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  const { worktree, file, base } = await openWorktree(repository);
  repository.git('-C', worktree.folder, 'checkout', '--detach');
  repository.git('checkout', 'fixwright/x');
  const before = checkoutState(repository);
  await worktree.moveTo(base.commit);
  writeFileSync(file('a.txt'), 'changed');
  await worktree.commit(['a.txt'], 'Change it');
  expect(checkoutState(repository)).toEqual(before);
});

test('tools that a dead delivery lent are taken back before the worktree is used again', async () => {
  const repository = makeRepository({ '.gitignore': '.venv/\n' });
  repository.write({ '.venv/lib/mine.py': 'mine' });
  const { worktree, file, base } = await openWorktree(repository);
  await new Promise((died) => withTools(repository.root, worktree.folder, () => new Promise(died)));
  expect(readFileSync(file('.venv/lib/mine.py'), 'utf8')).toBe('mine');
  expect(await worktree.moveTo(base.commit)).toBeUndefined();
  expect([existsSync(file('.venv')), repository.read('.venv/lib/mine.py')]).toEqual([false, 'mine']);
});
