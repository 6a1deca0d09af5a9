import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { withLock } from '../../../src/platform/lock';
import { Indexer } from '../../../src/codebase/indexer';
import { Database } from '../../../src/platform/sqlite';
import { makeRepository } from '../../support/repository';
import { folderBytes, holders, indexed, manyFiles, openCodebase } from '../support';

const change = (sql: string) => (file: string) => {
  const database = new Database(file);
  database.exec(sql);
  database.close();
};

test.each([
  ['is not a database', (file) => writeFileSync(file, 'x'.repeat(9000))],
  ['is cut short', (file) => writeFileSync(file, readFileSync(file).subarray(0, 20_000))],
  ['is from another version', change(`UPDATE state SET version = 'old'; UPDATE entries SET chunks = 9`)],
  ['has another layout', change('DROP TABLE state')],
  ['has a damaged record', change(`UPDATE records SET record = zeroblob(99) WHERE path = 'src/part3.py'`)],
  ['has a damaged lock', (file) => writeFileSync(file.replace('.sqlite', '.lock'), 'x'.repeat(9000))],
  ['is gone', (file) => rmSync(path.dirname(file), { recursive: true })],
])('an index that %s is rebuilt', async (_, damage) => {
  const { repository, indexFolder, indexer, report } = await indexed(manyFiles(10));
  await sleep(100);
  await indexer.update({ folders: [] });
  damage(path.join(indexFolder, 'words.sqlite'));

  const reopened = new Indexer({ root: repository.root, indexFolder });
  expect(await reopened.update({ folders: [] })).toEqual(report);
  expect(holders(await reopened.reader(), 'offset')).toHaveLength(10);
});

test('500 saves and ten deletions leave the index small and true', async () => {
  const files = manyFiles(30, 20);
  const { repository, indexFolder, indexer } = await indexed(files);
  for (let save = 0; save < 500; save++) {
    repository.write({ 'src/part0.py': `${files['src/part0.py']}def saved_${save}(): pass\n` });
    await indexer.update({ folders: [], paths: ['src/part0.py'] });
  }
  const deleted = Object.keys(files).slice(20);
  for (const name of deleted) rmSync(path.join(repository.root, name));
  const report = await indexer.update({ folders: [], paths: deleted });

  const reader = await indexer.reader();
  expect(holders(reader, 'offset')).toHaveLength(20);
  expect(['saved_498', 'saved_499'].map((name) => reader.definitions(name).length)).toEqual([0, 1]);
  const fresh = openCodebase(repository.root);
  expect(await fresh.codebase.update()).toEqual(report);
  expect(folderBytes(indexFolder)).toBeLessThan(1.5 * folderBytes(fresh.indexFolder));
});

test('a repository made anew at the same path is indexed as it is', async () => {
  const { repository, indexer } = await indexed({ 'a.py': 'def before(): pass\n', 'old.py': 'x = 1\n' });
  rmSync(repository.root, { recursive: true });
  makeRepository({ 'a.py': 'def behind(): pass\n' }, { root: repository.root });
  expect((await indexer.update({ folders: [] })).files).toBe(1);
  expect((await indexer.reader()).chunks.map(({ name }) => name)).toEqual(['behind']);
});

test('an index inside its repository does not index itself', async () => {
  const { root, git } = makeRepository({ 'a.py': 'x = 1\n' });
  const indexer = new Indexer({ root, indexFolder: path.join(root, 'cache') });
  expect(await indexer.update({ folders: [] })).toEqual({ files: 1, chunks: 1, skipped: [] });
  expect(git('status', '--porcelain')).toBe('');
});

test('two processes share one index: one writes at a time, and each sees what the other wrote', async () => {
  const repository = makeRepository(manyFiles(40));
  const first = openCodebase(repository.root);
  const second = openCodebase(repository.root, { indexFolder: first.indexFolder });
  let updates;
  await withLock(path.join(first.indexFolder, 'words.lock'), undefined, async () => {
    updates = [first, second].map(({ codebase }) => codebase.update());
    await Promise.all([first, second].map(({ codebase }) => codebase.outline('a.py', '')));
    expect(await Promise.race([...updates, sleep(300, 'waiting')])).toBe('waiting');
  });
  expect(await Promise.all(updates)).toEqual(Array(2).fill({ files: 40, chunks: 40, skipped: [] }));
  const parsers = [first, second].filter(({ statuses }) =>
    statuses.some(({ phase, total }) => phase === 'words' && total === 40),
  );
  expect(parsers).toHaveLength(1);

  await second.find('offset');
  repository.write({ 'src/part1.py': 'def refund(): pass\n' });
  await sleep(100);
  await first.codebase.update();
  await second.codebase.update();
  expect((await second.find('refund'))[0]).toBe('src/part1.py');
});
