/** @module-tag slow */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { COINBOX_ISSUE, withCoinbox } from '../research/support';
import { startModelServer } from '../support/model-server';
import { CART_FIX } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';
import { edit, script } from '../support/script';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { card, expectFocus, fixIssue, press } from './steps';

const MARKUP = '<img src=x onerror=alert(1)> [run](command:workbench.action.quit) $(zap)';

const PRECISION_FIX = edit(
  'src/cart.js',
  '  return roundMoney(total, 2);',
  '  return roundMoney(total, { digits: 2 });',
);

const home = scratchFolder();
const files = withCoinbox({ homepage: 'https://coinbox.invalid/docs' });
files['node_modules/coinbox/README.md'] += `\nThe precision object: ${MARKUP}\n`;
const shop = makeRepository(files, { root: path.join(scratchFolder(), 'storefront') });

let server: Awaited<ReturnType<typeof startModelServer>>;
let editor: Editor;

const panel = () => editor.webview();
const button = (name: string) => panel().getByRole('button', { name, exact: true });
const heading = (name: string) => panel().getByRole('heading', { name }).waitFor();
const unfold = (title: string) => panel().locator('summary').filter({ hasText: title }).first().click();
const row = (text: string) => panel().getByRole('listitem').filter({ hasText: text });
const inspect = (name: string) => inspectPanel(editor, `knowledge ${name}`);

beforeAll(async () => {
  server = await startModelServer({
    reply: script(['src/cart.js'], { code: [CART_FIX, PRECISION_FIX], plan: { sources: [1, 3] } }),
  });
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url, HOME: home, USERPROFILE: home },
    settings: { 'fixwright.model': 'ollama:stand-in' },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
});

test('memory is turned on, written, searched and edited in its view', async () => {
  await editor.palette('Fixwright: Show Memory');
  await button('Keep Memory on This Machine').waitFor();
  await inspect('memory off');
  await button('Keep Memory on This Machine').click();
  await heading('Nothing is remembered yet');
  for (const text of [`Receipts show ${MARKUP}`, 'Prices are in dollars']) {
    await button('New Memory').click();
    await panel().getByRole('textbox', { name: 'What to remember' }).fill(text);
    if (text.startsWith('Prices')) await inspect('memory new');
    await button('Remember').click();
    await row(text).waitFor();
  }
  await panel().getByRole('textbox', { name: 'Search' }).fill('pri');
  await heading('1 memory, best first');
  await button('New Memory').click();
  await panel().getByRole('textbox', { name: 'What to remember' }).fill('Ship on Mondays');
  await button('Remember').click();
  await panel().getByRole('status').getByText('Saved. It does not match your search.').waitFor();
  await inspect('memory saved');
  await button('Clear Search').click();
  await row('Ship on Mondays').getByRole('button', { name: 'Delete…' }).press('Enter');
  await editor.dialog().getByRole('button', { name: 'Delete' }).press('Enter');
  await expectFocus(row('Prices are in dollars'));
  await panel().getByRole('textbox', { name: 'Search' }).fill('pri');
  await heading('1 memory, best first');
  await button('Edit').click();
  await panel().getByRole('textbox', { name: 'Text' }).fill('Prices are in cents');
  await editor.viewport(760);
  await inspect('memory edit narrow');
  await editor.viewport(1400);
  await button('Save').click();
  await row('Prices are in cents').getByRole('button', { name: 'Edit' }).waitFor();
  await panel().getByRole('status').getByText('Saved.').waitFor();
});

test('a plan shows its sources, and the job its queries and findings as plain text', async () => {
  await fixIssue(editor, COINBOX_ISSUE);
  await panel()
    .getByRole('list', { name: 'Sources' })
    .getByRole('button', { name: 'coinbox 2.1.0, CHANGELOG.md' })
    .waitFor();
  await unfold('Research');
  expect(await panel().getByRole('list', { name: 'Queries' }).textContent()).toContain(
    'Installed package · 3 found',
  );
  expect(await panel().getByRole('list', { name: 'Findings' }).textContent()).toContain(MARKUP);
  await inspect('research');
});

test('the accepted change is the next job’s example', async () => {
  await press(editor, 'Approve the plan', 'Approve');
  await button('Accept All').click();
  await panel().getByRole('status').filter({ hasText: 'Done' }).first().waitFor();
  await fixIssue(editor, '`cartTotal` in src/cart.js passes the wrong precision to `roundMoney`');
  await card(editor, 'Approve the plan')
    .getByText('Recalled from memory (fixed-bug): cartTotal throws with coinbox')
    .first()
    .waitFor();
  await press(editor, 'Approve the plan', 'Approve');
  await unfold('Code: Examples');
  expect(await panel().getByRole('group', { name: 'Example 1' }).textContent()).toContain('* item.quantity');
  await inspect('examples');
});

test('the job’s memory is listed, exported and deleted', async () => {
  await editor.palette('Fixwright: Show Memory');
  await heading('3 memories, newest first');
  await inspect('memory list');
  const file = path.join(home, 'storefront-memory.json');
  await button('Export…').click();
  await expect.poll(() => editor.input.inputValue(), { timeout: 20_000 }).toBe(file);
  await editor.page.keyboard.press('Enter');
  await editor.notification('Exported 3').waitFor();
  expect(JSON.parse(readFileSync(file, 'utf8')).memories.map(({ kind }) => kind)).toEqual([
    'fixed-bug',
    'note',
    'note',
  ]);
  await row('Fixed bug').getByRole('button', { name: 'Delete…' }).click();
  await editor.confirm('Delete');
  await heading('2 memories');
});
