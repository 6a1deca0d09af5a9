import { expect, test } from 'vitest';
import { findChangeBases } from '../../src/app/prove/change-bases';
import { makeRepository } from '../support/repository';

function onBranch(base: string) {
  const repository = makeRepository({ 'a.txt': 'a\n' });
  repository.git('branch', '-M', base);
  repository.git('remote', 'add', 'origin', repository.root);
  repository.git('checkout', '-qb', 'topic');
  repository.commit();
  return { ...repository, bases: () => findChangeBases(repository.root) };
}

test('a new file is uncommitted work, and the default branch has no base but its remote', async () => {
  const { git, write, commit, bases } = onBranch('main');
  git('checkout', '-q', 'main');
  expect(await bases()).toEqual({ hasUncommitted: false });
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  commit();
  write({ 'new.txt': 'new\n' });
  expect(await bases()).toEqual({ hasUncommitted: true, branch: { name: 'origin/main', commits: 1 } });
});

test('a branch starts at the nearest copy of the remote’s default branch, also when detached', async () => {
  const { git, commit, bases } = onBranch('stable');
  expect((await bases()).branch).toBeUndefined();
  git('update-ref', 'refs/remotes/origin/stable', 'HEAD');
  git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/stable');
  commit();
  expect((await bases()).branch).toEqual({ name: 'origin/stable', commits: 1 });
  git('checkout', '-q', '--detach');
  expect((await bases()).branch).toEqual({ name: 'origin/stable', commits: 1 });
});

test.each([
  ['github-pr-base-branch', 'owner#shop#release/2', 'release/2'],
  ['gh-merge-base', 'release/2', 'release/2'],
  ['vscode-merge-base', 'origin/release/2', 'release/2'],
  ['vscode-merge-base', 'origin/topic', 'main'],
  ['gh-merge-base', 'deleted', 'main'],
])('with %s set to %s, the base is %s', async (key, value, name) => {
  const { git, commit, bases } = onBranch('main');
  git('branch', 'release/2');
  commit();
  git('config', `branch.topic.${key}`, value);
  expect((await bases()).branch.name).toBe(name);
});
