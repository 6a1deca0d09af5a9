import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { ask, KEY, problemFrom, standIn, unhurried } from './support';

describe.each(['ollama', 'openai', 'anthropic'])('a server of kind %s', (kind) => {
  const name = kind === 'anthropic' ? 'claude-stand-in' : 'stand-in';
  const open = async (reply, host = {}) => {
    const { server, models } = await standIn(kind, { reply, key: KEY, models: { [name]: {} } }, host);
    return { server, models, model: await models.open(`box:${name}`) };
  };

  test('streams a reply, without its reasoning, and prices it', async () => {
    const text = 'Ein längerer Satz, 修复登录 🙂, in several pieces.';
    const { server, model } = await open(
      () => ({ text, thinking: 'hmm', usage: { inputTokens: 1000, outputTokens: 100 } }),
      { settings: { profiles: { [`box:${name}`]: { price: { input: 2, output: 10 } } } } },
    );
    const pieces = [];
    const messages = [
      { role: 'system', text: 'Be brief.' },
      { role: 'user', text: 'Hello' },
    ];
    const reply = await model.complete(ask('', { messages }), {
      ...unhurried,
      onText: (piece) => pieces.push(piece),
    });
    expect(reply).toMatchObject({
      text,
      finish: 'stop',
      usage: { inputTokens: 1000, outputTokens: 100, dollars: 0.003 },
    });
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.join('')).toBe(text);
    expect(server.requests[0].messages).toEqual(messages.map(({ role, text }) => ({ role, content: text })));
  });

  test('reports a reply that was cut off', async () => {
    const { model } = await open(() => ({ text: '{"a":', finish: 'length' }));
    expect(await model.complete(ask(), unhurried)).toMatchObject({ text: '{"a":', finish: 'length' });
  });

  test('bounds a reply that never ends, and hangs up', async () => {
    const { server, model } = await open(() => ({ text: 'again and '.repeat(20), endless: true }));
    const reply = await model.complete(ask('Go', { maxTokens: 100 }), unhurried);
    expect(reply).toMatchObject({ finish: 'length', usage: { outputTokens: 100 } });
    expect(reply.text).toHaveLength(1600);
    await server.requests[0].closed;
  });

  test('says that it waits for a silent server, and cancelling closes the request', async () => {
    const { server, model } = await open(() => ({ text: 'late', delayMilliseconds: 3_600_000 }));
    const cancel = new AbortController();
    const onWaiting = vi.fn();
    const reply = model.complete(ask(), { signal: cancel.signal, onWaiting });
    await vi.waitUntil(() => server.requests.length === 1, 20_000);
    expect(onWaiting).toHaveBeenCalledWith('Waiting for the first token');
    cancel.abort(new Error('cancelled by the user'));
    await expect(reply).rejects.toThrow('cancelled by the user');
    await server.requests[0].closed;
  });

  test('sends only the shape of a schema', async () => {
    const { server, model } = await open(() => '{}');
    const schema = z.toJSONSchema(
      z.object({
        id: z
          .string()
          .regex(/(?=x)\d/)
          .max(5000),
      }),
    );
    await model.complete(ask('Go', { schema }), unhurried);
    const sent = JSON.stringify(server.requests[0].body);
    expect(sent).toContain('"properties":{"id":{"type":"string"}}');
    expect(sent).not.toMatch(/pattern|maxLength|\$schema/);
  });

  test('lists its models', async () => {
    const { models } = await open(() => '');
    const listing = (await models.probe()).find(({ provider }) => provider === 'box');
    expect(listing).toMatchObject({ kind, hosted: false, models: [{ name: `box:${name}`, use: 'chat' }] });
  });

  test('a server that is down gets a remedy', async () => {
    const { server, models } = await open(() => '');
    await server.close();
    const problem = await problemFrom(models.open(`box:${name}`));
    expect(problem.remedy).toEqual({ action: 'startServer', provider: 'box' });
    expect(problem.message).toContain(server.url);
  });

  test('a web page and a reply that breaks off are each called that', async () => {
    const faults = {
      'answers with a web page': { text: '\n<html>Sign in</html>', raw: true },
      'stopped in the middle of its reply': { text: 'Half', drop: true },
    };
    const { model } = await open(({ messages }) => faults[messages[0].content]);
    for (const cause of Object.keys(faults))
      expect((await problemFrom(model.complete(ask(cause), unhurried))).message).toContain(cause);
  });

  test('a missing model gets a remedy', async () => {
    const { models } = await open(() => '');
    expect((await problemFrom(models.open('box:absent'))).remedy).toEqual(
      kind === 'ollama' ? { action: 'installModel', model: 'box:absent' } : { action: 'chooseModel' },
    );
  });

  test.each(['sk-wrong-key', 'sk-wrong\nkey'])(
    'the bad key %j gets a remedy and is not shown',
    async (key) => {
      const { models } = await standIn(kind, { key: KEY }, { key });
      const problem = await problemFrom(models.open(`box:${name}`));
      expect(problem.remedy).toEqual({ action: 'setKey', provider: 'box' });
      expect(problem.message).not.toContain('sk-wrong');
    },
  );

  test("an error that is no JSON is told in the server's words, and nothing is printed", async () => {
    const log = vi.spyOn(console, 'log');
    onTestFinished(() => log.mockRestore());
    const { model } = await open(() => Promise.reject(new Error('out of memory')));
    expect((await problemFrom(model.complete(ask(), unhurried))).message).toMatch(
      /500.*Retry.*out of memory/,
    );
    expect(log).not.toHaveBeenCalled();
  });

  test('a key that the server quotes in an error is not shown', async () => {
    const { model } = await open(() => ({ status: 422, text: `no quota for ${KEY}` }));
    expect((await problemFrom(model.complete(ask(), unhurried))).message).toContain('no quota for [key]');
  });
});
