import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { Profile } from '../../src/domain/model';
import { openEmbedder } from '../../src/models/embedder';
import { parametersIn, profileOf } from '../../src/models/profile';
import { endpointOf } from '../../src/models/servers';
import { ask, dot, modelsWith, newFolder, problemFrom, quietly, standIn, unhurried } from './support';

describe('profiles', () => {
  test('a model under 3B gets the same, whatever it can do and the machine has', () => {
    const facts = {
      parameters: 1.7e9,
      window: 131_072,
      memory: 1e12,
      tools: true,
      images: true,
      reasons: true,
    };
    expect(profileOf({ ...facts, hosted: false }, {}, 'high')).toEqual({
      window: 8192,
      replyTokens: 1024,
      contextLines: 400,
      tools: 'none',
      turns: 30,
      editFormat: 'whole-function',
      tries: 5,
      images: false,
      effort: 'none',
      small: true,
    });
  });

  test.each([
    [4, 8, 16_384],
    [8, 8, 8192],
    [8, 16, 32_768],
    [14, 16, 16_384],
    [32, 64, 32_768],
  ])('a local model of %dB, with %d GB of memory, gets a window of %d', (billions, gigabytes, window) => {
    const facts = { parameters: billions * 1e9, memory: gigabytes * 2 ** 30, window: 131_072, reasons: true };
    expect(profileOf({ ...facts, hosted: false })).toMatchObject({ window, replyTokens: window / 4 });
  });

  test('a corrected window bounds the reply and the context too', () => {
    expect(profileOf({ window: 1e6, hosted: true }, { window: 8192, tries: 1 })).toMatchObject({
      replyTokens: 2048,
      contextLines: 200,
      tries: 1,
    });
  });

  test("every profile is valid and within the model's window", () => {
    const facts = fc.record({
      window: fc.integer({ min: 2048, max: 2e6 }),
      parameters: fc.option(fc.integer({ min: 1e8, max: 1e12 }), { nil: undefined }),
      hosted: fc.boolean(),
      reasons: fc.boolean(),
    });
    fc.assert(
      fc.property(facts, (given) => {
        const { window, replyTokens } = Profile.parse(profileOf(given));
        expect(window).toBeLessThanOrEqual(given.window);
        expect(replyTokens).toBeLessThanOrEqual(window / 4);
      }),
    );
  });

  test.each([
    ['qwen2.5-coder:7b', 7e9],
    ['Qwen3-30B-A3B', 30e9],
    ['SmolLM2-135M', 135e6],
    ['Qwen2.5-7B-Instruct-1M', 7e9],
    ['glm-4-chat-1m', undefined],
    ['gpt-4.1-mini', undefined],
    ['model-4bit', undefined],
  ])('the size in %s', (name, size) => expect(parametersIn(name)).toBe(size));
});

describe('addresses', () => {
  test.each([
    ['ollama', 'box', 'http://box:11434', false],
    ['ollama', ':8080', 'http://127.0.0.1:8080', false],
    ['ollama', '0.0.0.0', 'http://127.0.0.1:11434', false],
    ['ollama', '[::]:9', 'http://[::1]:9', false],
    ['ollama', '192.168.1.5:80/ollama/', 'http://192.168.1.5/ollama', false],
    ['ollama', 'https://models.example', 'https://models.example', true],
    ['openai', 'http://localhost:1234', 'http://localhost:1234/v1', false],
    ['openai', 'https://10.example/api/v1/', 'https://10.example/api/v1', true],
    ['anthropic', 'https://gateway.example/v1', 'https://gateway.example', true],
  ])('%s at %s', (kind, given, url, hosted) => {
    expect(endpointOf({ name: 'box', kind, url: given }, 'key')).toMatchObject({ url, hosted });
  });

  test.each(['ftp://box', 'http://', 'http://me:hunter2@box'])('%s is refused without being shown', (url) => {
    const parse = () => endpointOf({ name: 'box', kind: 'ollama', url }, undefined);
    expect(parse).toThrow(/^The address of the server "box" [^@]*$/);
  });
});

describe('providers', () => {
  test('one that needs a key is not reachable, and not contacted, without it', async () => {
    const { models } = await standIn('anthropic', {}, { key: '' });
    const listing = (await models.probe()).find(({ provider }) => provider === 'box');
    expect(listing.problem).toMatchObject({
      message: expect.stringContaining('No key is set'),
      remedy: { action: 'setKey', provider: 'box' },
    });
    const names = ['box:x', 'editor:x', 'nowhere:x', 'ollama:x', 'embedded:a/b'];
    const reachable = await Promise.all(names.map((name) => models.canReach(name)));
    expect(reachable).toEqual([false, false, false, true, true]);
  });

  test("the editor's models get stop strings and token counts like any other", async () => {
    const complete = async ({ onText }) => {
      onText('one END two');
      return { finish: 'stop' };
    };
    const editor = { open: async () => ({ facts: { window: 64_000, hosted: true }, complete }) };
    const model = await modelsWith({ editor }).open('editor:any');
    expect(await model.complete(ask('x'.repeat(700), { stop: ['END'] }), unhurried)).toMatchObject({
      text: 'one ',
      usage: { inputTokens: 200, outputTokens: 4, dollars: 0 },
    });
  });

  test('requests wait by priority, and one cancelled while it waits is never sent', async () => {
    const { promise: released, resolve: release } = Promise.withResolvers();
    const { server, models } = await standIn('ollama', { reply: () => released.then(() => 'ok') });
    const send = async (text, options) =>
      (await models.open('box:stand-in')).complete(ask(text), { ...unhurried, ...options });
    const first = send('first');
    await vi.waitUntil(() => server.requests.length === 1, 20_000);

    const cancel = new AbortController();
    const onWaiting = vi.fn();
    const dropped = send('dropped', { priority: 9, signal: cancel.signal, onWaiting });
    const rest = [send('low', { priority: 0, onWaiting }), send('high', { priority: 5, onWaiting })];
    await vi.waitUntil(() => onWaiting.mock.calls.length === 3, 20_000);
    expect(onWaiting).toHaveBeenCalledWith('Queued behind another request');
    cancel.abort(new Error('cancelled'));
    await expect(dropped).rejects.toThrow('cancelled');
    release();
    await Promise.all([first, ...rest]);
    expect(server.requests.map(({ messages }) => messages[0].content)).toEqual(['first', 'high', 'low']);
  });

  test('measured speed is remembered for the next process', async () => {
    const home = newFolder();
    const reply = () => ({ text: 'ok', delayMilliseconds: 100, usage: { inputTokens: 10, outputTokens: 1 } });
    const model = await (await standIn('ollama', { reply }, { home })).models.open('box:stand-in');
    expect(model.estimateMilliseconds(100, 0)).toBeUndefined();
    await model.complete(ask(), unhurried);
    const later = await (await standIn('ollama', {}, { home })).models.open('box:stand-in');
    expect(later.estimateMilliseconds(100, 0)).toBeGreaterThan(900);
  });

  test("Ollama's missing model is offered and pulled", async () => {
    const { models } = await standIn('ollama', {});
    expect(await models.offer('box:new')).toMatchObject({ name: 'box:new', bytes: 0 });
    await models.install('box:new', quietly);
    expect(await models.offer('box:new')).toBeUndefined();
  });
});

describe('embedders on a server', () => {
  const open = async (kind, name, model) => {
    const { server, models } = await standIn(kind, { models: { [name]: model } });
    return { server, embedder: await openEmbedder(await models.embedderSpec(`box:${name}`)) };
  };

  test.each(['ollama', 'openai'])('%s gives unit vectors in order, with the prefixes', async (kind) => {
    const { server, embedder } = await open(kind, 'nomic-embed-text', { embedding: 256 });
    const texts = [...Array(40).fill('draw circle'), 'parse header', ''];
    const vectors = await embedder.embed(texts, 'document');
    const [query] = await embedder.embed(['parse header'], 'query');
    const scores = vectors.map((vector) => dot(vector, query));
    expect(scores).toHaveLength(42);
    expect(scores.indexOf(Math.max(...scores))).toBe(40);
    expect(dot(query, query)).toBeCloseTo(1);
    expect([server.embedded[0], server.embedded.at(-1)]).toEqual([
      'search_document: draw circle',
      'search_query: parse header',
    ]);
  });

  test('the id follows the model and its weights, whatever the width', async () => {
    const idOf = async (name, digest) => (await open('ollama', name, { embedding: 64, digest })).embedder.id;
    const [id, same, ...others] = await Promise.all([
      idOf('a', '1'),
      idOf('a', '1'),
      idOf('a', '2'),
      idOf('b', '1'),
    ]);
    expect(same).toBe(id);
    expect(others).not.toContain(id);
  });

  test('a chat model is refused as an embedder, and the reverse', async () => {
    expect((await problemFrom(open('ollama', 'chatty', {}))).message).toContain('not an embedding model');
    const { models } = await standIn('ollama', { models: { vectors: { embedding: true } } });
    expect((await problemFrom(models.open('box:vectors'))).message).toContain('cannot chat');
  });
});
