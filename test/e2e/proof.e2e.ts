import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startModelServer } from '../support/model-server';
import { edit, script } from '../support/script';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { card, choose, fixIssue, hunkThread, poll } from './steps';
import {
  ADDS,
  ANSWERS,
  caller,
  CART,
  makeStorefront,
  MULTIPLIES,
  REPRODUCTION,
  testFile,
} from './storefront';

const shop = makeStorefront();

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
    ...ANSWERS,
    plan: { ...ANSWERS.plan, commands: [{ purpose: 'format', command: 'node format.js src/cart.js' }] },
    code:
      ANSWERS.code +
      edit(
        'src/cart.js',
        '  return items.length === 0;',
        '  return items.every(({ quantity }) => quantity === 0);',
      ),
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

test('one approval allows the plan’s commands, and the proof shows a test failing before and passing after', async () => {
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
  await choose(editor, 'Edit Plan');
  await button('Remove command 1').click();
  await button('Save Plan').click();
  await button('Approve').waitFor();
  expect(await panel().getByText('node format.js').count()).toBe(0);
  await panel().getByRole('list', { name: 'Planned commands' }).getByText('node --test').waitFor();
  await button('Approve').click();

  await proofSays('Proven');
  expect(await statesOf(REPRODUCTION)).toEqual(['Failed', 'Passed']);
  await choose(editor, 'Review in Editor');
  await thread('Hunk 1 of 3').waitFor();
  await inspect('proven');
  await unfold(/^\s*\d+ runs/);
  await panel().getByRole('list', { name: 'Runs' }).locator('summary').nth(1).click();
  await panel().getByRole('group', { name: 'Output of' }).getByText('adds up the prices').waitFor();

  await choose(editor, 'Find Unneeded Hunks', 'Test Actions');
  await cart().getByText('No test needs this').waitFor();
  expect(await panel().getByText('No test needs this').count()).toBe(1);
});

test('a ready job has one primary button, a menu that works by keyboard, and hunks that read like a diff', async () => {
  await editor.page.mouse.move(0, 0);
  await button('Accept All').focus();
  const visible = await panel()
    .getByRole('button')
    .evaluateAll((buttons) => buttons.filter((one) => one.checkVisibility({ opacityProperty: true })).length);
  expect(visible).toBe(6);
  expect(await panel().locator('vscode-button[appearance=primary]').allInnerTexts()).toEqual(['Accept All']);

  const focusAfter = async (key: string) => {
    await editor.page.keyboard.press(key);
    return (await panel().locator(':focus').innerText()).trim();
  };
  expect(await focusAfter('Tab')).toBe('More Actions');
  expect(await focusAfter('Enter')).toBe('Review in Editor');
  await inspect('menu');
  expect(await focusAfter('ArrowUp')).toBe('Discard Job…');
  expect(await focusAfter('c')).toBe('Commit…');
  expect(await focusAfter('Escape')).toBe('More Actions');
  expect(await panel().getByRole('menu').count()).toBe(0);

  const added = cart().locator('.diff-added').first();
  expect(await added.locator('.syntax').textContent()).toBe(MULTIPLIES);
  expect((await added.locator('.changed').allTextContents()).join('')).toBe(' * item.quantity');
  await cart().locator('.hljs-keyword', { hasText: 'for' }).waitFor();
  await panel().getByRole('group', { name: 'test/quantity.test.js' }).scrollIntoViewIfNeeded();
  await inspect('diff');
});

test('rejecting a hunk makes the proof stale, and it is rerun on what was kept', async () => {
  await button('Reject hunk at line 5').click();
  await proofSays('Stale');
  expect(await panel().getByText('No test needs this').count()).toBe(0);
  await inspect('stale');
  await button('Rerun Tests').click();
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
    await button('Rerun Tests').click();
    await proofSays('Proven');
    shop.write({ 'src/cart.js': CART.replace(ADDS, '    total += item.price * 3;') });
    await proofSays('Stale');
    shop.write({ 'src/cart.js': CART.replace(ADDS, MULTIPLIES) });
    await proofSays('Proven');

    const coupon = testFile('takes off a coupon', '[{ price: 450, quantity: 1, off: 50 }]', 400);
    shop.write({ 'test/coupon.test.js': coupon });
    shop.git('add', 'test/coupon.test.js');
    shop.git('commit', '-m', 'Test coupons');
    await button('Rebase and Rerun Tests').waitFor();
    await inspect('moved');
    await button('Rebase and Rerun Tests').click();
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
    await button('Rerun Tests').click();
    await proofSays('Proven');
    await choose(editor, 'Commit…');
    await button('Test This Commit').scrollIntoViewIfNeeded();
    await inspect('stale commit');
    await button('Test This Commit').click();
    await poll(() => panel().getByText('The proof is stale').count()).toBe(0);
    await panel().getByRole('group', { name: 'Commit' }).getByText('2 files to main').waitFor();
    expect(await button('Test This Commit').count()).toBe(0);
    await button('Cancel').click();
    shop.git('checkout', 'src/shipping.js');
    await proofSays('Proven');
  },
);

test('the generated test can be edited, and dropped', { tags: 'slow' }, async () => {
  await choose(editor, 'Edit Reproduction Test', 'Test Actions');
  await editor.page
    .locator('.view-line', { hasText: 'charges' })
    .getByText('charges')
    .first()
    .dblclick({ position: { x: 20, y: 5 } });
  await editor.page.keyboard.insertText('bills');
  await editor.page.locator('.tab.dirty').waitFor();
  await choose(editor, 'Use Edited Test', 'Test Actions');
  await panel().getByText('The test is your version').waitFor();
  await proofSays('Proven');
  expect(await statesOf('bills for every unit')).toEqual(['Failed', 'Passed']);
  await choose(editor, 'Drop Reproduction Test', 'Test Actions');
  await proofSays('Tests pass');
  expect(await panel().getByRole('group', { name: 'test/quantity.test.js' }).count()).toBe(0);

  await choose(editor, 'Run Full Suite', 'Test Actions');
  await card(editor, 'Rerunning the tests').waitFor();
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
      ...ANSWERS,
      code: [
        edit('src/cart.js', ADDS, MULTIPLIES),
        `OUTDATED TEST: charges for a pair | ${REASON}\n\n${edit('test/pairs.test.js', ASSERTION, ASSERTION.replace('450);', '900);'))}`,
      ],
    });
    await editor.openFile('cart.js');
    await fixIssue(editor, 'Two mugs cost the same as one: `cartTotal` in src/cart.js ignores quantities');
    await button('Approve').click();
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
