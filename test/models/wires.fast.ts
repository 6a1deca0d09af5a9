import { describe, expect, test } from 'vitest';
import { ask, openOn, problemFrom, standIn, TOOLS, unhurried } from './support';

describe('Ollama', () => {
  test('every request sets one window, bounds the reply and forbids silent truncation', async () => {
    const { requests, model } = await openOn('ollama', () => 'ok');
    await model.complete(ask('short'), unhurried);
    await model.complete(ask('修复'.repeat(2000), { maxTokens: 900 }), unhurried);
    const fixed = { truncate: false, shift: false, think: false };
    expect(requests.map(({ body }) => body)).toMatchObject([
      { ...fixed, options: { num_ctx: 8192, num_predict: 200 } },
      { ...fixed, options: { num_ctx: 8192, num_predict: 900 } },
    ]);
  });

  test("sampling is the model's own, without penalties for repetition", async () => {
    const { requests, model } = await openOn('ollama', () => 'ok');
    for (const temperature of [undefined, 0]) await model.complete(ask('Go', { temperature }), unhurried);
    expect(requests.map(({ body }) => body.options.temperature)).toEqual([undefined, 0]);
    expect(requests[0].body.options).toMatchObject({ repeat_penalty: 1, presence_penalty: 0 });
  });

  test.each([
    ['qwen3:8b', {}, [true, false]],
    ['qwen3:8b', { effort: 'none' }, [false, false]],
    ['qwen3:30b', {}, [true, true]],
    ['gpt-oss:20b', { effort: 'low', profiles: { 'box:gpt-oss:20b': { effort: 'high' } } }, ['high', 'low']],
  ])('%s with %j reasons in a usual and a quick step: %j', async (name, settings, think) => {
    const { requests, model } = await openOn('ollama', () => 'ok', { name, settings, thinking: true });
    for (const effort of [undefined, 'none']) await model.complete(ask('Go', { effort }), unhurried);
    expect(requests.map(({ body }) => body.think)).toEqual(think);
  });

  test('what a model can do comes from the server, and so does its size in memory', async () => {
    const { model } = await openOn('ollama', undefined, { vision: true, window: 131_072, bytes: 1e15 });
    expect(model.profile).toMatchObject({ tools: 'native', images: true, window: 8192 });
  });

  test('a prefill starts the reply, and a stop string inside it does not end it', async () => {
    const { requests, model } = await openOn('ollama', () => 'x = 1\n```\nMore words');
    const reply = await model.complete(ask('Go', { prefill: '```py\n', stop: ['```'] }), unhurried);
    expect(requests[0].messages.at(-1)).toEqual({ role: 'assistant', content: '```py\n' });
    expect(reply.text).toBe('```py\nx = 1\n');
  });
});

describe('Anthropic', () => {
  const claude = (reply, more = {}) =>
    openOn('anthropic', reply, { name: 'claude-sonnet-5-6', window: 1_000_000, ...more });

  test('gets the largest profile, and none of the fields that it refuses', async () => {
    const { requests, model } = await claude(() => 'ok');
    expect(model.profile).toMatchObject({ window: 200_000, tools: 'native' });
    const reply = await model.complete(
      ask('Go', { temperature: 0.8, prefill: '```', stop: ['\n```'] }),
      unhurried,
    );
    expect(reply.text).toBe('ok');
    expect(requests[0].body).toEqual({
      model: 'claude-sonnet-5-6',
      max_tokens: 200,
      stream: true,
      messages: [{ role: 'user', content: [{ type: 'text', text: 'Go' }] }],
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
    expect(reply.usage).toEqual({
      inputTokens: 13_000,
      cachedTokens: 10_000,
      outputTokens: 500,
      dollars: 0.014,
    });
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

  test('marks the first turn for caching only when tools promise a second', async () => {
    const { requests, model } = await claude(() => 'ok');
    for (const tools of [TOOLS, []]) await model.complete(ask('Go', { tools }), unhurried);
    expect(requests.map(({ body }) => body.cache_control)).toEqual([{ type: 'ephemeral' }, undefined]);
  });

  test.each([
    [['adaptive'], 'high', { type: 'adaptive' }, 'high'],
    [['adaptive'], 'none', undefined, 'low'],
    [['enabled', 'disabled'], 'medium', { type: 'enabled', budget_tokens: 2000 }, 'medium'],
    [['enabled', 'disabled'], 'none', { type: 'disabled' }, 'low'],
  ])('with the kinds of thinking %j, the effort %s is %j', async (types, effort, thinking, sent) => {
    const thinkingTypes = Object.fromEntries(types.map((type) => [type, { supported: true }]));
    const { requests, model } = await claude(() => 'ok', { thinkingTypes });
    await model.complete(ask('Go', { effort, maxTokens: 4000 }), unhurried);
    expect([requests[0].body.thinking, requests[0].body.output_config.effort]).toEqual([thinking, sent]);
  });

  test('a Claude model of unknown price is not counted as free', async () => {
    const { model } = await claude(() => 'ok', { name: 'claude-next' });
    expect(model.profile.price).toEqual({ input: 10, output: 50, cachedInput: 1 });
  });
});

describe('an OpenAI-compatible server', () => {
  test('is asked again without the fields that it refuses, once', async () => {
    const { requests, model } = await openOn('completions', ({ body }) => {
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
    const { model } = await openOn('completions', ({ body }) => whole.split(body.stop?.[0])[0]);
    const reply = await model.complete(ask('Go', { prefill: '```py\n', stop: ['\n```'] }), unhurried);
    expect(reply.text).toBe('Here it is:\n```py\nx = 1');
  });

  test("llama.cpp's model is found by its alias, with the server's window, and told whether to reason", async () => {
    const listed = { aliases: ['coder'], meta: { n_params: 32e9, n_ctx: 4096, n_ctx_train: 262_144 } };
    const { server, models } = await standIn('openai', {
      models: { 'big.gguf': { listed }, coder: {} },
      reply: () => 'ok',
    });
    const model = await models.open('box:coder');
    expect(model.profile).toMatchObject({ window: 4096, turns: 50 });
    for (const effort of [undefined, 'none']) await model.complete(ask('Go', { effort }), unhurried);
    expect(server.requests.map(({ body }) => body.chat_template_kwargs.enable_thinking)).toEqual([
      true,
      false,
    ]);
  });

  test('a reply that the server gave up is not taken for a whole one', async () => {
    const { model } = await openOn('completions', () => ({ text: 'def f(', finish: 'abort' }));
    expect((await model.complete(ask(), unhurried)).finish).toBe('length');
  });

  test.each([
    [400, "This model's maximum context length is 4096 tokens."],
    [500, 'Cannot truncate prompt with n_keep (5000) >= n_ctx (4096)'],
  ])('a prompt that does not fit names the setting that fixes it (%i)', async (status, text) => {
    const { requests, model } = await openOn('completions', () => ({ status, text }));
    expect((await problemFrom(model.complete(ask(), unhurried))).message).toMatch(/"profiles".*4096/);
    expect(requests).toHaveLength(1);
  });
});
