/** @module-tag slow */
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startModelServer } from '../support/model-server';
import { makeRepository } from '../support/repository';
import { folderBytes, indexed, manyFiles, openCodebase, watchChildren } from './support';

const SHOP = {
  'src/tax.py': 'def levy(amount):\n    """Adds the surcharge."""\n    return amount * 1.2\n',
  "src/it's.ts": '/** Sends the parcel. */\nexport function shipOrder(address: string) {}\n',
  'tests/test_tax.py': 'def test_levy():\n    pass\n',
};

async function embedders() {
  const models = {
    narrow: { embedding: 384, digest: 'a' },
    wide: { embedding: 512 },
    twin: { embedding: 512 },
  };
  const server = await startModelServer({ models });
  onTestFinished(() => server.close());
  const endpoint = { name: 'ollama', kind: 'ollama' as const, url: server.url, hosted: false };
  return {
    server,
    models,
    spec: (model = 'narrow') => ({ kind: 'server' as const, endpoint, model }),
    /** The cards embedded since the last look. */
    cards: () => server.embedded.splice(0).filter((text) => text.includes(':')),
  };
}

async function nearestNames(indexer, text: string) {
  const reader = await indexer.reader();
  return (await reader.nearest(text, 5)).map(({ chunk }) => reader.chunks[chunk].name);
}

test('each function of the source gets a card, which is embedded once', async () => {
  const { spec, cards } = await embedders();
  const { repository, indexer } = await indexed(SHOP);
  expect(await nearestNames(indexer, 'parcel')).toEqual([]);

  await indexer.fillVectors(spec());
  expect(cards()).toEqual([
    expect.stringContaining('Sends the parcel'),
    expect.stringContaining('surcharge'),
  ]);
  expect(await nearestNames(indexer, 'sends the parcel')).toEqual(['shipOrder', 'levy']);

  repository.write({
    'src/tax.py': `def refund():\n    pass\n\n${SHOP['src/tax.py'].replace('1.2', '1.3')}`,
  });
  rmSync(path.join(repository.root, "src/it's.ts"));
  await indexer.update({ folders: [] });
  await indexer.close();
  await indexer.fillVectors(spec());
  expect(cards()).toEqual([expect.stringContaining('refund')]);
  expect(await nearestNames(indexer, 'adds the surcharge to the parcel')).toEqual(['levy', 'refund']);

  await indexer.fillVectors(undefined);
  expect(await nearestNames(indexer, 'surcharge')).toEqual([]);
});

test('no secret in the code or the issue reaches an embedding server', async () => {
  const { spec, server } = await embedders();
  const token = `ghp_${'a1b2'.repeat(9)}`;
  const { indexer } = await indexed({
    'src/pay.py': `# Uses ${token}\ndef pay(key='${token}'):\n    pass\n`,
  });
  await indexer.fillVectors(spec());
  expect(await nearestNames(indexer, `pay refuses ${token}`)).toEqual(['pay']);
  expect(server.embedded.join()).not.toContain('a1b2');
});

test('another model, of any width or under the same name, rebuilds the vectors; so does damage', async () => {
  const { spec, cards, models } = await embedders();
  const { indexer, indexFolder } = await indexed(SHOP);
  const folder = path.join(indexFolder, 'vectors');
  const expectRebuilt = async (model: string) => {
    await indexer.fillVectors(spec(model));
    expect(cards()).toHaveLength(2);
    expect(await nearestNames(indexer, 'adds the surcharge')).toEqual(['levy', 'shipOrder']);
    expect(readdirSync(folder).filter((name) => name.endsWith('.lance'))).toHaveLength(1);
  };
  for (const model of ['wide', 'twin', 'narrow']) await expectRebuilt(model);
  models.narrow.digest = 'b';
  await expectRebuilt('narrow');

  await indexer.close();
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const file = path.join(folder, name);
    if (name.endsWith('.lance') && statSync(file).isFile()) writeFileSync(file, 'damaged');
  }
  await expectRebuilt('narrow');
});

test('many saves leave the vectors within three times a fresh build, which a rebuild gives', async () => {
  const { spec, cards } = await embedders();
  const repository = makeRepository(manyFiles(4, 10));
  const { codebase, indexFolder } = openCodebase(repository.root, { embedder: async () => spec() });
  let largest = 0;
  for (let save = 0; save < 30; save++) {
    repository.write({ 'src/saved.py': `def version_${save}(): pass\n` });
    await codebase.update();
    await codebase.vectorsReady();
    largest = Math.max(largest, folderBytes(path.join(indexFolder, 'vectors')));
  }
  expect(cards()).toHaveLength(70);
  await codebase.rebuild();
  await codebase.vectorsReady();
  expect(cards()).toHaveLength(41);
  expect(largest).toBeLessThan(3 * folderBytes(path.join(indexFolder, 'vectors')));
});

test('a search does not wait for vectors', async () => {
  const { spec } = await embedders();
  let answer;
  const pending = new Promise((resolve) => (answer = resolve));
  const { codebase, statuses, find } = openCodebase(makeRepository({ ...SHOP, ...manyFiles(30) }).root, {
    embedder: () => pending,
  });
  await codebase.update();
  expect((await find('surcharge'))[0]).toBe('src/tax.py');

  answer(spec());
  await codebase.vectorsReady();
  expect(statuses.slice(-2)).toEqual([
    { phase: 'vectors', done: 0, total: 32 },
    { phase: 'ready', done: 33, total: 33 },
  ]);
});

const notices = (statuses) => [...new Set(statuses.flatMap(({ notice }) => notice ?? []))];

test('where LanceDB cannot load, one notice says so and search works', async () => {
  watchChildren({ refuseLanceDb: true });
  const { spec } = await embedders();
  const { codebase, statuses, find } = openCodebase(makeRepository(SHOP).root, {
    embedder: async () => spec(),
  });
  for (let job = 0; job < 2; job++) {
    await codebase.update();
    await codebase.vectorsReady();
    expect((await find('surcharge'))[0]).toBe('src/tax.py');
  }
  expect(codebase.status.phase).toBe('ready');
  expect(notices(statuses)).toEqual([expect.stringContaining('Words and the symbol graph still work')]);
});

test("when LanceDB's process dies, search works, and the next update finishes the vectors", async () => {
  const children = watchChildren();
  const { spec } = await embedders();
  let killed = false;
  const { codebase, statuses, find } = openCodebase(makeRepository({ ...SHOP, ...manyFiles(30, 10) }).root, {
    embedder: async () => spec(),
    onStatus({ phase, total }) {
      if (phase === 'vectors' && total === 32 && !killed) killed = children.kill('vector-process');
    },
  });
  await codebase.update();
  await codebase.vectorsReady();
  expect((await find('surcharge'))[0]).toBe('src/tax.py');
  expect(notices(statuses)).toEqual([expect.stringContaining('SIGKILL')]);

  await codebase.update();
  await codebase.vectorsReady();
  expect(codebase.status).toEqual({ phase: 'ready', done: 33, total: 33 });
});

test('an embedder that fails is reported, and search works', async () => {
  const { spec } = await embedders();
  const { codebase, find } = openCodebase(makeRepository(SHOP).root, {
    embedder: async () => spec('absent'),
  });
  await codebase.update();
  await expect(codebase.vectorsReady()).rejects.toThrow('absent');
  expect(codebase.status).toMatchObject({ phase: 'ready', notice: expect.stringContaining('absent') });
  expect((await find('surcharge'))[0]).toBe('src/tax.py');
});
