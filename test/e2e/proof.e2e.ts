import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startModelServer } from '../support/model-server';
import { makeRepository, scratchFolder } from '../support/repository';
import { edit, script, task } from '../support/script';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { card, fixIssue, hunkThread, poll, press } from './steps';

const ADDS = '    total += item.price;';
const MULTIPLIES = '    total += item.price * item.quantity;';
const CART = `/** What the items cost together, in cents. */
export function cartTotal(items) {
  let total = 0;
  for (const item of items) {
${ADDS}
  }
  return total;
}

export function addItem(items, product, quantity = 1) {
  const others = items.filter(({ id }) => id !== product.id);
  return [...others, { ...product, quantity }];
}

export function removeItem(items, productId) {
  return items.filter(({ id }) => id !== productId);
}

export function isEmpty(items) {
  return items.length === 0;
}
`;
const caller = (name: string, value: string) =>
  `import { cartTotal } from './cart.js';\n\nexport function ${name}(items) {\n  return ${value};\n}\n`;
const testFile = (name: string, items: string, total: number) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cartTotal } from '../src/cart.js';

test('${name}', () => {
  assert.equal(cartTotal(${items}), ${total});
});
`;
const REPRODUCTION = 'charges for every unit of an item';

const shop = makeRepository(
  {
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
    'src/cart.js': CART,
    'src/checkout.js': caller('amountDue', 'Math.round(cartTotal(items) * 1.2)'),
    'src/receipt.js': caller('totalLine', '`Total: ${cartTotal(items) / 100}`'),
    'src/shipping.js': caller('shippingCost', 'cartTotal(items) >= 5000 ? 0 : 495'),
    'test/cart.test.js': testFile('adds up the prices', '[{ price: 450, quantity: 1 }]', 450),
  },
  { root: path.join(scratchFolder(), 'storefront') },
);

let server: Awaited<ReturnType<typeof startModelServer>>;
let reply: ReturnType<typeof script>;
let editor: Editor;

const panel = () => editor.webview();
const button = (name: string) => panel().getByRole('button', { name, exact: true });
const proofSays = (name: string) => card(editor, 'Proof').getByRole('heading', { name }).waitFor();
const inspect = (name: string) => inspectPanel(editor, `proof ${name}`);
const thread = (text: string) => hunkThread(editor, text);
const cart = () => panel().getByRole('group', { name: 'src/cart.js' });
const unfold = (hasText: string | RegExp) => card(editor, 'Proof').locator('summary', { hasText }).click();
const statesOf = async (name: string) =>
  (await panel().getByRole('row', { name }).getByRole('cell').allTextContents()).map((text) => text.trim());

beforeAll(async () => {
  reply = script(['src/cart.js'], {
    summarise: { summary: 'The cart total ignores quantities.', keywords: ['cartTotal', 'quantity'] },
    diagnose: { problem: '`cartTotal` adds each price once, whatever the quantity.' },
    plan: {
      summary: 'Multiply each price by its quantity.',
      tasks: [task('Multiply by the quantity', { 'src/cart.js': ['cartTotal'] })],
      commands: [{ purpose: 'format', command: 'node format.js src/cart.js' }],
    },
    test: `test/quantity.test.js\n\`\`\`\n${testFile(REPRODUCTION, '[{ price: 450, quantity: 3 }]', 1350)}\`\`\`\n`,
    code:
      edit('src/cart.js', ADDS, MULTIPLIES) +
      edit(
        'src/cart.js',
        '  return items.length === 0;',
        '  return items.every(({ quantity }) => quantity === 0);',
      ),
    review: { summary: 'Each price is now multiplied by its quantity, as the plan says.' },
  });
  server = await startModelServer({ reply: (request) => reply(request) });
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url },
    settings: { 'fixwright.model': 'ollama:stand-in' },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`proof failed ${task.id}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
});

// The tests share a repository, and all but the last follow one job, so they run in this order.

test('commands are seen before they run, and the proof shows a test failing before and passing after', async () => {
  await editor.openFile('cart.js');
  await editor.page.keyboard.press('Control+b');
  await fixIssue(editor, 'Three mugs in the cart cost the same as one');
  await panel().getByRole('list', { name: 'Planned commands' }).getByText('node format.js').waitFor();
  await inspect('plan');
  await panel()
    .getByRole('group', { name: 'Blast radius' })
    .getByRole('button', { name: 'receipt.js' })
    .press('Enter');
  await editor.page.locator('.tab.active', { hasText: 'receipt.js' }).waitFor();
  await press(editor, 'Approve the plan', 'Edit');
  await button('Remove command 1').click();
  await button('Save Plan').click();
  await button('Approve').waitFor();
  expect(await panel().getByText('node format.js').count()).toBe(0);
  await button('Approve').click();

  await panel().getByRole('list', { name: 'Commands' }).getByText('node --test').waitFor();
  expect(await panel().getByRole('list', { name: 'Stages' }).textContent()).toContain('Reproduce, begun');
  await inspect('commands');
  await button('Allow for This Job').click();
  await proofSays('Proven');
  expect(await statesOf(REPRODUCTION)).toEqual(['Failed', 'Passed']);
  await button('Review in Editor').click();
  await thread('Hunk 1 of 3').waitFor();
  await inspect('proven');
  await unfold(/^\s*\d+ runs/);
  await panel().getByRole('list', { name: 'Runs' }).locator('summary').nth(1).click();
  await panel().getByRole('group', { name: 'Output of' }).getByText('adds up the prices').waitFor();

  await button('Find Unneeded Hunks').click();
  await cart().getByText('No test needs this').waitFor();
  expect(await panel().getByText('No test needs this').count()).toBe(1);
});

test('rejecting a hunk makes the proof stale, and it is rerun on what was kept', async () => {
  await button('Reject hunk at line 5').click();
  await proofSays('Stale');
  expect(await panel().getByText('No test needs this').count()).toBe(0);
  await inspect('stale');
  await button('Rerun on What You Kept').click();
  await card(editor, 'Review the change: the tests fail').waitFor();
  expect(await statesOf(REPRODUCTION)).toEqual(['Failed', 'Failed']);
  await cart().getByText('Rejected').waitFor();
  await thread('Hunk 2 of 3').waitFor();
  await inspect('failed');
});

test(
  'a saved edit of an accepted hunk makes it stale too, and so does a commit',
  { tags: 'slow' },
  async () => {
    await button('Reopen hunk at line 5').click();
    await button('Accept hunk at line 5').click();
    await poll(() => shop.read('src/cart.js')).toContain(MULTIPLIES);
    await button('Rerun on What You Kept').click();
    await proofSays('Proven');
    shop.write({ 'src/cart.js': CART.replace(ADDS, '    total += item.price * 3;') });
    await proofSays('Stale');
    shop.write({ 'src/cart.js': CART.replace(ADDS, MULTIPLIES) });
    await proofSays('Proven');

    const coupon = testFile('takes off a coupon', '[{ price: 450, quantity: 1, off: 50 }]', 400);
    shop.write({ 'test/coupon.test.js': coupon });
    shop.git('add', 'test/coupon.test.js');
    shop.git('commit', '-m', 'Test coupons');
    await button('Rebase and Rerun').waitFor();
    await inspect('moved');
    await button('Rebase and Rerun').click();
    await proofSays('Proven');
    expect(await panel().locator('header').textContent()).toContain(
      shop.git('rev-parse', '--short=7', 'HEAD'),
    );
    await unfold('Failing on the base too');
    expect(await statesOf('takes off a coupon Already failing')).toEqual(['Failed', 'Failed']);
    await panel().locator('summary', { hasText: 'src/cart.js:5' }).press('Enter');
    await panel().getByText(MULTIPLIES.trim()).scrollIntoViewIfNeeded();
    await inspect('accepted earlier');
  },
);

test(
  'an edit to any file makes it stale, and a commit that leaves the edit out is tested by itself',
  { tags: 'slow' },
  async () => {
    shop.write({ 'src/shipping.js': caller('shippingCost', '0') });
    await card(editor, 'Proof').getByText('other versions of src/shipping.js').waitFor();
    await button('Rerun on What You Kept').click();
    await proofSays('Proven');
    await button('Apply…').click();
    await button('Test This Commit').scrollIntoViewIfNeeded();
    await inspect('stale commit');
    await button('Test This Commit').click();
    await poll(() => panel().getByText('The proof is stale').count()).toBe(0);
    await panel().getByRole('group', { name: 'Apply' }).getByText('2 files to main').waitFor();
    expect(await button('Test This Commit').count()).toBe(0);
    await button('Cancel').click();
    shop.git('checkout', 'src/shipping.js');
    await proofSays('Proven');
  },
);

test('the generated test can be edited, and overruled', { tags: 'slow' }, async () => {
  await button('Edit Test').click();
  await editor.page
    .locator('.view-line', { hasText: 'charges' })
    .getByText('charges')
    .first()
    .dblclick({ position: { x: 20, y: 5 } });
  await editor.page.keyboard.insertText('bills');
  await editor.page.locator('.tab.dirty').waitFor();
  await button('Use My Test').click();
  await panel().getByText('The test is your version').waitFor();
  await proofSays('Proven');
  expect(await statesOf('bills for every unit')).toEqual(['Failed', 'Passed']);
  await button('Overrule').click();
  await proofSays('Tests pass');
  expect(await panel().getByRole('group', { name: 'test/quantity.test.js' }).count()).toBe(0);

  await button('Run Full Suite').click();
  await card(editor, 'Testing what you kept').waitFor();
  await proofSays('Tests pass');
  await inspect('overruled');
});

test(
  'an outdated test is shown old beside new, and accepting it proves the change',
  { tags: 'slow' },
  async () => {
    const REASON = 'It expects two mugs to cost as much as one.';
    const ASSERTION = '  assert.equal(cartTotal([{ price: 450, quantity: 2 }]), 450);';
    shop.git('rm', '-q', '--ignore-unmatch', 'test/coupon.test.js');
    shop.write({
      'src/cart.js': CART,
      'test/pairs.test.js': testFile('charges for a pair', '[{ price: 450, quantity: 2 }]', 450),
    });
    shop.commit();
    reply = script(['src/cart.js'], {
      plan: { tasks: [task('Multiply by the quantity', { 'src/cart.js': ['cartTotal'] })] },
      test: `test/quantity.test.js\n\`\`\`\n${testFile(REPRODUCTION, '[{ price: 450, quantity: 3 }]', 1350)}\`\`\`\n`,
      code: [
        edit('src/cart.js', ADDS, MULTIPLIES),
        `OUTDATED TEST: charges for a pair | ${REASON}\n\n${edit('test/pairs.test.js', ASSERTION, ASSERTION.replace('450);', '900);'))}`,
      ],
    });
    await editor.openFile('cart.js');
    await fixIssue(editor, 'Two mugs cost the same as one: `cartTotal` in src/cart.js ignores quantities');
    await button('Approve').click();
    await button('Allow for This Job').click();
    const change = panel().getByRole('group', { name: 'Rewritten test' });
    await change.getByText(REASON).waitFor();
    await proofSays('Not verified');
    await change.getByRole('group', { name: 'Old version' }).getByText('450);').waitFor();
    await change.getByRole('group', { name: 'New version' }).getByText('900);').waitFor();
    await change.scrollIntoViewIfNeeded();
    await inspect('outdated');

    await button('Open Diff').press('Enter');
    await editor.page.locator('.monaco-diff-editor .view-line', { hasText: '900' }).first().waitFor();
    await inspect('outdated diff');
    await change.getByRole('button', { name: 'Accept', exact: true }).press('Enter');
    await proofSays('Proven');
    await unfold('1 accepted test change');
    await change.getByText(REASON).waitFor();
    await inspectPanel(editor, 'proof accepted', { last: true });
  },
);
