import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startHub } from './hub-server';
import { modelsWith, newFolder, problemFrom, quietly } from './support';

const NAME = 'embedded:maker/tiny-GGUF:Q8_0';
const weights = randomBytes(200_000);
const repositories = { 'maker/tiny-GGUF': { 'tiny-Q4_K_M.gguf': 'other', 'tiny-Q8_0.gguf': weights } };

const folderIn = (home) => path.join(home, 'models', 'maker+tiny-GGUF+Q8_0');
const isInstalled = (home) => readFileSync(path.join(folderIn(home), 'model.gguf')).equals(weights);

test('a model is offered with its size and licence, and is not fetched by opening it', async () => {
  const hub = await startHub(repositories);
  const home = newFolder();
  const models = modelsWith({ home });
  expect((await problemFrom(models.open(NAME))).remedy).toEqual({ action: 'installModel', model: NAME });
  expect(hub.downloads).toEqual([]);
  expect(await models.offer(NAME)).toEqual({
    name: NAME,
    title: 'tiny-GGUF Q8_0',
    bytes: 200_000,
    licence: 'mit',
  });

  const onProgress = vi.fn();
  await models.install(NAME, { ...quietly, onProgress });
  expect(isInstalled(home)).toBe(true);
  expect(readdirSync(folderIn(home))).toEqual(['model.gguf']);
  expect(onProgress).toHaveBeenLastCalledWith(expect.objectContaining({ done: 200_000, total: 200_000 }));
  expect(await models.offer(NAME)).toBeUndefined();
  const listing = (await models.probe()).find(({ provider }) => provider === 'embedded');
  expect(listing.models[0]).toMatchObject({ name: NAME, detail: 'downloaded' });
});

test.each([true, false])(
  'a cancelled download resumes (the hub honours ranges: %s)',
  async (honoursRanges) => {
    const hub = Object.assign(await startHub(repositories), { honoursRanges });
    const home = newFolder();
    const { send } = hub;
    hub.send = (response, bytes) => response.write(bytes.subarray(0, 50_000));
    const cancel = new AbortController();
    const first = modelsWith({ home }).install(NAME, { ...quietly, signal: cancel.signal });
    await vi.waitFor(() => {
      const folder = path.join(folderIn(home), 'download');
      expect(statSync(path.join(folder, readdirSync(folder)[0])).size).toBe(50_000);
    }, 20_000);
    cancel.abort(new Error('cancelled'));
    await expect(first).rejects.toThrow('cancelled');

    hub.send = send;
    await modelsWith({ home }).install(NAME, quietly);
    expect(hub.downloads.at(-1).range).toBe('bytes=50000-');
    expect(isInstalled(home)).toBe(true);
  },
);

test('a dropped connection is taken up again', async () => {
  const hub = await startHub(repositories);
  hub.send = (response, bytes) => {
    if (bytes.length <= 80_000) return response.end(bytes);
    response.write(bytes.subarray(0, 80_000));
    setTimeout(() => response.destroy(), 500);
  };
  const home = newFolder();
  await modelsWith({ home }).install(NAME, quietly);
  expect(hub.downloads.filter(({ range }) => range).length).toBeGreaterThan(1);
  expect(isInstalled(home)).toBe(true);
});

test('a damaged download is removed, and the next one works', async () => {
  const hub = await startHub(repositories);
  const { send } = hub;
  hub.send = (response, bytes) => response.end(Buffer.alloc(bytes.length));
  const home = newFolder();
  const models = modelsWith({ home });
  expect((await problemFrom(models.install(NAME, quietly))).message).toContain('damaged');
  hub.send = send;
  await models.install(NAME, quietly);
  expect(isInstalled(home)).toBe(true);
});

test('a download that cannot be written is not blamed on the network', async () => {
  await startHub(repositories);
  const home = newFolder();
  const hash = createHash('sha256').update(weights).digest('hex');
  mkdirSync(path.join(folderIn(home), 'download', `tiny-Q8_0.gguf.${hash.slice(0, 12)}.part`), {
    recursive: true,
  });
  expect((await problemFrom(modelsWith({ home }).install(NAME, quietly))).message).toContain(folderIn(home));
});

test('of two hosts that install one model, the second waits and fetches nothing', async () => {
  const hub = await startHub(repositories);
  const home = newFolder();
  const { promise: waiting, resolve } = Promise.withResolvers();
  hub.send = (response, bytes) => waiting.then(() => response.end(bytes));
  const options = { ...quietly, onProgress: ({ label }) => label.startsWith('Waiting') && resolve() };
  await Promise.all([
    modelsWith({ home }).install(NAME, options),
    modelsWith({ home }).install(NAME, options),
  ]);
  // One request asks whether the hub serves the file, and one fetches it.
  expect(hub.downloads).toHaveLength(2);
  expect(isInstalled(home)).toBe(true);
});

test('a refused default gives way to the next, but a model that the user chose does not', async () => {
  const memory = vi.spyOn(os, 'totalmem').mockReturnValue(8e9);
  onTestFinished(() => memory.mockRestore());
  await startHub({ 'HuggingFaceTB/SmolLM2-1.7B-Instruct': { 'only.gguf': weights } });
  const models = modelsWith();
  const preferred = await models.defaultModel();
  expect(preferred).toBe('embedded:unsloth/Qwen3.5-4B-GGUF:Q4_K_M');

  const offer = await models.offer(preferred);
  expect(offer.name).toBe('embedded:HuggingFaceTB/SmolLM2-1.7B-Instruct');
  expect(offer.note).toMatch(/refuses Qwen3.5-4B.*only small fixes/);
  await models.install(offer.name, quietly);
  expect(await models.defaultModel()).toBe(offer.name);

  const chosen = await problemFrom(modelsWith({ settings: { model: preferred } }).offer(preferred));
  expect(chosen.message).toContain('refuses Qwen3.5-4B');
});

test('only a name that the user typed is blamed when the hub refuses it', async () => {
  await startHub({});
  const models = modelsWith();
  const preferred = await models.defaultModel();
  for (const refused of [
    () => models.offer(preferred),
    () => models.install(preferred, quietly),
    () => models.install('embedder', quietly),
  ]) {
    const { message } = await problemFrom(refused());
    expect(message).toMatch(/which Fixwright uses by default.*HF_ENDPOINT/);
    expect(message).not.toContain('Check the name');
  }
  expect((await problemFrom(models.offer(NAME))).message).toContain('Check the name');
});

test('another architecture is refused by name before its weights are fetched', async () => {
  const config = JSON.stringify({ architectures: ['GPT2LMHeadModel'] });
  const hub = await startHub({ 'maker/gpt': { 'config.json': config, 'model.safetensors': weights } });
  const problem = await problemFrom(modelsWith().install('embedded:maker/gpt', quietly));
  expect(problem.message).toContain('GPT2LMHeadModel');
  expect(hub.downloads.map(({ file }) => file)).toEqual(['config.json']);
});

test('bad names, files and folders are explained', async () => {
  await startHub(repositories);
  const models = modelsWith();
  const folder = newFolder();
  writeFileSync(path.join(folder, 'notes.gguf'), 'not a model at all');
  const message = async (work) => (await problemFrom(work)).message;
  expect(await message(models.offer('embedded:maker/tiny-GGUF:Q2_K'))).toContain('tiny-Q8_0.gguf');
  expect(await message(models.open('embedded:../absent/model'))).toContain('neither a file or folder');
  expect(await message(models.open(`embedded:${folder}`))).toContain('no readable config.json');
  expect(await message(models.open(`embedded:${path.join(folder, 'notes.gguf')}`))).toContain('not a GGUF');
});

test('the embedder is offered without the network, and a hub that is down is named', async () => {
  const models = modelsWith();
  expect(await models.offer('embedder')).toMatchObject({ name: 'embedder', licence: 'apache-2.0' });
  expect((await problemFrom(models.install('embedder', quietly))).message).toMatch(
    /Cannot reach.*HF_ENDPOINT/,
  );
  expect(await models.embedderSpec('embedded')).toBeUndefined();
});

test('an address that answers, but not as a hub does, is named', async () => {
  const portal = http.createServer((_, response) => response.end('<html>Sign in</html>'));
  await once(portal.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${portal.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    portal.close();
  });
  expect((await problemFrom(modelsWith().offer(NAME))).message).toContain('Check HF_ENDPOINT');
});
