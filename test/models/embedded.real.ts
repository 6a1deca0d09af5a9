import { fork } from 'node:child_process';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { createBirpc } from 'birpc';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { stageBinaries } from '../../.ci/package/binaries.mjs';
import { Settings } from '../../src/domain/settings';
import { openEmbedder } from '../../src/models/embedder';
import { Models } from '../../src/models/models';
import { bundlePath } from '../../src/platform/folders';
import { sharedHome } from '../support/tools';
import { SMOL, smolFolder } from './smol';
import {
  ask,
  dot,
  modelsWith,
  newFolder,
  problemFrom,
  quietly,
  TOOLS,
  turnAfter,
  unhurried,
} from './support';

const counting = ask('Count to ten.', { prefill: '1, 2, 3,', stop: ['6'], temperature: 0 });

describe('the embedded runtime, on a folder that it imports', () => {
  const profiles = {};
  const models = new Models({
    home: newFolder(),
    settings: () => Settings.parse({ profiles }),
    secret: async () => undefined,
  });
  let model;
  beforeAll(async () => void (model = await models.open(`embedded:${await smolFolder()}`)));
  afterAll(() => models.close());

  test('knows its size and window', () => {
    expect(model.profile).toMatchObject({ window: 8192, small: true });
  });

  test('copies a word from far back in its prompt, which wrongly ordered weights cannot', async () => {
    const text =
      'My cat is called Barnabus Quill. The day was long. We ate some soup. What is my cat called?';
    const pieces = [];
    const request = ask(text, { prefill: 'Your cat is called', maxTokens: 12, temperature: 0 });
    const reply = await model.complete(request, { ...unhurried, onText: (piece) => pieces.push(piece) });
    expect(reply.text).toMatch(/^Your cat is called Barnabus Quill/);
    expect(pieces.join('')).toBe(reply.text);
  });

  test('ends at a stop string or at the limit', async () => {
    expect(await model.complete(counting, unhurried)).toMatchObject({
      text: '1, 2, 3, 4, 5, ',
      finish: 'stop',
    });
    expect(await model.complete({ ...counting, maxTokens: 3 }, unhurried)).toMatchObject({
      finish: 'length',
      usage: { outputTokens: 3 },
    });
  });

  test('changes a draft in another place each time, and keeps the rest', async () => {
    const end = '\nMonday, Tuesday, Wednesday\nred, green, blue\n';
    const draft = `1, 2, 3, 4, 9, 6${end}`;
    const request = ask(`Copy this, and mend the counting:\n\n${draft}`, {
      prefill: '1, 2,',
      draft,
      maxTokens: 40,
    });
    const replies = [];
    for (let tried = 0; tried < 8; tried++) replies.push((await model.complete(request, unhurried)).text);
    expect(new Set([draft, ...replies]).size).toBe(9);
    const keeps = (reply) => reply.startsWith('1, 2, 3, 4, 9, 6\n') && reply.endsWith('\nred, green, blue\n');
    expect(replies.some(keeps)).toBe(true);
  });

  test('follows a schema with unions and bounds', async () => {
    const Answer = z.object({
      words: z.array(z.string().max(12)).min(1).max(2),
      kind: z.enum(['bug', 'feature']).nullable(),
    });
    const request = ask('Name every colour. Answer in JSON.', {
      schema: z.toJSONSchema(Answer),
      temperature: 0,
    });
    const reply = await model.complete(request, unhurried);
    expect(Answer.safeParse(JSON.parse(reply.text)).error).toBeUndefined();
  });

  test("calls a tool through the library's grammar, and reads on after its result", async () => {
    const name = `embedded:${await smolFolder()}`;
    profiles[name] = { tools: 'native' };
    const native = await models.open(name);
    // This model calls one only by example.
    const first = ask('Run the tests.', { tools: TOOLS.slice(2), maxTokens: 20, temperature: 0 });
    const { messages } = turnAfter(first, { text: '', calls: [{ id: 'a', name: 'test', input: '{}' }] });
    const example = [...messages, { role: 'assistant', text: 'Done.' }];
    const request = { ...first, messages: [...example, ...example, ...example, ...first.messages] };
    const reply = await native.complete(request, unhurried);
    expect(reply).toMatchObject({ text: '', calls: [{ name: 'test', input: '{}' }] });
    const { usage } = await native.complete({ ...turnAfter(request, reply), maxTokens: 2 }, unhurried);
    expect(usage.cachedTokens).toBeGreaterThan(usage.inputTokens / 2);
  });

  test('refuses a prompt beyond the window', async () => {
    const problem = await problemFrom(model.complete(ask('one two three '.repeat(3000)), unhurried));
    expect(problem.message).toContain('does not fit the window of 8192');
  });

  test('is cancelled while it reads, and answers the next request', async () => {
    const cancel = new AbortController();
    const onWaiting = (label) => label === 'Reading the prompt' && cancel.abort(new Error('cancelled'));
    const long = ask('one two three '.repeat(2500));
    await expect(model.complete(long, { signal: cancel.signal, onWaiting })).rejects.toThrow('cancelled');
    expect((await model.complete(counting, unhurried)).text).toBe('1, 2, 3, 4, 5, ');
  });
});

test('a model from the hub runs from a staged copy, and a shared start of a prompt is read once', async () => {
  await modelsWith({ home: sharedHome }).install(`embedded:${SMOL}`, quietly);
  const dist = newFolder();
  cpSync(bundlePath('model-worker.js'), path.join(dist, 'model-worker.js'));
  cpSync(bundlePath('llama'), path.join(dist, 'llama'), { recursive: true });
  await stageBinaries(path.join(dist, 'node_modules'), `${process.platform}-${process.arch}`);

  const child = fork(path.join(dist, 'model-worker.js'), { execArgv: [] });
  const worker = createBirpc(
    { text() {}, waiting() {} },
    {
      post: (message) => child.send(message),
      on: (receive) => child.on('message', receive),
      timeout: 120_000,
    },
  );
  const file = path.join(sharedHome, 'models', SMOL.replace('/', '+'), 'model.gguf');
  const generate = (question) =>
    worker.generate({
      ...ask('The day was long. '.repeat(40) + question, { maxTokens: 4 }),
      file,
      window: 2048,
      effort: 'none',
      small: true,
    });
  try {
    expect((await generate('Was it?')).reading.tokens).toBeGreaterThan(200);
    expect((await generate('Why?')).reading.tokens).toBeLessThan(20);
  } finally {
    child.kill();
  }
});

test('the embedded embedder ranks by meaning, whatever else is in the batch', async () => {
  const models = modelsWith({ home: sharedHome });
  await models.install('embedder', quietly);
  expect(await models.offer('embedder')).toBeUndefined();
  const embedder = await openEmbedder(await models.embedderSpec('embedded'));

  const login = 'auth/session.py verify password: checks the credentials of a user';
  const texts = ['draw a circle on the canvas', '', login, 'matrix determinant '.repeat(5000), '修复'];
  const vectors = await embedder.embed(texts, 'document');
  const [query, alone] = await embedder.embed(['I cannot log in', login], 'query');
  const scores = vectors.map((vector) => dot(vector, query));
  expect(scores.indexOf(Math.max(...scores))).toBe(2);
  expect(dot(alone, vectors[2])).toBeGreaterThan(0.98);
  for (const vector of vectors)
    expect([vector.length, dot(vector, vector)]).toEqual([384, expect.closeTo(1)]);
});
