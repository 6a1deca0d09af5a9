import { expect, test } from 'vitest';
import { chainOf, scriptedAgent } from '../support/chains';
import {
  CLAIM,
  NEW_ASSERTION,
  OLD_TEST,
  OLD_TESTS,
  openOutdatedShop,
  REASON,
  REWRITE,
} from '../support/outdated-shop';
import { CART_FIX, CART_ISSUE, SHOP } from '../support/project';
import { edit } from '../support/script';
import { HEADER, newFile } from '../support/tested-shop';

const FIXED = SHOP['src/cart.js'].replace('item.price', 'item.price * item.quantity');
const CALLED = [{ name: 'charges a line once', path: 'test/cart.test.js', reason: REASON }];

test('at 8K the coder sees the test that it broke, and may rewrite it only by calling it outdated', async () => {
  const { finished, prompts, requestsFor, textOf } = await openOutdatedShop({
    models: { 'stand-in': { window: 8192, parameters: 7e9 } },
    // The first claim comes before any run has shown the test to break.
    answers: { code: [CART_FIX + CLAIM + REWRITE, REWRITE, CLAIM + REWRITE] },
  });
  const view = await finished();
  expect(prompts('code')[1]).toContain(OLD_TEST.trim());
  expect(prompts('code')[1]).toContain('a half fix');
  expect(requestsFor('code')[2].messages.at(-1).content).toContain('without calling it outdated');
  expect(view.job).toMatchObject({
    status: 'ready',
    work: { outdatedTests: CALLED, proof: { result: 'unverified' } },
  });
  expect(textOf(view, 'test/cart.test.js')).toContain(NEW_ASSERTION);
  expect(prompts('review')[0]).toContain('These wait for the author: charges a line once.');
});

test(
  'a fresh candidate sees what the last one broke, and the same fix is not refused as tried',
  { tags: 'slow' },
  async () => {
    const { finished, prompts, textOf } = await openOutdatedShop({
      answers: { code: [CART_FIX, 'NO CHANGE NEEDED', CLAIM + CART_FIX, REWRITE] },
    });
    const view = await finished();
    expect(prompts('code')[2]).toContain(OLD_TEST.trim());
    expect(view.job.cursor).toMatchObject({ candidate: 2, round: 2 });
    expect(view.job.work.proof.result).toBe('unverified');
    expect(textOf(view, 'src/cart.js')).toBe(FIXED);
  },
);

test(
  'a half fix that the reviewer sent back does not win over the fix that waits for the user',
  { tags: 'slow' },
  async () => {
    const half = FIXED.replace('* item.quantity', '* (item.quantity > 2 ? item.quantity : 1)');
    const { finished, textOf } = await openOutdatedShop({
      answers: {
        code: [CART_FIX, newFile('src/cart.js', half), CLAIM + newFile('src/cart.js', FIXED) + REWRITE],
        review: [{ notes: [{ path: 'src/cart.js', text: 'Two items still cost as much as one.' }] }, {}],
      },
    });
    const view = await finished();
    expect(view.job.work.proof.result).toBe('unverified');
    expect(textOf(view, 'src/cart.js')).toBe(FIXED);
  },
);

test(
  'expected output is shown and rewritten with its test, and a file that the user names is shown',
  { tags: 'slow' },
  async () => {
    const golden = `${HEADER}import fs from 'node:fs';

test('prints the total', () => {
  assert.equal(\`Due: \${cartTotal([{ price: 5, quantity: 2 }])}\\n\`, fs.readFileSync('test/golden/due.txt', 'utf8'));
});
`;
    const { finished, act, prompts, textOf } = await openOutdatedShop({
      files: {
        'test/cart.test.js': golden,
        'test/golden/due.txt': 'Due: 5\n',
        'docs/prices.md': 'Never round.\n',
      },
      answers: {
        code: [
          CART_FIX,
          `OUTDATED TEST: prints the total | ${REASON}\n\n${newFile('test/golden/due.txt', 'Due: 10\n')}`,
          edit('src/cart.js', '  let total = 0;', '  let total = 0; // In cents.'),
        ],
      },
    });
    const view = await finished();
    expect(prompts('code')[1]).toContain('test/golden/due.txt (whole file)');
    expect(textOf(view, 'test/golden/due.txt')).toBe('Due: 10\n');
    expect(view.job.work.proof.result).toBe('unverified');
    await act(view, { type: 'requestChanges', instruction: 'Follow prices.md.' });
    expect(prompts('code')[2]).toContain('Never round.');
  },
);

test('a small model is asked about the broken test alone, and keeps its fix', { tags: 'slow' }, async () => {
  const { finished, prompts, textOf } = await openOutdatedShop({
    models: { 'stand-in': { window: 8192, parameters: 1.5e9 } },
    answers: { rewrite: FIXED.split('\n\n')[0], outdated: CLAIM + REWRITE },
  });
  const view = await finished();
  expect(prompts('outdated')[0]).toContain(OLD_TEST.trim());
  expect(view.job.work).toMatchObject({ outdatedTests: CALLED, proof: { result: 'unverified' } });
  expect(textOf(view, 'src/cart.js')).toBe(FIXED);
});

test(
  'an agent may rewrite a broken test, even one that an unattended run had kept it from',
  { tags: 'slow' },
  async () => {
    const rewritten = {
      'test/cart.test.js': OLD_TESTS.replace('quantity: 2 }]), 5)', 'quantity: 2 }]), 10)'),
    };
    const agent = scriptedAgent(
      [{ write: { 'src/cart.js': FIXED, ...rewritten } }],
      [{ write: { 'src/cart.js': FIXED } }],
      [{ write: rewritten }, { say: CLAIM }],
    );
    const { start, act, textOf } = await openOutdatedShop({ settings: { agents: [agent.setting] } });
    const chain = chainOf({ role: 'coder', model: 'agent:helper' }, { role: 'verify' });
    const asking = await act(await start(CART_ISSUE, { chain }), { type: 'widen', paths: [], unasked: true });
    const view = await act(asking, { type: 'allowCommands', allow: 'job' });
    expect(agent.logged('prompt')[2].prompt).toContain(OLD_TEST.trim());
    expect(view.job.work).toMatchObject({
      outdatedTests: CALLED,
      blocked: [],
      proof: { result: 'unverified' },
    });
    expect(textOf(view, 'test/cart.test.js')).toContain(NEW_ASSERTION);
  },
);
