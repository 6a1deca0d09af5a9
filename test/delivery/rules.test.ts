import { expect, test } from 'vitest';
import { followPullRequest } from '../../src/app/delivery/follow';
import { resultNow } from '../../src/app/jobs/freshness';
import { hookInstruction } from '../../src/domain/delivery';
import { servePulls } from '../support/github/pulls';
import { useGitHub } from '../support/github/server';
import { writeFiles } from '../support/repository';
import { addScript, openShop } from './support';

test('a branch that the remote refuses can be renamed, but not to somebody else’s', async () => {
  const { project, repository, offered, deliver } = await openShop();
  const { remote, pulls } = servePulls(await useGitHub(), repository);
  const rule = 'case "$1" in refs/heads/feature/*) ;; *) echo "Use feature/"; exit 1;; esac';
  addScript(
    { root: remote.bare(), write: (files) => writeFiles(remote.bare(), files) },
    'hooks/update',
    rule,
  );
  const view = await offered();
  const send = (branch = undefined) => deliver(view, 'pull-request', { branch, title: 'Typed' });
  await expect(send()).rejects.toThrow(/rule for branch names[^]*Use feature\//);
  expect(project.store.jobs.get(view.job.id).delivery).toMatchObject({
    refusedBy: 'remote',
    intent: { title: 'Typed' },
  });
  await expect(send('feature/a b')).rejects.toThrow('is not a valid branch name');
  await expect(send('main')).rejects.toThrow('branch main already exists');
  await send('feature/total');
  expect(pulls).toMatchObject([{ head: 'acme:feature/total' }]);
  await expect(send('feature/other')).rejects.toThrow('already pushed to feature/total');
  await send();
  expect(remote.git('branch', '--format=%(refname:short)')).toBe('feature/total\nmain');
});

test.for([
  [undefined, 'SHOP-1 Count quantities'],
  ['SHOP-1 Merge it', 'SHOP-1 Merge it'],
])('a merge commit worded %s passes a hook that wants a key first', async ([mergeTitle, subject]) => {
  const { repository, offered, deliver } = await openShop();
  addScript(repository, '.git/hooks/commit-msg', 'head -1 "$1" | grep -q "^SHOP-"');
  await deliver(await offered(), 'merge', { title: 'SHOP-1 Count quantities', mergeTitle });
  expect(repository.git('log', '-1', '--format=%s')).toBe(subject);
  expect(repository.git('log', '-1', '--format=%p').split(' ')).toHaveLength(2);
});

test('what a hook says of the code can go to the coder', async () => {
  const { project, repository, offered, deliver } = await openShop();
  addScript(repository, '.git/hooks/pre-commit', 'echo "cart.js:3 is too long"; exit 1');
  const view = await offered();
  await expect(deliver(view, 'squash')).rejects.toThrow(/untouched\. If the message was refused, reword it/);
  expect(hookInstruction(project.store.jobs.get(view.job.id).delivery)).toMatch(
    /reports:\ncart\.js:3 is too long$/,
  );
});

test('nothing is committed to another branch than the preview named', async () => {
  const { repository, offered, preview, deliver } = await openShop();
  const view = await offered();
  const { target } = await preview(view, 'squash');
  repository.git('checkout', '-q', '-b', 'other');
  await expect(deliver(view, 'squash', { target })).rejects.toThrow('target is now other, not main');
  expect(repository.git('rev-list', '--count', 'main..other')).toBe('0');
});

test('a pull request is judged against the base that the forge names, and once closed can be opened anew', async () => {
  const { project, repository, offered, preview, deliver } = await openShop();
  const { remote, pulls } = servePulls(await useGitHub(), repository);
  const view = await deliver(await offered(), 'pull-request');
  repository.git('checkout', '-q', '-b', 'next');
  repository.write({ 'more.js': '' });
  repository.commit();
  repository.git('push', '-q', 'origin', 'next');
  repository.git('checkout', '-q', 'main');
  pulls[0].base = 'next';
  await followPullRequest(project, view.job.id, { signIn: 'silent' });
  const merged = await resultNow(project, project.store.jobs.get(view.job.id));
  expect(repository.git('ls-tree', '--name-only', merged.tree)).toContain('more.js');
  expect((await preview(view, 'pull-request')).target).toBe('acme/shop:next');
  await expect(deliver(view, 'pull-request', { base: 'main' })).rejects.toThrow('targets next');

  pulls[0].state = 'closed';
  await expect(deliver(view, 'pull-request')).rejects.toThrow('name a new branch');
  const { job } = await deliver(view, 'pull-request', { branch: 'again' });
  expect([job.delivery.pullRequest.number, pulls[1].head, pulls[1].base]).toEqual([
    102,
    'acme:again',
    'next',
  ]);
  expect(remote.git('show', 'again:src/cart.js')).toContain('item.quantity');
});

test('a push that is refused for a workflow says which token it needs', async () => {
  const { repository, offered, deliver } = await openShop();
  const { remote } = servePulls(await useGitHub(), repository);
  const refusal =
    "echo 'refusing to allow a GitHub App to update a workflow without `workflows` permission'; exit 1";
  addScript(
    { root: remote.bare(), write: (files) => writeFiles(remote.bare(), files) },
    'hooks/update',
    refusal,
  );
  await expect(deliver(await offered(), 'pull-request')).rejects.toThrow('one that may write workflows');
});
