import { expect, test } from 'vitest';
import { makeRepository } from '../support/repository';
import { openCodebase } from './support';

const SHOP = {
  'src/cart.py': 'from src.tax import levy\n\ndef checkout(items):\n    return levy(sum(items))\n',
  'src/tax.py': 'def levy(amount):\n    """Adds the surcharge."""\n    return amount * 1.2\n',
  'README.md': '# Shop\nSells things.\n',
};

test('indexes, searches, outlines and names dependents', async () => {
  const repository = makeRepository(SHOP);
  repository.write({ 'src/untracked.ts': 'export function refund() {}\n' });
  const { codebase, statuses, find } = openCodebase(repository.root);

  expect((await codebase.outline('a.go', 'package a\nfunc F() {}\n')).definitions).toMatchObject([
    { name: 'F' },
  ]);
  expect(await codebase.update()).toEqual({ files: 4, chunks: 5, skipped: [] });
  await codebase.vectorsReady();

  expect(statuses[0].phase).toBe('words');
  expect(statuses.at(-1)).toEqual({ phase: 'ready', done: 4, total: 4 });
  expect(statuses.map(({ phase }) => phase)).not.toContain('vectors');
  expect((await find('The surcharge is wrong'))[0]).toBe('src/tax.py');
  expect((await find('refund fails'))[0]).toBe('src/untracked.ts');
  expect(await codebase.dependents('src/tax.py', 'levy')).toEqual({
    callers: [{ path: 'src/cart.py', start: 3, end: 4, name: 'checkout' }],
    importers: ['src/cart.py'],
  });
});
