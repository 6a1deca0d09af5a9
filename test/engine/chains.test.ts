/** @module-tag slow */
import { expect, test } from 'vitest';
import { patchOf } from '../../src/app/jobs/changes';
import { chainOf, wayOf } from '../support/chains';
import { CART_FIX, CART_ISSUE, openTestProject } from '../support/project';
import { continuing, edit, task } from '../support/script';
import { TESTED_SHOP } from '../support/tested-shop';

const objection = (text) => ({ summary: 'Not yet.', notes: [{ path: 'src/cart.js', line: 3, text }] });
const counting = (from, to) =>
  edit('src/cart.js', `  return items.length${from};`, `  return items.length${to};`);
const THREE_CHANGES = [CART_FIX, counting('', ' + 0'), counting(' + 0', ' * 1')];
const ALLOW = { type: 'allowCommands', allow: 'job' };

test('a Duet loops back with the notes, then passes, with no plan to approve', async () => {
  const { start, prompts } = await openTestProject({
    answers: { code: THREE_CHANGES, review: [objection('Count too.'), {}] },
  });
  const view = await start(CART_ISSUE, { chain: 'Duet' });
  expect(wayOf(view)).toBe('code review code review');
  expect(view.job).toMatchObject({ status: 'ready', work: { notes: [], review: { verdict: 'passed' } } });
  expect(prompts('code')[1]).toContain('From the reviewer, on src/cart.js:3: Count too.');
  expect(view.changes[0].hunks).toHaveLength(2);
  expect(view.attempts.map(({ move }) => move)).toEqual([
    'On to locate.',
    'On to “code”.',
    'Passed, so on to “review”.',
    'Changes were requested, so back to “code” for round 2 of 3.',
    'Passed, so on to “review”.',
    'Passed, so on to delivery.',
  ]);
});

test('a Duet that hits the round limit offers its change with the notes open', async () => {
  const { start } = await openTestProject({ answers: { code: THREE_CHANGES, review: objection('No.') } });
  const view = await start(CART_ISSUE, { chain: 'duet' });
  expect(wayOf(view)).toBe('code review code review code review');
  expect(view.job).toMatchObject({
    status: 'ready',
    work: { notes: [{ text: 'No.' }], review: { verdict: 'changes-requested' } },
  });
  expect(view.attempts.at(-1).move).toBe(
    'Changes were requested, but round 3 was the last, so on to delivery.',
  );
});

test('a Duet on a small model rewrites the located function, and its review is inconclusive', async () => {
  const fixed =
    'export function cartTotal(items) {\n  let total = 0;\n  for (const item of items) total += item.price * item.quantity;\n  return total;\n}\n```';
  const { start } = await openTestProject({
    models: { 'stand-in': { parameters: 1e9 } },
    answers: { rewrite: (request) => ({ text: continuing(request, fixed) }), code: 'Not this prompt.' },
  });
  const view = await start(CART_ISSUE, { chain: 'duet', pinned: ['src/cart.js'] });
  expect(wayOf(view)).toBe('code review');
  expect(view.job).toMatchObject({ status: 'ready', work: { review: { verdict: 'inconclusive' } } });
  expect(await patchOf(view.job)).toContain('item.price * item.quantity');
  expect(view.attempts.at(-1).move).toBe('It came to no result, so on to delivery.');
});

test('Quick keeps to the located files, runs the tests, and closes a note once it is dealt with', async () => {
  const stray = edit('src/link.js', "  return link.target ?? '_top';", '  return link.target;');
  const { start, act } = await openTestProject({
    files: TESTED_SHOP,
    answers: { code: [CART_FIX + stray, CART_FIX, counting('', ' + 0')] },
  });
  const asking = await start(CART_ISSUE, { chain: 'quick' });
  expect(asking.job).toMatchObject({ cursor: { stage: 'scope' }, work: { requested: ['src/link.js'] } });
  const ready = await act(await act(asking, { type: 'widen', paths: [] }), ALLOW);
  expect(ready.job).toMatchObject({ status: 'ready', work: { proof: { result: 'tests-pass' } } });
  const again = await act(ready, { type: 'requestChanges', instruction: 'Count too.' });
  expect(again.job).toMatchObject({ status: 'ready', work: { notes: [], proof: { result: 'tests-pass' } } });
  expect(again.changes[0].hunks).toHaveLength(2);
});

test('a Team whose reviewer never agrees still proves its last change', async () => {
  const { approved, act } = await openTestProject({
    files: TESTED_SHOP,
    answers: { code: THREE_CHANGES, review: objection('No.') },
  });
  const view = await act(await approved(CART_ISSUE, { chain: 'team' }), ALLOW);
  expect(wayOf(view)).toBe('plan approval code review code review code review verify commands verify');
  expect(view.job.work).toMatchObject({
    proof: { result: 'tests-pass' },
    review: { verdict: 'changes-requested' },
    notes: [{ text: 'No.' }],
  });
  expect(await patchOf(view.job)).toContain('items.length * 1');
});

test('a later coder goes over the whole change once, may leave it, and outdates the proof if it does not', async () => {
  const { approved, act, prompts } = await openTestProject({
    files: TESTED_SHOP,
    answers: {
      plan: { tasks: [task('One', { 'src/cart.js': [] }), task('Two', { 'src/cart.js': [] })] },
      code: [CART_FIX, counting('', ' + 0'), 'NO CHANGE NEEDED', counting(' + 0', ' * 1')],
    },
  });
  const chain = chainOf('planner', 'coder', 'coder', 'verify', 'coder');
  const view = await act(await approved(CART_ISSUE, { chain }), ALLOW);
  expect(wayOf(view)).toBe('plan approval code code code verify commands verify code');
  expect(prompts('code')[2]).toContain('## Your task\nGo over the change');
  expect(await patchOf(view.job)).toContain('items.length * 1');
  expect(view.job.status).toBe('ready');
  expect(view.job.work.proof).toBeUndefined();
});

test('a step has its own model, prompt and time-out', async () => {
  const { start, requestsFor, prompts } = await openTestProject({
    models: { 'stand-in': {}, strict: {} },
    answers: {
      code: THREE_CHANGES,
      review: [objection('Mind $plan and {{code}}.'), {}, { text: '', delayMilliseconds: 600_000 }],
    },
  });
  const chain = chainOf(
    { role: 'coder', prompt: 'Spend $$5 on this.\n$review' },
    { role: 'reviewer', model: 'ollama:strict', prompt: '${summary}' },
    { role: 'reviewer', id: 'last look', timeoutMinutes: 0.005 },
  );
  const { job, actions } = await start(CART_ISSUE, { chain });
  expect(prompts('code')[1]).toMatch(
    /Spend \$5 on this.\nNot yet.\n\n- From the reviewer.*: Mind \$plan and \{\{code\}\}.$/,
  );
  expect(requestsFor('review')[0].model).toBe('strict');
  expect(prompts('review')[0]).toMatch(/Changed so far: src\/cart.js$/);
  expect(job.problem.message).toContain('Step "last look" was stopped at its time-out');
  expect(actions).toEqual(expect.arrayContaining(['resume', 'offer']));
});
