import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { makeRepository } from '../support/repository';
import { edit, nameOf, promptOf } from '../support/script';
import { isQuick } from './code-server';
import { startEditor, type Editor } from './editor';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { installStandInOllama } from './stand-in-ollama';
import {
  card,
  choose,
  chooseFromMenu,
  fixIssue,
  hunkThread,
  issueRow,
  poll,
  press,
  showSidebar,
  sidebar,
  submit,
} from './steps';

const CART = `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

export function count(items) {
  return items.length;
}

export function isEmpty(items) {
  return count(items) === 0;
}

export function label(items) {
  return 'Cart (' + count(items) + ')';
}
`;
const UTIL = 'export function slugify(title) {\n  return title.replace(" ", "-");\n}\n';
const MULTIPLY = ['sum + item.price, 0', 'sum + item.price * item.quantity, 0'] as const;
const lineWith = (text: string) => CART.split('\n').find((line) => line.includes(text));

const shop = makeRepository({
  'src/cart.js': CART,
  'src/util.js': UTIL,
  'prices.json': '{ "tax": }\n',
  'logo.bin': new Uint8Array(64),
});

let server: ScriptedModel;
let ollama: Awaited<ReturnType<typeof installStandInOllama>>;
let editor: Editor;

beforeAll(async () => {
  server = await startScriptedModel();
  ollama = await installStandInOllama(server.url);
  ollama.start();
  editor = await startEditor({
    folders: [shop.root],
    env: ollama.env,
    settings: {
      'fixwright.model': 'ollama:stand-in',
      'comments.openView': undefined,
      'files.associations': {},
    },
  });
  await showSidebar(editor);
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  ollama?.close();
  await server?.close();
});

test('the status bar tells of the index, which follows the files', async () => {
  await editor.statusBar.getByText('Fixwright: ready').waitFor();
  await editor.statusBar.click();
  await poll(() => editor.input.getAttribute('placeholder')).toBe('Ready, with 3 files.');
  await editor.look('index');
  await editor.pick('Show Skipped Files');
  await editor.page.locator('.quick-input-list').getByText('logo.bin').waitFor();
  await editor.page.keyboard.press('Escape');

  shop.write({ 'src/voucher.js': 'export function redeemVoucher(code) {\n  return code;\n}\n' });
  await poll(() => editor.statusBar.getAttribute('aria-label')).toContain('Ready, with 4 files.');
  await editor.openFile('prices.json');
  await editor.page.locator('.squiggly-error').first().waitFor();
  await editor.palette('Fixwright: Find Code for Issue');
  await editor.webview().getByText('Value expected').waitFor();
  await submit(editor, 'A voucher cannot be redeemed', 'Find Code');
  await editor.webview().getByText('voucher.js').first().waitFor();
  expect(server.requests).toEqual([]);
});

test('a vague issue becomes hunks, across a reload, and only the accepted one reaches the file', async () => {
  server.play(['src/cart.js'], {
    diagnose: [{ confidence: 20, question: 'Which total?', suggestions: ['Of the cart', 'Of tax'] }, {}],
    code:
      edit('src/cart.js', lineWith('reduce'), lineWith('reduce').replace(...MULTIPLY)) +
      edit('src/cart.js', lineWith('Cart ('), "  return 'Basket';"),
  });
  await editor.openFile('cart.js');
  await editor.palette('Fixwright: Fix Issue');
  await editor.webview().getByText('cart.js').first().waitFor();
  await submit(editor, 'total is wrong, fix it', 'Fix Issue');
  await issueRow(editor, 'total is wrong, fix it, Has a question').waitFor();
  await press(editor, 'One question', 'Of the cart');
  await card(editor, 'Approve the plan').waitFor();
  expect(promptOf(server.asked('diagnose')[1])).toContain('Of the cart');

  const callsBefore = server.requests.length;
  await editor.reload();
  await card(editor, 'Approve the plan').waitFor();
  await editor.page.locator('.activitybar a[aria-label*="1 job waiting for you"]').first().waitFor();
  expect(server.requests).toHaveLength(callsBefore);

  await press(editor, 'Approve the plan', 'Approve');
  await choose(editor, 'Review in Editor');
  const hunk = (text: string) => hunkThread(editor, text);
  await hunk('quantity').waitFor();
  await editor.look('hunks with the comments view');
  expect(shop.read('src/cart.js')).toBe(CART);
  await hunk('quantity').locator('a[aria-label^="Accept"]').click();
  await hunk('Basket').locator('a[aria-label^="Reject"]').click();
  await issueRow(editor, 'total is wrong, fix it, Closed').waitFor();
  await poll(() => shop.bytes('src/cart.js')).toEqual(Buffer.from(CART.replace(...MULTIPLY)));
  expect(shop.git('status', '--porcelain')).toBe(' M src/cart.js\n?? src/voucher.js');
});

test('a server that is down gets a button that starts it, and the job goes on', async () => {
  server.play(['src/util.js']);
  ollama.stop();
  await fixIssue(editor, 'slugify in src/util.js replaces only the first space');
  await press(editor, 'Failed', 'Start Server');
  await card(editor, 'Approve the plan').waitFor();
});

test('a reload keeps a draft and interrupts a job, which resumes without repeating a finished step', async () => {
  server.play(['src/util.js'], {
    code: edit('src/util.js', '  return title.replace(" ", "-");', '  return title.replaceAll(" ", "-");'),
    review: [{ text: '', delayMilliseconds: 600_000 }, {}],
  });
  await press(editor, 'Approve the plan', 'Approve');
  await poll(() => server.asked('review')).toHaveLength(1);
  await issueRow(editor, /^slugify.*Reviewing/).waitFor();
  await editor.palette('Fixwright: Fix Issue');
  const draft = editor.webview().getByRole('textbox', { name: 'Issue' });
  const priority = editor.webview().getByRole('combobox', { name: 'Priority' });
  await draft.fill('Half a thought');
  await priority.click();
  await editor.webview().getByRole('option', { name: 'High' }).click();
  await editor.reload();
  await poll(() => draft.inputValue()).toBe('Half a thought');
  expect(await priority.getAttribute('current-value')).toBe('high');
  await issueRow(editor, /^slugify.*Interrupted/).click({ position: { x: 60, y: 10 } });
  await card(editor, 'Interrupted').getByText('closed, reloaded or stopped responding').waitFor();

  await editor.palette('View: Close All Editors');
  await chooseFromMenu(editor, 'slugify', 'Resume Job');
  await editor.notification('The change for "slugify').waitFor();
  expect(server.requests.map(nameOf)).toEqual(['code', 'review', 'review']);
  await editor.look('ready');

  await chooseFromMenu(editor, 'slugify', 'Open Worktree');
  await editor.page.locator('.quick-input-list').getByText('Open in Terminal').waitFor();
  await editor.page.keyboard.press('Escape');
});

test('issues are created, edited, given a priority and deleted in the sidebar', async () => {
  const titles = () => issueRow(editor, /^Add /).locator('.label-name').allInnerTexts();
  for (const title of ['Add receipts', 'Add vouchers']) {
    await sidebar(editor).getByRole('button', { name: 'New Issue' }).click();
    await submit(editor, `${title}\n\nOne for each order.`, 'Save Issue');
    await issueRow(editor, title).waitFor();
  }
  expect(await titles()).toEqual(['Add vouchers', 'Add receipts']);

  await chooseFromMenu(editor, 'Add vouchers', 'Edit Issue');
  await poll(() => editor.webview().getByRole('textbox', { name: 'Issue' }).inputValue()).toContain(
    'each order',
  );
  await submit(editor, 'Add gift cards', 'Save Issue');
  await chooseFromMenu(editor, 'Add gift cards', 'Set Priority');
  await editor.pick('Low');
  await poll(titles).toEqual(['Add receipts', 'Add gift cards']);

  await issueRow(editor, 'Add gift cards, Low').click({ position: { x: 60, y: 10 } });
  await editor.webview().getByRole('textbox', { name: 'Issue' }).waitFor();
  await editor.look('sidebar');
  await sidebar(editor).getByRole('tree').focus();
  await editor.page.keyboard.press('Delete');
  await editor.confirm('Delete');
  await poll(titles).toEqual(['Add receipts']);
});

// Only a package has the page.
test.skipIf(isQuick)(
  'the extension’s page has no dead link or image, and the manual shows the picture',
  async () => {
    await editor.palette('View: Close All Editors');
    await editor.palette('View: Show Extensions');
    await editor.page.locator('.extension-list-item').filter({ hasText: 'Fixwright' }).first().click();
    const page = editor.webview().locator('body');
    const link = page.locator('a[href^="#docs-stacks-md"]').first();
    await link.waitFor();
    const dead = await page.evaluate((body) =>
      [...body.querySelectorAll('img:not([src]), a:not([id]):not([href^="http"])')]
        .filter((one) => !one.hash || !document.getElementById(one.hash.slice(1)))
        .filter((one) => one.id !== 'scroll-to-top')
        .map(({ outerHTML }) => outerHTML),
    );
    expect(dead).toEqual([]);
    await editor.look('extension page');
    await link.click();
    const top = (anchor) => Math.abs(anchor.getBoundingClientRect().top);
    const target = page.locator(await link.getAttribute('href'));
    await poll(() => target.evaluate(top)).toBeLessThan(50);
    await editor.look('extension page linked');

    await editor.palette('View: Close All Editors');
    await editor.palette('Fixwright: Open Manual');
    const picture = editor.webview().locator('img').first();
    await poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
    await editor.look('manual');
    await editor.webview().locator('a[data-href^="docs/stacks.md"]').first().click();
    await editor.page.locator('.tab.active').filter({ hasText: 'stacks.md' }).waitFor();
  },
);
