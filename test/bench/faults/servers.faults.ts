import { expect, test } from 'vitest';
import { CART_FIX, checkoutState, openTestProject } from '../../support/project';
import { nameOf } from '../../support/script';

const FAULTS = {
  stalls: { text: '', delayMilliseconds: 600_000 },
  'drops mid-stream': { text: '{"summary": "src/cart.js\n```\n<<<<<<< SEARCH', drop: true },
  'rate-limits': { text: 'Too many requests', status: 429, retryAfterSeconds: 1 },
  'talks nonsense': { text: '\u0000}{ ``` <<<<<<< lorem 修复 ]]' },
};
const WIRES = { ollama: 'stand-in', openai: 'stand-in', anthropic: 'claude-sonnet-5-6' };
const PROMPTS = ['summarise', 'diagnose', 'plan', 'code', 'review'];
const cases = Object.keys(FAULTS).flatMap((fault, row) =>
  PROMPTS.map((prompt, column) => [fault, prompt, Object.keys(WIRES)[(row + column) % 3]]),
);

test.for(cases)('a server that %s at "%s" (%s) costs no work', async ([fault, prompt, kind]) => {
  let isBroken = true;
  const usual = prompt === 'code' ? CART_FIX : {};
  const opened = await openTestProject({
    models: { [WIRES[kind]]: {} },
    answers: { [prompt]: () => (isBroken ? FAULTS[fault] : usual) },
  });
  const { server, repository } = opened;
  const { start, act } = await opened.open(
    {
      model: `far:${WIRES[kind]}`,
      servers: [{ name: 'far', kind, url: server.url }],
      caps: { dollars: 2, minutes: fault === 'stalls' ? 0.1 : 5 },
    },
    repository.root,
    'a-key',
  );
  const before = checkoutState(repository);
  const passGates = async (view) => {
    const gates = { question: { type: 'answer', text: '' }, candidates: { type: 'pickFiles', paths: [] } };
    while (view.job.status === 'waiting')
      view = await act(view, gates[view.job.cursor.stage] ?? { type: 'approve' });
    return view;
  };

  const hit = await passGates(await start());
  expect(server.requests.map(nameOf)).toContain(prompt);
  expect(checkoutState(repository)).toEqual(before);
  // Nonsense need not stop a job, but it must never pass for a review or a change.
  if (fault !== 'talks nonsense') expect(hit.job.status).toBe('failed');
  if (prompt === 'review') expect(hit.job.work.review?.verdict).not.toBe('passed');
  if (prompt === 'code') expect(hit.changes).toEqual([]);
  if (hit.job.status !== 'failed') return;

  isBroken = false;
  const asked = server.requests.length;
  const { job, changes } = await passGates(
    await act(hit, { type: 'resume', caps: { dollars: 2, minutes: 5 } }),
  );
  expect(job.status).toBe('ready');
  expect(changes.map(({ path }) => path)).toEqual(['src/cart.js']);
  const earlier = PROMPTS.slice(0, PROMPTS.indexOf(prompt));
  expect(server.requests.slice(asked).filter((request) => earlier.includes(nameOf(request)))).toEqual([]);
});
