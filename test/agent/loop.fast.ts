import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { NeedsInput } from '../../src/agent/needs-input';
import { defineTool } from '../../src/agent/tool';
import { estimateMessages, estimateTokens } from '../../src/models/budget';
import { loopWith } from './support';

const toolThat = (run, name = 'echo') =>
  defineTool({
    name,
    description: 'Echoes.',
    input: z.object({ text: z.string() }),
    title: ({ text }) => `Echo ${text}`,
    run,
  });
const echo = toolThat(({ text }) => text);
const results = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;

test('each bad call gets a short, true answer, and the step continues', async () => {
  const tools = [
    echo,
    toolThat(() => Promise.reject(new Error('It broke.')), 'fail'),
    toolThat(() => `${SECRET} ${'word '.repeat(1e5)}end`, 'flood'),
  ];
  const { result, requests } = await loopWith(
    [
      [
        ['shell'],
        ['echo', '{"text": "cut'],
        ['echo', { text: 3 }],
        ['fail', { text: '' }],
        ['flood', { text: '' }],
      ],
      {
        calls: [
          ['echo', JSON.stringify('{"text": "twice", "more": null}')],
          ['echo', { text: 'half' }],
        ],
        finish: 'length',
      },
      'Done.',
    ],
    { tools },
  );
  expect(result).toEqual({ value: 'Done.' });
  expect(results(requests[2])).toEqual([
    'There is no tool named "shell". Your tools: echo, fail, flood.',
    'The arguments are not a valid JSON object, so nothing was done. echo takes text.',
    expect.stringMatching(/^Nothing was done[^]*expected string/),
    'It broke.',
    expect.stringMatching(/^\[REDACTED\] word[^]{100,9000}end$/),
    'twice',
    expect.stringContaining('cut off at its limit, so this call was not made'),
  ]);
});

test('each request begins with the last, and each message is stored once', async () => {
  const { requests, stored } = await loopWith(
    [(_, turn) => (turn <= 20 ? [['echo', { text: `turn ${turn}` }]] : 'Done.')],
    { tools: [echo] },
  );
  expect(requests).toHaveLength(21);
  for (const [index, { messages, tools }] of requests.slice(1).entries()) {
    expect(messages.slice(0, -2)).toEqual(requests[index].messages);
    expect(tools).toEqual(requests[0].tools);
  }
  expect(stored.map(({ messages }) => messages.length)).toEqual([2, ...Array(20).fill(0)]);
});

test('a model that repeats itself is told so, then made to finish', async () => {
  const judge = () => ({ feedback: 'Nothing changed.', summary: 'It made no change.' });
  const { result, requests } = await loopWith([[['echo', { text: 'again' }]]], { tools: [echo], judge });
  expect(results(requests[2]).map((text) => text.includes('this very call'))).toEqual([false, true]);
  expect(requests).toHaveLength(5);
  expect(requests[4].messages.at(-1).text).toContain('last reply');
  expect(result).toEqual({ gaveUp: 'It kept repeating a call. It made no change.' });
});

test('looking again after a change is no repeat', async () => {
  const change = toolThat(({ text }) => ({ text, diff: '+' }), 'change');
  const { requests } = await loopWith(
    [
      (_, turn) =>
        turn < 8
          ? [
              ['change', { text: `${turn}` }],
              ['echo', { text: 'look' }],
            ]
          : 'Done.',
    ],
    { tools: [echo, change] },
  );
  expect(requests).toHaveLength(8);
  expect(results(requests[7]).join()).not.toContain('this very call');
});

test('turns and tries are bounded, and only a reply that must be the answer is held to the schema', async () => {
  const schema = { type: 'object' };
  const endless = await loopWith([(_, turn) => [['echo', { text: `${turn}` }]]], {
    tools: [echo],
    schema,
    profile: { turns: 6 },
  });
  expect(endless.requests.map((request) => request.schema)).toEqual([...Array(5).fill(undefined), schema]);

  const judge = () => ({ feedback: 'No.', summary: 'Unusable.', needsForm: true });
  const { result, requests } = await loopWith(['Certainly!'], { tools: [echo], schema, judge });
  expect(requests.map((request) => request.schema)).toEqual([undefined, schema, schema]);
  expect(result).toEqual({ gaveUp: 'Unusable.' });
});

test('every request fits the window, and keeps the task, the user’s words and the last result', async () => {
  const sizes = fc.array(fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1, maxLength: 4 }), {
    minLength: 8,
    maxLength: 12,
  });
  const flood = toolThat(({ text }) => `start ${text} ${'item, '.repeat(Number(text.split(':')[1]))}`);
  let compacted = 0;
  await fc.assert(
    fc.asyncProperty(sizes, fc.constantFrom(8192, 16_384), async (turns, window) => {
      const replies = turns.map((each, turn) =>
        each.map((size, call) => ['echo', { text: `${turn}.${call}:${size}` }]),
      );
      const prompt = (tokens) => ({ text: `The task. ${'word '.repeat(tokens - 10)}`, leftOut: [] });
      const { requests, notices } = await loopWith([...replies, 'Done.'], {
        tools: [flood],
        prompt,
        instructions: ['Keep it in cents.'],
        profile: { window },
      });
      compacted += notices.length;
      for (const [turn, { messages, tools }] of requests.entries()) {
        expect(estimateMessages(messages) + estimateTokens(JSON.stringify(tools)) + 2048).toBeLessThanOrEqual(
          window,
        );
        const text = messages.map((message) => message.text).join();
        expect(text).toMatch(/The task\.[^]*Keep it in cents/);
        if (turn > 0) expect(text).toContain(`start ${turn - 1}.0:`);
      }
    }),
    { numRuns: 6 },
  );
  expect(compacted).toBeGreaterThan(0);
});

test('a step that stopped for the user continues at that call, with its state and without a new request', async () => {
  const made = [];
  let [isAllowed, state] = [false, 0];
  const tools = [
    toolThat(({ text }) => {
      if (text === 'ask' && !isAllowed) throw new NeedsInput('permission', {});
      made.push(text);
      return `${text} ${++state}`;
    }),
  ];
  const task = { tools, state: { save: () => state, restore: async (saved) => void (state = saved) } };
  const first = await loopWith(
    [
      [['echo', { text: 'one' }]],
      [
        ['echo', { text: 'two' }],
        ['echo', { text: 'ask' }],
      ],
    ],
    task,
  );
  expect(first.result.error).toBeInstanceOf(NeedsInput);

  [isAllowed, state] = [true, 0];
  const second = await loopWith(['Done.'], { ...task, earlier: first.stored });
  expect(made).toEqual(['one', 'two', 'ask']);
  expect(second.requests.map(results)).toEqual([['one 1', 'two 2', 'ask 3']]);
  expect(second.requests[0].messages.slice(0, 4)).toEqual(first.requests[1].messages);
  expect(second.stored[0].messages).toEqual([]);
});

test('an instruction that comes during the last reply is still heard', async () => {
  const instructions = [];
  const { result, requests } = await loopWith(
    [() => (instructions.push('Use tabs.'), 'Done.'), 'Done, with tabs.'],
    { tools: [echo], instructions },
  );
  expect(requests[1].messages.at(-1)).toEqual({
    role: 'user',
    text: 'The author says, while you work: Use tabs.',
  });
  expect(result).toEqual({ value: 'Done, with tabs.' });
});

test.each([
  [true, 1, []],
  [false, undefined, ['This model cannot read images.']],
])('a model with images %s is sent %s', async (images, count, said) => {
  const { requests, notices } = await loopWith(['Done.'], {
    images: [{ mediaType: 'image/png', data: 'AAAA' }],
    profile: { images },
  });
  expect([requests[0].images?.length, notices]).toEqual([count, said]);
});
