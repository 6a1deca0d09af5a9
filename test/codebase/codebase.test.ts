import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeRepository, scratchFolder } from '../support/repository';
import { manyFiles, openCodebase, watchChildren } from './support';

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

test('odd names are indexed as they are, and two repositories stay apart', async () => {
  const odd = makeRepository(
    {
      'src/größe 计算.py': 'def volume(): pass\n',
      "it's.ts": 'function quoted() {}\n',
      'src/util.ts': 'apple()\n',
    },
    { root: path.join(scratchFolder(), 'my project') },
  );
  const first = openCodebase(odd.root);
  const second = openCodebase(makeRepository({ 'src/util.ts': 'function pear() {}\n' }).root);
  await Promise.all([first.codebase.update(), second.codebase.update()]);
  expect((await first.find('volume'))[0]).toBe('src/größe 计算.py');
  expect((await first.find('quoted'))[0]).toBe("it's.ts");

  odd.write({ 'src/größe 计算.py': 'def surface(): pass\n', "it's.ts": `import './src/util';\n` });
  for (const { codebase } of [first, second]) {
    codebase.changed(['src/größe 计算.py', "it's.ts"].map((name) => path.join(odd.root, name)));
  }
  expect((await first.find('surface'))[0]).toBe('src/größe 计算.py');
  expect((await first.codebase.dependents('src/util.ts')).importers).toEqual(["it's.ts"]);
  expect((await second.codebase.dependents('src/util.ts')).importers).toEqual([]);
  expect((await second.codebase.report()).files).toBe(1);
});

test('the watcher agrees with git about ignored files, and follows folders', async () => {
  const page = `import '../../lib';\n`;
  const repository = makeRepository({ 'lib.ts': '', 'web/.gitignore': '.next/\n', 'web/app/page.ts': page });
  repository.write({ 'web/.next/before.ts': page });
  const { codebase, statuses } = openCodebase(repository.root);
  await codebase.update();
  const after = async (...events: string[]) => {
    codebase.changed(events);
    return (await codebase.dependents('lib.ts')).importers;
  };
  const inside = (name: string) => path.join(repository.root, name);
  statuses.length = 0;

  repository.write({ 'web/.next/during.ts': page });
  expect(await after('web/.next', 'web/.next/during.ts', '.git/HEAD')).toEqual(['web/app/page.ts']);

  renameSync(inside('web/app'), inside('web/pages'));
  expect(await after('web/app', 'web/pages')).toEqual(['web/pages/page.ts']);

  repository.write({ 'web/.gitignore': 'pages/\n' });
  expect(await after('web/.gitignore')).toEqual(['web/.next/before.ts', 'web/.next/during.ts']);

  repository.write({ '.git/info/exclude': 'before.ts\n' });
  expect(await after('.git/info/exclude')).toEqual(['web/.next/during.ts']);

  rmSync(inside('web/.next'), { recursive: true });
  expect(await after('web/.next')).toEqual([]);
  expect(new Set(statuses.map(({ phase }) => phase))).toEqual(new Set(['ready']));
});

test('changes reach the index with nobody searching, however many come at once', async () => {
  const repository = makeRepository(SHOP);
  const { codebase } = openCodebase(repository.root);
  await codebase.update();
  const files = manyFiles(200);
  repository.write(files);
  for (const name of Object.keys(files)) codebase.changed([name]);
  await expect
    .poll(() => codebase.status, { timeout: 30_000 })
    .toEqual({ phase: 'ready', done: 203, total: 203 });
});

test('outlines come while indexing runs; a cancel keeps what is done, and the next update does the rest', async () => {
  const repository = makeRepository(manyFiles(300, 60));
  const { codebase, statuses, find } = openCodebase(repository.root);
  const update = codebase.update();
  await expect.poll(() => codebase.status.done, { timeout: 30_000, interval: 5 }).toBeGreaterThan(0);
  expect((await codebase.outline('a.py', 'def f(): pass')).definitions).toHaveLength(1);
  expect(codebase.status.phase).toBe('words');

  codebase.cancel();
  await expect(update).rejects.toThrow('cancelled');
  codebase.changed(['src']);
  expect(await find('offset')).not.toEqual([]);
  const { files } = await codebase.report();
  expect(files).toBeLessThan(300);
  expect(codebase.status.phase).toBe('cancelled');

  statuses.length = 0;
  expect((await codebase.update()).files).toBe(300);
  expect(statuses).toContainEqual({ phase: 'words', done: 300 - files, total: 300 - files });
});

test("one caller's abort ends only its own update", async () => {
  const { codebase } = openCodebase(makeRepository(SHOP).root);
  const stop = new AbortController();
  const [aborted, other] = [codebase.update({ signal: stop.signal }), codebase.update()];
  stop.abort(new Error('Not needed.'));
  await expect(aborted).rejects.toThrow('Not needed.');
  expect((await other).files).toBe(3);
  expect(codebase.status.phase).toBe('ready');
});

test('the index process is started again when it dies, at work or at rest', async () => {
  const children = watchChildren();
  const { codebase, find } = openCodebase(makeRepository({ ...SHOP, ...manyFiles(100, 60) }).root);
  const update = codebase.update();
  await expect.poll(() => codebase.status.total, { timeout: 30_000, interval: 5 }).toBeGreaterThan(0);
  children.kill('index-process');
  expect((await update).files).toBe(103);
  children.kill('index-process');
  expect((await find('surcharge'))[0]).toBe('src/tax.py');

  await codebase.close();
  expect(() => process.kill(children.pidOf('index-process'), 0)).toThrow('ESRCH');
  await expect(find('surcharge')).rejects.toThrow('closed');
});

test('a folder outside the repository, or no repository, fails with the cause', async () => {
  const outside = openCodebase(makeRepository(SHOP).root, { folders: () => ['./src/', '../other'] }).codebase;
  await expect(outside.update()).rejects.toMatchObject({ problem: { kind: 'input' } });
  expect(outside.status).toMatchObject({ phase: 'failed', notice: expect.stringContaining('"../other"') });
  await expect(openCodebase(scratchFolder()).codebase.update()).rejects.toThrow('not a git repository');
});
