/** @module-tag slow */
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { makeRepository, scratchFolder } from '../support/repository';
import { edit } from '../support/script';
import { check, HEADER, newFile } from '../support/tested-shop';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { card, choose, poll, press } from './steps';

const slow = { tags: ['slow'] };

const cart = (body: string) => `export function cartTotal(items) {
  let total = 0;
  for (const item of items) {
${body}
  }
  return total;
}
`;
const ADDS = '    total += item.price;';
const MULTIPLIES = '    total += item.quantity > 9 ? item.price * 9 : item.price * item.quantity;';
const CHECKS = `    if (item.gift) {\n      continue;\n    }\n${MULTIPLIES}`;
const QUANTITY = check('counts [quantities](command:x)', '[{ price: 2, quantity: 3 }]', 6);
const MORE = check('gives gifts', '[{ gift: true }]', 0) + check('caps', '[{ price: 2, quantity: 20 }]', 18);
const WRONG = check('refunds nothing', '[{ price: 2, quantity: -1 }]', 0);
const NOT_RUN = /No test runs/;

// The project's tests leave a mark, and wait for as long as the test holds them.
const [MARK, HOLD] = ['ran', 'hold'].map((name) => path.join(scratchFolder(), name));
const OLD_TEST = `${HEADER}import { existsSync, writeFileSync } from 'node:fs';
try { writeFileSync(${JSON.stringify(MARK)}, ''); } catch {}
while (existsSync(${JSON.stringify(HOLD)})) await new Promise((resolve) => setTimeout(resolve, 50));
${check('adds up', '[{ price: 2, quantity: 1 }]', 2)}`;

const shop = makeRepository(
  {
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
    'src/cart.js': cart(ADDS),
    'src/checkout.js': `import { cartTotal } from './cart.js';\n\nexport function amountDue(items) {\n  return cartTotal(items);\n}\n`,
    'test/cart.test.js': OLD_TEST,
  },
  { root: path.join(scratchFolder(), 'storefront') },
);
shop.git('branch', '-M', 'main');
const change = () => shop.write({ 'src/cart.js': cart(CHECKS), 'test/quantity.test.js': HEADER + QUANTITY });

let model: ScriptedModel;
let editor: Editor;

const proof = () => card(editor, 'Proof');
const proofSays = (name: string) => proof().getByRole('heading', { name, exact: true }).waitFor();
const titleIs = (name: string) => editor.webview().getByRole('heading', { name, level: 1 }).waitFor();
const inspect = (name: string) => inspectPanel(editor, `changes ${name}`);
const row = (name: string | RegExp) => editor.page.getByRole('treeitem', { name }).first();
const gutter = (kind: 'hit' | 'miss') => editor.page.locator(`.coverage-deco-gutter.coverage-deco-${kind}`);

/** Calls a tool as another agent does. `meanwhile` is what the user does. */
async function callTool(name: string, input: object, meanwhile?: () => Promise<unknown>) {
  const answers = () => editor.log(/Agent\.log$/).match(/\{.*\}/g) ?? [];
  const earlier = answers().length;
  await editor.palette('Call a Tool');
  await editor.type('Name and input', JSON.stringify([`fixwright_${name}`, input]));
  await meanwhile?.();
  await poll(answers).toHaveLength(earlier + 1);
  return JSON.parse(answers().at(-1));
}

async function say(text: string) {
  await editor.palette('Chat: Open Chat (Ask)');
  await editor.page.locator('.interactive-input-editor').click();
  await editor.page.keyboard.insertText(text);
  await editor.page.keyboard.press('Enter');
  return editor.page.locator('.interactive-response').last();
}

beforeAll(async () => {
  change();
  model = await startScriptedModel();
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: model.url },
    extensions: [path.join(import.meta.dirname, 'agent-extension')],
    settings: { 'git.enabled': true, 'chat.disableAIFeatures': false, 'fixwright.strength': true },
  });
  // Strength alone may take a minute on a busy machine.
  editor.page.setDefaultTimeout(150_000);
});
afterEach(async ({ task }) => {
  rmSync(HOLD, { force: true });
  if (task.result?.state === 'fail') await editor.screenshot(`changes failed ${task.id}`);
});
afterAll(async () => {
  await editor?.close();
  await model?.close();
});

// The tests follow one change, so they run in this order.

test('another agent can locate and find the impact, and runs no command that the user refuses', async () => {
  expect((await callTool('locate', { issue: 'cartTotal ignores the quantity' })).text).toMatch(
    /^1\. src\/cart\.js/,
  );
  expect((await callTool('impact', { symbol: 'cartTotal' })).text).toContain('amountDue (src/checkout.js:');
  const { text } = await callTool('prove', {}, async () => {
    await editor.dialog().getByText('node --test').waitFor();
    await editor.look('changes permission');
    await editor.confirm('Cancel');
  });
  expect(text).toMatch(/^Not verified\. Nothing was run/);
  expect(existsSync(MARK)).toBe(false);
});

test('Source Control proves uncommitted work with no model, and its gaps show in the editor', async () => {
  await editor.openFile('cart.js');
  await editor.page.keyboard.press('Control+Shift+g');
  await row(/quantity\.test\.js/).hover();
  await editor.page.getByRole('button', { name: 'Prove My Changes' }).click();
  await editor.dialog().waitFor();
  expect(existsSync(MARK)).toBe(false);
  await editor.confirm('Always Allow');
  await proofSays('Proven');
  expect(existsSync(MARK)).toBe(true);
  await proof().getByText('Strength: weak').waitFor();
  await editor.webview().getByText('Risks of this diff').waitFor();
  await poll(() => gutter('miss').count()).toBeGreaterThan(0);
  expect(await gutter('hit').count()).toBeGreaterThan(0);
  await inspect('weak');

  await editor.palette('Testing: Focus on Test Explorer View');
  await row(/^Proven: Uncommitted changes \(Passed/).waitFor();
  await editor.palette('Problems: Focus on Problems View');
  await row(NOT_RUN).waitFor();
  await editor.look('changes views');
  expect(model.requests).toEqual([]);
  expect(shop.git('status', '--short')).toBe(' M src/cart.js\n?? test/quantity.test.js');
});

test('typing makes the proof stale everywhere, and so does a file that changes outside the editor', async () => {
  await proof().getByRole('button', { name: 'cart.js:5' }).press('Enter');
  await editor.page.locator('.statusbar-item', { hasText: 'Ln 5,' }).waitFor();
  await editor.page.keyboard.type('x');
  await proofSays('Stale proof');
  await row(/^Stale proof: Uncommitted changes.*outdated/).waitFor();
  await row(NOT_RUN).waitFor({ state: 'hidden' });
  await poll(() => gutter('hit').count()).toBe(0);
  await inspect('stale');
  await editor.palette('File: Revert File');
  await proofSays('Proven');

  shop.write({ 'src/new.js': 'export {};\n' });
  await proof().getByText('other versions of src/new.js').waitFor();
  rmSync(path.join(shop.root, 'src/new.js'));
  await proofSays('Proven');
});

test(
  'a proof can be cancelled, and an agent is given no verdict on files that changed meanwhile',
  slow,
  async () => {
    writeFileSync(HOLD, '');
    rmSync(MARK);
    await choose(editor, 'Prove Again', 'Test Actions');
    await poll(() => existsSync(MARK)).toBe(true);
    await inspect('running');
    await press(editor, 'Proving your changes', 'Cancel');
    await proofSays('Proven');

    rmSync(MARK);
    const { text } = await callTool('prove', { strength: false }, async () => {
      await poll(() => existsSync(MARK)).toBe(true);
      shop.write({ 'src/cart.js': cart(ADDS) });
      rmSync(HOLD);
    });
    expect(text).toBe('Not verified. The files changed while the tests ran. Prove them again.');
    await proofSays('Stale proof');
    change();
    expect((await callTool('prove', { base: 'no-such-branch' })).error).toContain('is not a revision');
    expect((await callTool('prove', {})).text).toMatch(/^Proven\.[^]*Strength: Weak[^]*src\/cart\.js:5/);
  },
);

test('a gap’s quick fix starts a job that adds only tests', slow, async () => {
  editor.settings({ 'fixwright.model': 'ollama:stand-in' });
  let goOn: () => void;
  const seen = new Promise<void>((resolve) => (goOn = resolve));
  model.play([], {
    gaps: [
      () => seen.then(() => newFile('test/more.test.js', HEADER + MORE + WRONG)),
      newFile('test/more.test.js', HEADER + MORE),
    ],
  });
  await row(NOT_RUN).dblclick();
  // The menu closes when the editor finds the line's actions anew.
  await poll(async () => {
    const item = editor.page.locator('.action-widget').getByText('Write Missing Tests');
    if (await item.isVisible()) return true;
    await editor.page.keyboard.press('Control+.');
    await editor.page.waitForTimeout(1000);
    return item.isVisible();
  }).toBe(true);
  await editor.look('changes quick fix');
  await editor.page.keyboard.press('Enter');
  await card(editor, 'Adding tests').waitFor();
  await inspect('adding tests');
  goOn();
  await card(editor, 'Review the tests').waitFor();
  await proofSays('Proven');
  await proof().locator('summary', { hasText: 'refunds nothing' }).press('Enter');
  await proof().getByText('The test or the change is wrong').waitFor();
  await row(/^Proven: Add missing tests for cart\.js/).waitFor();
  expect(await editor.webview().getByRole('list', { name: 'Stages' }).textContent()).toContain(
    'Add tests, done',
  );
  await inspect('tests to review');
  expect(existsSync(path.join(shop.root, 'test/more.test.js'))).toBe(false);

  await editor.palette('Fixwright: Accept All');
  await poll(() => existsSync(path.join(shop.root, 'test/more.test.js'))).toBe(true);
  expect(shop.read('src/cart.js')).toBe(cart(CHECKS));
  await row(NOT_RUN).waitFor({ state: 'hidden' });
});

test('a branch is proven against its base, and a rewritten test waits for the user', slow, async () => {
  shop.git('checkout', '-qb', 'quantities');
  shop.commit('Count quantities');
  shop.write({ 'test/cart.test.js': OLD_TEST.replace("test('adds up'", "test.skip('adds up'") });
  await editor.palette('Fixwright: Prove My Changes');
  await editor.page.getByText('1 commit and your uncommitted changes').waitFor();
  await editor.look('changes choose');
  await editor.pick('Changes since main');
  await titleIs('Changes since main');
  await proofSays('Not verified');
  await inspect('test change');
  await press(editor, 'Proof', 'Accept');
  await proofSays('Proven');
  expect((await callTool('prove', { base: 'main', strength: false })).text).toMatch(
    /^Proven\.[^]*Accepted by you/,
  );
});

test('the Testing view proves again, and shows the test that a change breaks', slow, async () => {
  shop.write({
    'test/cart.test.js': OLD_TEST,
    'src/cart.js': cart(CHECKS).replace('total = 0', 'total = 1'),
  });
  await proofSays('Stale proof');
  await row(/^Stale proof: Changes since main/).hover();
  await row(/^Stale proof: Changes since main/)
    .getByRole('button', { name: 'Run Test' })
    .click();
  await proofSays('Proof failed');
  await row(/^Failed: Changes since main \(Failed/).waitFor();
  await inspect('failed');
});

test('a job whose tester closes no gap says so', slow, async () => {
  shop.git('checkout', '-qf', 'main');
  change();
  model.play([], { gaps: 'NO TEST: nothing says what a gift costs.' });
  await editor.palette('Fixwright: Write Missing Tests');
  await card(editor, 'No test was added').getByText('nothing says what a gift costs').first().waitFor();
  await row(/^Proven: Add missing tests for cart\.js/).waitFor();
  await inspect('no test');
});

test('@fixwright proves in the chat, and a commit keeps the proof under its true name', slow, async () => {
  const answer = await say('@fixwright /prove ');
  await answer.getByText(/^Proven\./).waitFor();
  await answer.getByText('src/cart.js:5').waitFor();
  await editor.look('changes chat');
  await answer.getByRole('button', { name: 'Show Proof' }).click();
  await titleIs('Uncommitted changes');
  const base = shop.git('rev-parse', 'HEAD');
  shop.commit('Count quantities');
  await titleIs(`Changes since ${base.slice(0, 7)}`);
  await proofSays('Proven');
  shop.git('reset', '-q', '--hard', base);
});

test('@fixwright starts a fix, whose proof shows its gaps', slow, async () => {
  model.play(['src/cart.js'], {
    summarise: { keywords: ['cartTotal', 'quantity'] },
    test: newFile('test/quantity.test.js', HEADER + QUANTITY),
    code: edit('src/cart.js', ADDS, CHECKS),
    gaps: 'NO TEST: the issue does not say what a gift costs.',
  });
  const answer = await say('@fixwright /fix Three [mugs](command:x) cost the same as one in cartTotal');
  await answer.getByText('Started a job for "Three [mugs](command:x) cost').waitFor();
  await press(editor, 'Approve the plan', 'Approve');
  await card(editor, 'Review the change').waitFor();
  await proof().getByRole('list', { name: 'Gaps' }).getByText(NOT_RUN).waitFor();
  await editor.page.keyboard.press('Control+Alt+b');
  await inspect('job gaps');
  // The user's file does not hold the job's lines yet.
  await editor.palette('Problems: Focus on Problems View');
  await editor.page.locator('.markers-panel').getByText('No problems have been detected').waitFor();
  await editor.palette('Fixwright: Accept All');
  await row(NOT_RUN).dblclick();
  await poll(() => gutter('miss').count()).toBeGreaterThan(0);

  const job = row(/^Proven: Three/);
  await job.hover();
  await job.getByRole('button', { name: 'Run Test' }).click();
  await card(editor, 'Rerunning the tests').waitFor();
  await row(/^Proven: Three.*\(Passed/).waitFor();
  await proofSays('Proven');
});

test(
  'unsaved edits are named as untested, and a proof that ends out of sight is announced',
  slow,
  async () => {
    await editor.page.locator('.editor-group-container .view-lines').first().click();
    await editor.page.keyboard.type(' ');
    await editor.palette('Fixwright: Prove My Changes');
    await editor.dialog().getByText('unsaved edits in src/cart.js').waitFor();
    await editor.confirm('Use Saved Files');
    await card(editor, 'Proving your changes').waitFor();
    await editor.page.locator('.tab', { hasText: 'Fixwright' }).click({ button: 'middle' });
    await editor.notification('has finished').getByRole('button', { name: 'Show Proof' }).click();
    await proof().getByText('Unsaved edits in src/cart.js were not tested.').waitFor();
    expect(shop.read('src/cart.js')).toBe(cart(CHECKS));
  },
);
