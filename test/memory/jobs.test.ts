import { expect, test } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { CART_FIX, CART_ISSUE, openTestProject } from '../support/project';
import { calls, resultsIn } from '../support/script';

const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;
const local = { memory: { backend: 'local' } };
const decideAll = ({ changes }, decision) => ({
  type: 'decide',
  decisions: Object.fromEntries(changes.flatMap(({ hunks }) => hunks.map(({ id }) => [id, decision]))),
});
const soon = (read) => expect.poll(read, { timeout: 20_000 });

test('an accepted job becomes memories and an example for the next, even once it is discarded', async () => {
  const { project, open, start, act, prompts, server } = await openTestProject({ settings: local });
  const planned = await act(await start(`${CART_ISSUE} Log in with ${SECRET}.`), {
    type: 'replan',
    instruction: `Keep it in cents; ${SECRET}`,
  });
  const ready = await act(planned, { type: 'approve' });
  expect(prompts('code')[0]).not.toMatch(/<examples|<memory|memory_/);
  await act(ready, decideAll(ready, 'accepted'));
  // Closing at once, as the command line does, loses nothing.
  await project.close();

  const next = await open();
  await actOnJob(next.project, ready.job.id, { type: 'discard' });
  const { memories, links } = await next.project.knowledge.memory.export();
  expect(memories.map(({ kind, text }) => [kind, text]).sort()).toEqual([
    [
      'decision',
      'On "The total ignores quantities":\nThe author had the plan changed: Keep it in cents; [REDACTED]',
    ],
    ['fixed-bug', expect.stringMatching(/^The total ignores quantities\nFiles: src\/cart.js\nProblem: /)],
  ]);
  expect(links).toHaveLength(1);

  const { job, attempts } = await next.approved('`cartTotal` gives a wrong total for a quantity of zero');
  expect(job.work.examples).toMatchObject([
    { title: 'The total ignores quantities', paths: ['src/cart.js'] },
  ]);
  expect(prompts('code')[1]).toMatch(
    /<examples untrusted="true">[^]*\+ {2}for .* \* item.quantity;[^]*<\/examples>/,
  );
  for (const prompt of [prompts('plan')[2], prompts('code')[1]])
    expect(prompt).toMatch(/<memory untrusted="true">[^]*Keep it in cents[^]*<\/memory>/);
  expect(attempts.find(({ cursor }) => cursor.stage === 'code').notices).toContainEqual(
    expect.stringContaining('Example for the coder'),
  );
  expect(JSON.stringify(server.requests.map(({ body }) => body))).not.toContain(SECRET);

  const issue = { id: 'new', about: CART_ISSUE, paths: ['src/cart.js'] };
  const { examples } = next.project.knowledge;
  expect(examples(issue)).toHaveLength(1);
  expect(examples({ ...issue, about: 'Links open in the same tab' })).toEqual([]);
  expect((await open({ examples: false })).project.knowledge.examples(issue)).toEqual([]);
});

test('a change that is rejected after all is no example, and is forgotten', async () => {
  const { project, approved, act } = await openTestProject({ settings: local });
  const { memory, examples } = project.knowledge;
  const similar = () => examples({ id: 'new', about: CART_ISSUE, paths: ['src/cart.js'] });
  const ready = await approved();
  expect(similar()).toEqual([]);
  await act(ready, decideAll(ready, 'accepted'));
  await soon(() => memory.list()).toHaveLength(1);
  await act(ready, decideAll(ready, null));
  expect(similar()).toEqual([]);
  await act(ready, decideAll(ready, 'rejected'));
  await soon(() => memory.list()).toEqual([]);
  expect(similar()).toEqual([]);
});

test('a capable model searches, writes and links through its tools', async () => {
  const id = 'a1b2';
  const { project, approved, requestsFor } = await openTestProject({
    settings: local,
    models: { 'stand-in': { window: 32768, parameters: 32e9 } },
    answers: {
      plan: [calls(['memory_write', { kind: 'decision', text: 'Totals are never cached' }]), {}],
      code: [
        calls(
          ['memory_search', { query: 'wholesale' }],
          ['memory_write', { kind: 'note', text: 'Boxes hold twelve' }],
        ),
        ({ messages }) => {
          const [, from] = /Remembered as \[(\w+)\]/.exec(messages.at(-1).content);
          return calls(['memory_link', { from, to: id, relation: 'applies to' }]);
        },
        CART_FIX,
      ],
    },
  });
  const { memory } = project.knowledge;
  await memory.write({ id, kind: 'note', author: 'user', text: 'Wholesale buyers pay net' });
  expect((await approved()).job.status).toBe('ready');
  expect(resultsIn(requestsFor('code')[1])[0]).toContain(`[${id}] note: Wholesale buyers pay net`);
  const { memories, links } = await memory.export();
  expect(memories.map(({ text }) => text)).toEqual([
    'Boxes hold twelve',
    'Totals are never cached',
    'Wholesale buyers pay net',
  ]);
  expect(links).toEqual([{ from: memories[0].id, relation: 'applies to', to: id }]);
});

test('a memory that cannot be read does not stop a job', async () => {
  const { start } = await openTestProject({ settings: { memory: { backend: 'mcp' } } });
  const { job, attempts } = await start();
  expect(job.cursor.stage).toBe('approval');
  expect(attempts.at(-1).notices).toEqual([expect.stringContaining('continued without memory')]);
});
