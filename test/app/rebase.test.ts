import { expect, test } from 'vitest';
import { patchOf } from '../../src/app/jobs/changes';
import { viewJob } from '../../src/app/jobs/view';
import { CART_FIX, openTestProject, SHOP } from '../support/project';
import { edit } from '../support/script';

const FIXED = SHOP['src/cart.js'].replace('item.price', 'item.price * item.quantity');

test.each([
  ['stays in the change while it is uncommitted', 'README.md', true],
  ['leaves the change once it is committed', 'src/cart.js', false],
])('at a rebase, an accepted hunk %s', async (_, committed, stays) => {
  const { approved, act, repository } = await openTestProject({
    answers: { code: CART_FIX + edit('src/cart.js', '  return items.length;', '  return items.size;') },
  });
  const view = await approved();
  await act(view, { type: 'decide', decisions: { [view.changes[0].hunks[0].id]: 'accepted' } });
  repository.write({ 'src/cart.js': FIXED, 'README.md': 'Shop\n', 'notes.txt': 'Mine\n' });
  repository.git('add', committed);
  repository.git('commit', '-m', 'Move on');

  const { job, changes } = await act(view, { type: 'rebase' });
  expect(job.base.uncommitted).toEqual(stays ? ['notes.txt'] : ['README.md', 'notes.txt']);
  expect(changes.flatMap(({ hunks }) => hunks).map(({ offset }) => offset)).toEqual([7]);
  expect(/^\+.*item\.quantity/m.test(await patchOf(job))).toBe(stays);
  expect(repository.read('src/cart.js')).toBe(FIXED);
});

test('a job whose every hunk is accepted can be rebased until the user commits them', async () => {
  const { approved, act, repository, project } = await openTestProject();
  const view = await approved();
  await act(view, { type: 'decide', decisions: { [view.changes[0].hunks[0].id]: 'accepted' } });
  repository.write({ 'src/cart.js': FIXED, 'README.md': 'Shop\n' });
  const commit = (name) => (repository.git('add', name), repository.git('commit', '-m', name));
  commit('README.md');
  expect(await viewJob(project, view.job.id)).toMatchObject({
    job: { status: 'done' },
    proofIsStale: true,
    actions: expect.arrayContaining(['rebase']),
  });

  await act(view, { type: 'rebase' });
  const rerun = await act(view, { type: 'reprove' });
  expect(rerun).toMatchObject({ job: { status: 'done' }, proofIsStale: false });
  expect(await patchOf(rerun.job)).toMatch(/^\+.*item\.quantity/m);
  commit('src/cart.js');
  expect((await viewJob(project, view.job.id)).actions).not.toContain('rebase');
});
