import { expect, test } from 'vitest';
import { ask } from '../../../src/app/chat/ask';
import { createStack } from '../../../src/app/stacks/stacks';
import { estimateMessages } from '../../../src/models/budget';
import { COINBOX_ISSUE, withCoinbox } from '../../research/support';
import { openTestProject, SHOP } from '../../support/project';
import { calls, nameOf, resultsIn } from '../../support/script';

const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;

async function openChat(chat, { files = SHOP, models = undefined } = {}) {
  const opened = await openTestProject({ files, models, answers: { chat } });
  const { id } = createStack(opened.project, [{ type: 'import', text: 'Count quantities' }]);
  const say = (question: string, options = {}) =>
    ask(opened.project, id, question, { signal: new AbortController().signal, ...options });
  return { ...opened, id, say };
}

test('citations are checked, the rest stays text, and tasks are proposed', async () => {
  const reply = [
    'See `src/cart.js:1-5`, (receipt.js:3) and `docs/read me.txt`.',
    'Not src/cart.js:99, src/ghost.js:1, `../../etc/passwd`, `.env`, localhost:3000 or [run](command:noop).',
    '```js\n// src/cart.js:2\n```',
    '<task>\nMultiply by quantity\nIn `cartTotal`.\n</task>\n<task>Pause: check the prices</task>',
  ].join('\n');
  const files = { ...SHOP, '.env': 'A=1\n', 'docs/read me.txt': 'Hello\n' };
  const { say, prompts, project, id } = await openChat(reply, { files });
  const turn = await say('Where does cartTotal add up the prices?');
  const ofKind = (kind: string) => turn.pieces.filter((piece) => piece.kind === kind);

  expect(prompts('chat')[0]).toContain('3|   for (const item of items) total += item.price;');
  expect(prompts('chat')[0]).toContain('1. Count quantities');
  expect(ofKind('citation').map(({ place }) => place)).toEqual([
    { path: 'src/cart.js', start: 1, end: 5 },
    { path: 'src/receipt.js', start: 3, end: 3 },
    { path: 'docs/read me.txt' },
  ]);
  expect(ofKind('unfounded').map(({ text }) => text)).toEqual(['src/cart.js:99', 'src/ghost.js:1']);
  expect(ofKind('text').at(-1).text).toBe(
    ', `../../etc/passwd`, `.env`, localhost:3000 or [run](command:noop).',
  );
  expect(ofKind('code')).toEqual([{ kind: 'code', text: '// src/cart.js:2' }]);
  expect(turn.proposals).toEqual([
    { kind: 'task', text: 'Multiply by quantity\nIn `cartTotal`.' },
    { kind: 'pause', text: 'check the prices' },
  ]);
  expect(project.store.stacks.turns(id)).toEqual([turn]);
});

test('a capable model may look up code that the search missed, and only its answer is kept', async () => {
  const { say, requestsFor } = await openChat(
    [
      calls(['read', { path: 'src/link.js', start: 1, end: 3 }], ['search', { query: 'no such words' }]),
      'See src/link.js:2.',
    ],
    { models: { 'stand-in': { parameters: 32e9, window: 32768 } } },
  );
  const turn = await say('Where does cartTotal add up the prices?');
  expect(resultsIn(requestsFor('chat')[1]).join()).toMatch(/2\| {3}return link\.target[^]*No line contains/);
  expect(turn).toMatchObject({ ending: 'answered', reply: 'See src/link.js:2.' });
  expect(turn.shown).toContainEqual({ path: 'src/link.js', start: 1, end: 3 });
});

test('a long chat fits the window, oldest turns out first, and no secret is sent or kept', async () => {
  const files = { ...SHOP, 'src/config.js': `export const cartToken = '${SECRET}';\n` };
  const { say, requestsFor } = await openChat(`It is ${SECRET}. ${'More words. '.repeat(250)}`, { files });
  for (const number of ['one', 'two', 'three']) await say(`Question ${number}: what is cartToken?`);
  const turn = await say(`Is cartToken ${SECRET}? ${'日志 '.repeat(20_000)}`);

  const { messages, body } = requestsFor('chat').at(-1);
  const tokens = estimateMessages(messages.map(({ role, content }) => ({ role, text: content })));
  expect(tokens + body.options.num_predict).toBeLessThanOrEqual(body.options.num_ctx);
  expect(messages[1].content).toContain('Question three');
  expect(messages[1].content).not.toContain('Question one');
  expect(turn.notices).toContain('Part of your question was left out to fit the model’s window.');
  expect(
    JSON.stringify([requestsFor('chat').map((request) => request.body), turn.reply, turn.pieces]),
  ).not.toContain(SECRET);
  expect(messages[1].content).toContain("cartToken = '[REDACTED]'");
});

test('an answer links the documentation that it was shown, and no other', async () => {
  const { say, prompts } = await openChat('Round it first [1]. See also [9] and https://example.invalid.', {
    files: withCoinbox(),
  });
  const turn = await say(COINBOX_ISSUE);
  expect(prompts('chat')[0]).toMatch(/<research untrusted="true">\s*\[1\] coinbox/);
  expect(turn.documents).toMatchObject([{ number: 1, source: 'installed' }]);
});

test('stopping closes the request and keeps what had arrived; a refusal is stored with the question', async () => {
  const { say, requestsFor } = await openChat([
    { text: 'See src/cart.js:1 ', endless: true },
    { text: 'out of memory', status: 400 },
  ]);
  const stop = new AbortController();
  const onProgress = ({ text }) => text && stop.abort();
  const turn = await say('What is cartTotal?', { signal: stop.signal, onProgress });
  await requestsFor('chat')[0].closed;
  expect(turn).toMatchObject({ ending: 'cancelled', pieces: [{ text: 'See ' }, { kind: 'citation' }] });
  expect(await say('And now?')).toMatchObject({
    question: 'And now?',
    ending: 'failed',
    problem: { message: expect.stringContaining('out of memory') },
  });
});

test('a question goes ahead of an urgent job that was waiting for the same server', async () => {
  const [first, queued] = [Promise.withResolvers<string>(), Promise.withResolvers<void>()];
  const { say, server, project, queue, settle } = await openChat([() => first.promise, 'Second.']);
  const blocking = say('What is cartTotal?');
  await expect.poll(() => server.requests.length, { timeout: 60_000 }).toBe(1);

  project.events.on('activity', ({ label }) => /queued behind/i.test(label) && queued.resolve());
  const job = settle((await queue(undefined, {}, { priority: 'urgent' })).id);
  await queued.promise;
  await say('And itemCount?', {
    onProgress: ({ label }) => /queued behind/i.test(label) && first.resolve('First.'),
  });
  await Promise.all([blocking, job]);
  expect(server.requests.slice(0, 3).map(nameOf)).toEqual(['chat', 'chat', 'summarise']);
});
