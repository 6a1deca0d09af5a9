import { describe, expect, test, vi } from 'vitest';
import { ask, openOn, problemFrom, standIn, TOOLS, turnAfter, unhurried } from './support';

const first = ask('Fix it', { tools: TOOLS });

describe('a model that is not listed by its name', () => {
  test.each(['openai', 'anthropic'])('works on a server of kind %s that has no list', async (kind) => {
    const { models } = await standIn(kind, { unlisted: true, reply: () => 'ok' });
    expect((await (await models.open('box:stand-in')).complete(ask(), unhurried)).text).toBe('ok');
    expect(await models.listing('box', kind)).toEqual({ provider: 'box', kind, hosted: true, models: [] });
    const absent = await models.open('box:absent');
    expect((await problemFrom(absent.complete(ask(), unhurried))).message).toContain('no model named absent');
  });

  test.each([
    ['gemini-2.5-pro', 'models/gemini-2.5-pro'],
    ['my-deployment', 'gpt-4o'],
  ])('%s works where the list says %s', async (name, id) => {
    const { model } = await openOn('completions', () => 'ok', { name, listed: { id } });
    expect((await model.complete(ask(), unhurried)).text).toBe('ok');
  });
});

test('a model that is served only on the responses route is asked there from then on', async () => {
  const usage = { inputTokens: 1000, cacheRead: 9000, outputTokens: 100 };
  const { model, requests } = await openOn('responses', () => ({ text: 'ok', usage }), {
    name: 'gpt-5-codex',
  });
  await model.complete(first, unhurried);
  const reply = await model.complete({ ...first, effort: 'high' }, unhurried);
  expect(requests.map(({ route }) => route)).toEqual([
    '/v1/chat/completions',
    '/v1/responses',
    '/v1/responses',
  ]);
  expect(requests[2].body).toMatchObject({
    store: false,
    include: ['reasoning.encrypted_content'],
    reasoning: { effort: 'high' },
    prompt_cache_key: requests[1].body.prompt_cache_key,
    tools: Array(3).fill({ strict: false }),
  });
  expect(reply.usage).toEqual({
    inputTokens: 10_000,
    cachedTokens: 9000,
    outputTokens: 100,
    dollars: 0.003375,
  });
});

test('a conversation keeps one cache key, which no other has', async () => {
  const calls = [{ name: 'test', input: {} }];
  const { model, requests } = await openOn('completions', () => ({ calls }), { name: 'gpt-5' });
  await model.complete(turnAfter(first, await model.complete(first, unhurried)), unhurried);
  await model.complete(ask('Other', { tools: TOOLS }), unhurried);
  const [one, same, other] = requests.map(({ body }) => body.prompt_cache_key);
  expect([one === same, one === other]).toEqual([true, false]);
});

test('content that is a list of parts counts without its reasoning', async () => {
  const deltas = [
    { content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'Drop it?' }] }] },
    { content: [{ type: 'text', text: 'Keep it.' }] },
  ];
  const { model } = await openOn('completions', () => ({ deltas }));
  expect((await model.complete(ask(), unhurried)).text).toBe('Keep it.');
});

test("Gemini's calls, which have no index, go back with their signatures", async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const called = { id: '', function: { name: 'test', arguments: '{}' } };
  const deltas = [{ tool_calls: [{ ...called, extra_content }, called] }];
  const { model, requests } = await openOn('completions', () => ({ deltas }), { name: 'gemini-2.5-pro' });
  const reply = await model.complete(first, unhurried);
  await model.complete(turnAfter(first, reply), unhurried);
  await model.complete(turnAfter(first, { ...reply, reasoning: undefined }), unhurried);
  const signatures = ({ body }) =>
    body.messages[1].tool_calls.map((call) => call.extra_content?.google.thought_signature);
  expect(requests.slice(1).map(signatures)).toEqual([
    ['signed', undefined],
    ['skip_thought_signature_validator', undefined],
  ]);
});

test("OpenRouter's reasoning goes back in whole blocks", async () => {
  const piece = (more) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
  const deltas = [piece({ text: 'Let me ' }), piece({ text: 'see.' }), piece({ signature: 'signed' })];
  const { model, requests } = await openOn('completions', () => ({
    deltas,
    calls: [{ name: 'test', input: {} }],
  }));
  await model.complete(turnAfter(first, await model.complete(first, unhurried)), unhurried);
  expect(requests[1].body.messages[1]).toMatchObject(piece({ text: 'Let me see.', signature: 'signed' }));
});

test("Mistral gets ids of its own form for another model's calls", async () => {
  const { model, requests } = await openOn('completions', () => 'ok', { name: 'devstral' });
  const calls = [{ id: 'toolu_01A09q90qw90lq917835lq9', name: 'test', input: '{}' }];
  await model.complete(turnAfter(first, { text: '', calls }), unhurried);
  const [, { tool_calls }, { tool_call_id }] = requests[0].body.messages;
  expect(tool_call_id).toMatch(/^[a-z\d]{9}$/);
  expect(tool_calls[0].id).toBe(tool_call_id);
});

test("what the environment holds for OpenAI's own service goes to no other server", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'private-key');
  vi.stubEnv('OPENAI_ORG_ID', 'private-organisation');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Token: private-token');
  const { server, models } = await standIn('openai', { reply: () => 'ok' }, { key: '' });
  await (await models.open('box:stand-in')).complete(ask(), unhurried).finally(() => vi.unstubAllEnvs());
  expect(JSON.stringify(server.requests[0].headers)).not.toMatch(/private|authorization/);
});

describe('prices', () => {
  test.each([
    ['anthropic', 'claude-sonnet-5', 2, 10],
    ['anthropic', 'claude-opus-5-5', 4, 20],
    ['anthropic', 'claude-opus-4-5', 5, 25],
    ['anthropic', 'claude-fable-5-1', 10, 50],
    ['anthropic', 'claude-fable-5-2', 8, 40],
    ['anthropic', 'claude-mythos-5', 10, 50],
    ['completions', 'openai/gpt-5', 1.25, 10],
    ['completions', 'gemini-2.5-pro', 1.25, 10],
  ])('on %s, %s costs %d and %d', async (wire, name, input, output) => {
    const { profile } = (await openOn(wire, undefined, { name })).model;
    expect(profile).toMatchObject({ price: { input, output }, window: 200_000, replyTokens: 32_000 });
  });

  test('a window ends where a dearer rate would start', async () => {
    const { model } = await openOn('anthropic', undefined, { name: 'claude-haiku-5-5', window: 1e6 });
    expect(model.profile.window).toBe(100_000);
  });

  test("a server's own prices and abilities come first, and a local model is free", async () => {
    const listed = {
      pricing: { prompt: '0.000002', completion: '0.000004', input_cache_read: '0.000001' },
      supported_parameters: [],
      architecture: { input_modalities: ['text', 'image'] },
    };
    expect((await openOn('completions', undefined, { name: 'gpt-5', listed })).model.profile).toMatchObject({
      price: { input: 2, output: 4, cachedInput: 1 },
      tools: 'text',
      images: true,
    });
    expect(
      (await openOn('completions', undefined, { name: 'gpt-oss-20b' })).model.profile.price,
    ).toBeUndefined();
  });

  test('a window in a hosted name is not taken for its size', async () => {
    const { model } = await openOn('completions', undefined, { name: 'claude-sonnet-4-5-1m' });
    expect(model.profile).toMatchObject({ small: false, window: 200_000, tools: 'native' });
  });
});
