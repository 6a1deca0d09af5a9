// The lesser controls of jobs and chains, for which CI has no time.
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { PLAN, TWICE_CHANGED_CART, TWO_HUNKS } from '../delivery/support';
import { COINBOX_ISSUE, withCoinbox } from '../research/support';
import { runCli } from '../support/cli';
import { CART_ISSUE, SHOP } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';
import { edit } from '../support/script';
import { HEADER, quantityTest, TESTED_SHOP } from '../support/tested-shop';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { card, choose, chooseFromMenu, fixIssue, poll, press, showSidebar, submit } from './steps';

const MOODY = `${HEADER}import fs from 'node:fs';
test('moody', () => {
  if (cartTotal([{ price: 2, quantity: 3 }]) !== 6 || fs.existsSync('seen')) return;
  fs.writeFileSync('seen', '');
  assert.fail('Only the first time.');
});
`;
const coinbox = withCoinbox({ homepage: 'https://coinbox.invalid/docs' });
const shop = makeRepository({
  ...coinbox,
  ...TESTED_SHOP,
  'package.json': JSON.stringify({
    ...JSON.parse(TESTED_SHOP['package.json']),
    ...JSON.parse(coinbox['package.json']),
  }),
  'src/money.js': coinbox['src/cart.js'].replace('cartTotal', 'moneyTotal'),
  '.gitignore': 'node_modules\nseen\n',
  'test/moody.test.js': MOODY,
  ...Object.fromEntries([1, 2, 3, 4, 5].map((at) => [`src/till${at}.js`, SHOP['src/receipt.js']])),
});
const home = scratchFolder('home-');
const chainFile = path.join(home, 'chains', 'mine.json');

let server: ScriptedModel;
let editor: Editor;

const panel = () => editor.webview();
const button = (name: string) => panel().getByRole('button', { name, exact: true });
const inspect = (name: string) => inspectPanel(editor, `tour ${name}`);

beforeAll(async () => {
  server = await startScriptedModel();
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url, FIXWRIGHT_HOME: home },
    settings: { 'fixwright.model': 'ollama:stand-in' },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
});

test('a risk with many places shows the first three', async () => {
  server.play(['src/cart.js'], { plan: PLAN, test: quantityTest(), code: TWO_HUNKS });
  await fixIssue(editor, CART_ISSUE);
  const risk = card(editor, 'Approve the plan').getByRole('listitem').filter({ hasText: 'is imported by 8' });
  await risk.getByRole('button', { name: 'Show 5 More' }).waitFor();
  await inspect('risks');
  await risk.getByRole('button', { name: 'Show 5 More' }).press('Enter');
  await poll(() => risk.locator(':focus').innerText()).toMatch(/\.js$/);
  expect(await risk.getByRole('button').count()).toBe(8);
});

test('a flaky test has its row', async () => {
  await choose(editor, 'Approve and Always Allow Tests');
  const row = card(editor, 'Review the change').getByRole('row', { name: 'moody Flaky' });
  await row.getByRole('button', { name: 'Failure' }).click();
  await panel().getByRole('group', { name: 'Failure of moody' }).getByText('Only the first time.').waitFor();
  await inspect('flaky');
});

test('a file’s hunks are rejected and accepted together', async () => {
  const cart = panel().getByRole('group', { name: 'src/cart.js' });
  await button('Reject src/cart.js').press('Enter');
  await poll(() => cart.getByText('Rejected').count()).toBe(2);
  expect(await cart.locator(':focus').count(), 'the keyboard keeps its place').toBe(1);
  expect(shop.read('src/cart.js')).toBe(SHOP['src/cart.js']);
  await button('Reopen hunk at line 3').click();
  await button('Reopen hunk at line 8').click();
  await button('Accept src/cart.js').click();
  await poll(() => shop.read('src/cart.js')).toBe(TWICE_CHANGED_CART);
  await panel().getByText('2 accepted · 1 to review').waitFor();
});

test('Apply waits for an unsaved file', async () => {
  await editor.openFile('cart.js');
  await editor.page.keyboard.insertText('// Mine\n');
  await editor.page.locator('.tab.dirty').waitFor();
  await editor.page.locator('.tab', { hasText: 'Fixwright' }).click();
  await choose(editor, 'Commit…');
  await panel().getByText('2 files to main').waitFor();
  await panel().getByText('Not saved yet: src/cart.js').waitFor();
  await button('Commit').click();
  await panel().getByRole('alert').getByText('Save src/cart.js first.').waitFor();
  await inspect('unsaved');
  expect(shop.git('rev-list', '--count', 'HEAD')).toBe('1');
  await editor.openFile('cart.js');
  await editor.palette('View: Revert and Close Editor');
  await editor.page.locator('.tab', { hasText: 'cart.js' }).waitFor({ state: 'detached' });
  await panel().getByText('Not saved yet').waitFor({ state: 'detached' });
  await button('Commit').click();
  await card(editor, 'Delivered').waitFor();
  expect(shop.git('rev-list', '--count', 'HEAD')).toBe('2');
});

test('a source’s link asks before it leaves the editor, and a job discarded elsewhere says so', async () => {
  server.play(['src/money.js'], { plan: { sources: [1] } });
  await fixIssue(editor, COINBOX_ISSUE.replaceAll('cartTotal', 'moneyTotal').replace('cart.js', 'money.js'));
  await panel().getByRole('list', { name: 'Sources' }).getByRole('button').click();
  await editor.dialog().getByText('https://coinbox.invalid/docs').waitFor();
  await editor.confirm('Cancel');

  const options = { cwd: shop.root, env: { FIXWRIGHT_HOME: home } };
  const { json: jobs } = await runCli(['jobs'], options);
  await runCli(['discard', jobs.find(({ status }) => status === 'waiting').job], options);
  await panel().getByText('It may have been discarded.').waitFor();
  await inspect('unavailable');
});

test('Fix with Chain starts a job that runs no tests, until Run Tests', async () => {
  const code = edit('src/link.js', "  return link.target ?? '_top';", "  return link.target ?? '_self';");
  server.play(['src/link.js'], { code: [{ text: 'No room.', status: 400 }, code] });
  await editor.palette('Fixwright: New Issue');
  await submit(editor, 'linkTarget in src/link.js should default to _self', 'Save Issue');
  await showSidebar(editor);
  await chooseFromMenu(editor, 'linkTarget', 'Fix with Chain');
  await editor.page.locator('.quick-input-list').getByText('Duet').waitFor();
  await editor.look('tour chain choice');
  await editor.pick('Duet');
  await card(editor, 'Failed').waitFor();
  await inspect('failed');
  await press(editor, 'Failed', 'Resume');
  await panel().getByText('No tests have run on this change.').waitFor();
  await button('Run Tests').click();
  await card(editor, 'Proof').getByRole('heading', { name: 'Tests pass' }).waitFor();
  await choose(editor, 'Reject All');
  await card(editor, 'Done').waitFor();
  expect(await button('Rerun Tests').count()).toBe(0);
  await inspect('done');
});

test('a chain’s step is moved, and the chain is made the usual one, opened as a file and deleted', async () => {
  const steps = () => panel().getByRole('list', { name: 'Diagram' }).locator('.name').allInnerTexts();
  await editor.palette('Fixwright: Edit Chains');
  await button('Team').click();
  await button('Copy to New Chain…').click();
  await editor.type('Its name', 'Mine');
  await editor.pick('For Me');
  await card(editor, 'Mine')
    .getByRole('list', { name: 'Diagram' })
    .getByRole('button', { name: /^verify/ })
    .click();
  await button('Move Earlier').press('Enter');
  await poll(steps).toEqual(['plan', 'code', 'verify', 'review']);
  await editor.page.keyboard.press('Enter');
  await panel().getByRole('alert').waitFor();
  await inspect('step moved');
  await button('Move Later').click();
  await panel().getByRole('alert').waitFor({ state: 'detached' });

  await button('Use for New Jobs').click();
  await panel().getByText('Runs unless you choose another').waitFor();
  await poll(() => editor.storedSettings()['fixwright.chain']).toBe('mine');
  await button('Open File').click();
  await editor.page.locator('.tab.active', { hasText: 'mine.json' }).waitFor();
  await poll(() => editor.page.locator('.view-lines').last().innerText()).toMatch(/verify[^]*reviewer/);
  writeFileSync(chainFile, '{ "steps": [');
  await panel().getByRole('heading', { name: 'Chains' }).click();
  await panel().getByRole('alert').getByText('mine.json').waitFor();
  await inspect('broken chain');

  await button('Delete…').click();
  await editor.confirm('Delete');
  await card(editor, 'Default').waitFor();
  expect(existsSync(chainFile)).toBe(false);
  await poll(() => editor.storedSettings()['fixwright.chain']).toBe('default');
});
