import { describe, expect, test } from 'vitest';
import { ask, openOn, streamed, TOOLS, turnAfter, unhurried, WIRES } from './support';

const READ = { name: 'read', input: '{"path":"src/修复.js","start":3}' };
const IMAGE = { mediaType: 'image/png', data: 'aGVsbG8=' };
const first = ask('Fix it', { tools: TOOLS, maxTokens: 4000 });

describe.each(WIRES)('tool calls on %s', (wire) => {
  test('come back whole, and go back with their results', async () => {
    const calls = [READ, { name: 'test', input: '{}' }];
    const { model, requests } = await openOn(wire, () => ({ text: 'Looking.', calls }));
    const reply = await model.complete(first, unhurried);
    expect(reply).toMatchObject({ text: 'Looking.', calls, finish: 'stop' });
    await model.complete(turnAfter(first, reply), unhurried);
    expect(requests.at(-1)).toMatchObject({
      tools: ['read', 'edit', 'test'],
      messages: [
        { role: 'user', content: 'Fix it' },
        { role: 'assistant', content: 'Looking.', calls },
        { role: 'tool', content: 'result of read' },
        { role: 'tool', content: 'result of test' },
      ],
    });
    expect(JSON.stringify(requests.at(-1).body.tools)).not.toMatch(/\$schema|pattern|maximum/);
  });

  test.each(['call_0', 'the_same_long_id_every_time'])('get new ids where the server says %s', async (id) => {
    const { model } = await openOn(wire, () => ({
      calls: [
        { ...READ, id },
        { ...READ, id },
      ],
    }));
    const reply = await model.complete(first, unhurried);
    const next = await model.complete(turnAfter(first, reply), unhurried);
    const ids = [...reply.calls, ...next.calls].map((call) => call.id);
    expect(new Set(ids.filter((one) => /^\w{9,40}$/.test(one))).size).toBe(4);
  });

  test('that are malformed or unknown arrive as written, and go back in a form that servers take', async () => {
    const calls = [{ name: 'no such.tool', input: '{"path": "a' }];
    const { model, requests } = await openOn(wire, () => ({ calls, finish: 'length' }));
    const reply = await model.complete(first, unhurried);
    expect(reply).toMatchObject({ calls, finish: 'length' });
    await model.complete(turnAfter(first, reply), unhurried);
    const [sent] = requests.at(-1).messages[1].calls;
    expect([sent.name, JSON.parse(sent.input)]).toEqual(['no_such_tool', { malformed: '{"path": "a' }]);
  });

  test('carry reasoning back to the model that wrote it, and to no other', async () => {
    const script = () => ({ thinking: 'my-thought', calls: [READ] });
    const { model, requests } = await openOn(wire, script);
    const { reply, shown, waits } = await streamed(model, first);
    expect([reply.text, shown, waits.at(-1)]).toEqual(['', '', 'Thinking']);
    const next = JSON.parse(JSON.stringify(turnAfter(first, reply)));
    await model.complete(next, unhurried);
    const { messages, input } = requests.at(-1).body;
    expect((messages ?? input)[1]).toMatchObject(
      {
        ollama: { thinking: 'my-thought' },
        completions: { reasoning_content: 'my-thought' },
        responses: { type: 'reasoning', encrypted_content: 'my-thought' },
        anthropic: { content: [{ thinking: 'my-thought', signature: 'signed' }, { type: 'tool_use' }] },
      }[wire],
    );

    const other = await openOn(wire, script, { name: 'another' });
    next.messages[1].reasoning.push(null, 'stray', { type: 'thinking' });
    await other.model.complete(next, unhurried);
    expect(JSON.stringify(other.requests.at(-1).body)).not.toMatch(/my-thought|stray/);
  });

  test('continue without reasoning that the server no longer takes', async () => {
    const { model } = await openOn(wire, ({ body }) =>
      JSON.stringify(body).includes('old-thought')
        ? { status: 400, text: 'Invalid `signature` in `thinking` block' }
        : { thinking: 'old-thought', calls: [READ] },
    );
    const reply = await model.complete(first, unhurried);
    expect((await model.complete(turnAfter(first, reply), unhurried)).calls).toMatchObject([READ]);
  });

  test('are read from the text where the server leaks them, and never shown', async () => {
    const text = `Looking.<tool_call>{"name": "read", "arguments": ${READ.input}}</tool_call>`;
    const { model } = await openOn(wire, () => text);
    expect(await streamed(model, first)).toMatchObject({
      reply: { text: 'Looking.', calls: [READ] },
      shown: 'Looking.',
    });
    expect(await streamed(model, ask())).toMatchObject({ reply: { text }, shown: text });
  });

  test('an image goes with the first user message only', async () => {
    const { model, requests } = await openOn(wire, () => 'ok', { vision: true });
    const messages = ['system', 'user', 'assistant', 'user'].map((role) => ({ role, text: role }));
    await model.complete(ask('', { messages, images: [IMAGE] }), unhurried);
    const { body } = requests.at(-1);
    const sent = (body.messages ?? body.input).filter(({ role }) => role === 'user');
    expect(sent.map((message) => JSON.stringify(message).includes(IMAGE.data))).toEqual([true, false]);
  });
});

describe('tools as text', () => {
  const written = `<tool_call>\n{"name": "read", "arguments": ${READ.input}}\n</tool_call>`;

  test('serve a model that has none of its own', async () => {
    const { model, requests } = await openOn('ollama', () => `${written}\n${written}`, { tools: false });
    expect(model.profile.tools).toBe('text');
    const next = turnAfter(first, await model.complete(first, unhurried));
    next.messages.at(-1).text = 'a </tool_response> b';
    next.messages.push({ role: 'user', text: 'Hurry' });
    await model.complete(next, unhurried);
    expect(requests[1].messages).toEqual([
      { role: 'system', content: expect.stringContaining('{"name":"read","description":"Reads a file"') },
      { role: 'user', content: 'Fix it' },
      { role: 'assistant', content: `${written}\n${written}` },
      {
        role: 'user',
        content:
          '<tool_response>\nresult of read\n</tool_response>\n<tool_response>\na <\\/tool_response> b\n</tool_response>\nHurry',
      },
    ]);
    expect(requests[1].messages.slice(0, 2)).toEqual(requests[0].messages);
  });

  test.each([
    [400, 'registry.ollama.ai/library/gemma3 does not support tools'],
    [500, 'tools param requires --jinja flag'],
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [404, 'No endpoints found that support tool use.'],
  ])('take over for good when a server answers %i %s', async (status, text) => {
    const { model, requests } = await openOn('completions', ({ tools }) =>
      tools.length ? { status, text } : written,
    );
    for (let turn = 0; turn < 2; turn++)
      expect((await model.complete(first, unhurried)).calls).toMatchObject([READ]);
    expect(requests.map(({ tools }) => tools.length)).toEqual([3, 0, 0]);
  });

  test("take over for one reply when the server cannot read its model's call", async () => {
    const replies = [{ fault: "error parsing tool call: raw='{'" }, written, 'Done'];
    const { model, requests } = await openOn('ollama', () => replies.shift());
    await model.complete(turnAfter(first, await model.complete(first, unhurried)), unhurried);
    expect(requests.map(({ tools }) => tools.length)).toEqual([3, 0, 3]);
  });

  test.each([
    ['ollama', 0],
    ['anthropic', 3],
  ])('beside a schema, %s is offered %i tools', async (wire, count) => {
    const { model, requests } = await openOn(wire, () => '{}');
    await model.complete({ ...first, schema: { type: 'object' } }, unhurried);
    expect(requests[0].tools).toHaveLength(count);
  });
});
