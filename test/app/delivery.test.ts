import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { patchOf } from '../../src/app/jobs/changes';
import { deleteIssue, listIssues } from '../../src/app/tracker/issues';
import { openWorktree } from '../../src/app/jobs/open-worktree';
import { CART_FIX, checkoutState, openTestProject, SHOP } from '../support/project';
import { edit } from '../support/script';

const COUNT_FIX = edit('src/cart.js', '  return items.length;', '  return items.length + 0;');
const TWO_HUNKS = CART_FIX + COUNT_FIX;

function leaveWorkUncommitted(repository) {
  repository.write({ 'src/build.js': '// stashed\n' });
  repository.git('stash');
  repository.write({ 'src/link.js': '// staged\n' });
  repository.git('add', '-A');
  repository.write({ 'src/cart.js': `// unstaged\n${SHOP['src/cart.js']}`, 'notes.txt': 'untracked' });
}

test('uncommitted work is in the base, and stays as it is whether the job ends, is cancelled or has no worktree', async () => {
  const { repository, project, start, act, approved } = await openTestProject();
  leaveWorkUncommitted(repository);
  const before = checkoutState(repository);

  const { job, changes } = await approved();
  expect(job.base.uncommitted).toEqual(['notes.txt', 'src/cart.js', 'src/link.js']);
  expect(job.work.plan.risks.map(({ text }) => text)).toContain('You have uncommitted work in src/cart.js.');
  expect(changes).toMatchObject([{ path: 'src/cart.js', hunks: [{ offset: 3 }] }]);
  expect(repository.git('-C', await openWorktree(project, job.id), 'show', 'HEAD:notes.txt')).toBe(
    'untracked',
  );
  expect(checkoutState(repository)).toEqual(before);

  expect((await act(await start(), { type: 'cancel' })).job.status).toBe('cancelled');
  expect(checkoutState(repository)).toEqual(before);

  const planned = await start();
  const registry = path.join(repository.root, '.git', 'worktrees');
  rmSync(registry, { recursive: true });
  writeFileSync(registry, '');
  const failed = await act(planned, { type: 'approve' });
  expect(failed.job.problem.message).toMatch(/worktree could not be created[^]*Your files are untouched/);
  expect(checkoutState(repository)).toEqual(before);
  rmSync(registry);
  expect((await act(failed, { type: 'resume' })).job.status).toBe('ready');
});

test('HEAD can be chosen as the base', async () => {
  const { repository, approved } = await openTestProject({ settings: { base: 'head' } });
  leaveWorkUncommitted(repository);
  const { job, changes } = await approved();
  expect(job.base.commit).toBe(repository.git('rev-parse', 'HEAD'));
  expect(changes[0].before).toBe(SHOP['src/cart.js']);
});

test('deciding every hunk closes the issue, and undoing one reopens it', async () => {
  const { approved, act, project } = await openTestProject({ answers: { code: TWO_HUNKS } });
  const view = await approved();
  const [first, second] = view.changes[0].hunks;
  const { job } = await act(view, {
    type: 'decide',
    decisions: { [first.id]: 'accepted', [second.id]: 'rejected' },
  });
  expect(listIssues(project)).toMatchObject([{ issue: { status: 'closed' }, job: { status: 'done' } }]);
  expect((await patchOf(job)).match(/^\+ .*/gm)).toEqual([`+${first.added[0].trimEnd()}`]);
  await act(view, { type: 'decide', decisions: { [first.id]: null } });
  expect(listIssues(project)).toMatchObject([{ issue: { status: 'open' }, job: { status: 'ready' } }]);

  await act(view, { type: 'decide', decisions: { [first.id]: 'accepted' } });
  await act(view, { type: 'requestChanges', instruction: 'Round it.' });
  expect(listIssues(project)).toMatchObject([{ issue: { status: 'open' } }]);
});

test('changes requested on one hunk run one more round, and what was accepted is kept and not offered again', async () => {
  const again = edit(
    'src/cart.js',
    '  return items.length + 0;',
    '  return items.reduce((sum, item) => sum + item.quantity, 0);',
  );
  const { approved, act, prompts, repository } = await openTestProject({
    answers: { code: [TWO_HUNKS, again] },
  });
  const view = await approved();
  const [first, second] = view.changes[0].hunks;
  repository.write({ 'src/cart.js': SHOP['src/cart.js'].replace(first.removed[0], first.added[0]) });
  await act(view, { type: 'decide', decisions: { [first.id]: 'accepted' } });
  const { job, changes } = await act(view, {
    type: 'requestChanges',
    instruction: 'Sum the quantities.',
    hunkId: second.id,
  });
  expect(prompts('code')[1]).toContain('From the author, on src/cart.js:8: Sum the quantities.');
  expect(changes[0].before).toContain('item.price * item.quantity');
  expect(changes[0].hunks).toMatchObject([
    { removed: ['  return items.length;\n'], added: [expect.stringContaining('reduce')] },
  ]);
  expect((await patchOf(job)).match(/^\+ /gm)).toHaveLength(2);
});

test('a step is retried with another model from the commit that it started on', async () => {
  const { approved, act, requestsFor } = await openTestProject({
    models: { 'stand-in': {}, other: {} },
    answers: { code: [COUNT_FIX, CART_FIX] },
  });
  const view = await approved();
  const attemptId = view.attempts.find(({ cursor }) => cursor.stage === 'code').id;
  const { changes } = await act(view, { type: 'retry', attemptId, model: 'ollama:other' });
  expect(requestsFor('code').map(({ model }) => model)).toEqual(['stand-in', 'other']);
  expect(requestsFor('plan')).toHaveLength(1);
  expect(changes[0].hunks).toMatchObject([{ offset: 2 }]);
});

test('the same issue twice gets two branches; discarding and deleting leave nothing behind', async () => {
  const { approved, project, repository } = await openTestProject();
  const refs = repository.git('for-each-ref');
  const [one, two] = [await approved(), await approved()];
  expect(
    repository.git('branch', '--list', 'fixwright/the-total-ignores-quantities-*').split('\n'),
  ).toHaveLength(2);
  await actOnJob(project, one.job.id, { type: 'discard' });
  await deleteIssue(project, two.job.issueId);
  expect(listIssues(project)).toMatchObject([{ issue: { id: one.job.issueId }, job: undefined }]);
  expect(repository.git('for-each-ref')).toBe(refs);
});
