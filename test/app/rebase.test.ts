import { expect, test } from 'vitest';
import { patchOf } from '../../src/app/changes';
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
