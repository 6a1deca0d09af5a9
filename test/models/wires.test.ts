import { describe, expect, test } from 'vitest';
import { ask, problemFrom, standIn, unhurried } from './support';

async function open(kind, name, reply, facts = {}) {
  const { server, models } = await standIn(kind, { models: { [name]: facts }, reply });
  return { requests: server.requests, model: await models.open(`box:${name}`) };
}

describe('Ollama', () => {
  test('every request sets one window, bounds the reply and forbids silent truncation', async () => {
    const { requests, model } = await open('ollama', 'big', () => 'ok', { window: 131_072 });
    await model.complete(ask('short'), unhurried);
    await model.complete(ask('修复'.repeat(2000), { maxTokens: 900 }), unhurried);
    const fixed = { truncate: false, shift: false, think: false };
    expect(requests.map(({ body }) => body)).toMatchObject([
      { ...fixed, options: { num_ctx: 8192, num_predict: 200 } },
      { ...fixed, options: { num_ctx: 8192, num_predict: 900 } },
    ]);
  });

  test('a prefill starts the reply, and a stop string inside it does not end it', async () => {
    const { requests, model } = await open('ollama', 'tiny', () => 'x = 1\n```\nMore words');
    const reply = await model.complete(ask('Go', { prefill: '```py\n', stop: ['```'] }), unhurried);
    expect(requests[0].messages.at(-1)).toEqual({ role: 'assistant', content: '```py\n' });
    expect(reply.text).toBe('```py\nx = 1\n');
  });
});

describe('Anthropic', () => {
  const claude = (reply) => open('anthropic', 'claude-sonnet-5-6', reply, { window: 1_000_000 });

  test('gets the largest profile, and none of the fields that it refuses', async () => {
    const { requests, model } = await claude(() => 'ok');
    expect(model.profile).toMatchObject({ window: 200_000, editFormat: 'search-replace' });
    const reply = await model.complete(
      ask('Go', { temperature: 0.8, prefill: '```', stop: ['\n```'] }),
      unhurried,
    );
    expect(reply.text).toBe('ok');
    expect(requests[0].body).toEqual({
      model: 'claude-sonnet-5-6',
      max_tokens: 200,
      stream: true,
      messages: [{ role: 'user', content: 'Go' }],
      output_config: { effort: 'medium' },
    });
  });

  test('caches the system prompt and a conversation, and prices cached tokens', async () => {
    const usage = { inputTokens: 1000, cacheWritten: 2000, cacheRead: 10_000, outputTokens: 500 };
    const { requests, model } = await claude(() => ({ text: 'ok', usage }));
    const messages = ['system', 'user', 'assistant', 'user'].map((role) => ({ role, text: role }));
    const reply = await model.complete(ask('', { messages }), unhurried);
    const cached = { cache_control: { type: 'ephemeral' } };
    expect(requests[0].body).toMatchObject({ ...cached, system: [cached] });
    expect(reply.usage).toEqual({ inputTokens: 13_000, outputTokens: 500, dollars: 0.014 });
  });

  test.each([
    ['end_turn', 'stop'],
    ['model_context_window_exceeded', 'length'],
    ['schema_enforcement_failed', 'length'],
  ])('the stop reason %s counts as %s', async (finish, expected) => {
    const { model } = await claude(() => ({ text: '{}', finish }));
    expect((await model.complete(ask(), unhurried)).finish).toBe(expected);
  });

  test('a refusal is a problem, not a reply', async () => {
    const { model } = await claude(() => ({ text: 'partial', finish: 'refusal' }));
    expect((await problemFrom(model.complete(ask(), unhurried))).message).toContain('declined');
  });

  test('an overloaded server is asked again', async () => {
    const replies = [{ status: 529, text: 'Overloaded' }, 'ok'];
    const { model } = await claude(() => replies.shift());
    expect((await model.complete(ask(), unhurried)).text).toBe('ok');
  });

  test('a limit that lasts for hours is reported, not waited out', async () => {
    const { requests, model } = await claude(() => ({ status: 429, text: 'Spent', retryAfterSeconds: 7200 }));
    expect((await problemFrom(model.complete(ask(), unhurried))).message).toMatch(/spending limit.*Spent$/);
    expect(requests).toHaveLength(1);
  });

  test('a Claude model of unknown price is not counted as free', async () => {
    const { model } = await open('anthropic', 'claude-next', () => 'ok');
    expect(model.profile.price).toEqual({ input: 8, output: 40 });
  });
});

describe('an OpenAI-compatible server', () => {
  test('is asked again without the fields that it refuses, once', async () => {
    const { requests, model } = await open('openai', 'picky', ({ body }) => {
      if (body.max_tokens) return { status: 400, text: "Use 'max_completion_tokens' instead." };
      if (body.temperature) return { status: 400, text: "Unsupported value: 'temperature'" };
      return 'ok';
    });
    for (let round = 0; round < 2; round++)
      expect((await model.complete(ask('Go', { temperature: 0.5 }), unhurried)).text).toBe('ok');
    expect(requests).toHaveLength(4);
    expect(requests.at(-1).body.max_completion_tokens).toBe(200);
  });

  test('a reply that could not be started for it is not ended at its own opening fence', async () => {
    const whole = 'Here it is:\n```py\nx = 1\n```\nMore words';
    const { model } = await open('openai', 'tiny', ({ body }) => whole.split(body.stop?.[0])[0]);
    const reply = await model.complete(ask('Go', { prefill: '```py\n', stop: ['\n```'] }), unhurried);
    expect(reply.text).toBe('Here it is:\n```py\nx = 1');
  });

  test("llama.cpp's model is found by its alias, with the server's window, and told not to reason", async () => {
    const listed = { aliases: ['coder'], meta: { n_params: 32e9, n_ctx: 4096, n_ctx_train: 262_144 } };
    const { server, models } = await standIn('openai', {
      models: { 'big.gguf': { listed }, coder: {} },
      reply: () => 'ok',
    });
    const model = await models.open('box:coder');
    expect(model.profile).toMatchObject({ window: 4096, lookups: 4 });
    await model.complete(ask(), unhurried);
    expect(server.requests[0].body.chat_template_kwargs).toEqual({ enable_thinking: false });
  });

  test('a reply that the server gave up is not taken for a whole one', async () => {
    const { model } = await open('openai', 'busy', () => ({ text: 'def f(', finish: 'abort' }));
    expect((await model.complete(ask(), unhurried)).finish).toBe('length');
  });

  test.each([
    [400, "This model's maximum context length is 4096 tokens."],
    [500, 'Cannot truncate prompt with n_keep (5000) >= n_ctx (4096)'],
  ])('a prompt that does not fit names the setting that mends it (%i)', async (status, text) => {
    const { requests, model } = await open('openai', 'short', () => ({ status, text }));
    expect((await problemFrom(model.complete(ask(), unhurried))).message).toMatch(/"profiles".*4096/);
    expect(requests).toHaveLength(1);
  });
});
