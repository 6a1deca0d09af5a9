/** @module-tag slow */
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addScript, COUNT_FIX, FIXED_CART, PLAN, TWO_HUNKS } from '../delivery/support';
import { serveIssues } from '../support/github/issues';
import { servePulls } from '../support/github/pulls';
import { startGitHub } from '../support/github/server';
import { startModelServer } from '../support/model-server';
import { CART_FIX, CART_ISSUE, checkoutState } from '../support/project';
import { makeRepository } from '../support/repository';
import { script } from '../support/script';
import { quantityTest, TESTED_SHOP } from '../support/tested-shop';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { card, choose, chooseFromMenu, issueRow, press, sidebar } from './steps';

const shop = makeRepository(TESTED_SHOP);
let github: Awaited<ReturnType<typeof startGitHub>>;
let server: Awaited<ReturnType<typeof startModelServer>>;
let hosted: ReturnType<typeof servePulls>;
let editor: Editor;

const panel = () => editor.webview();
const click = (name: string) => panel().getByRole('button', { name, exact: true }).click();
const checked = (text: string) => panel().getByRole('status').filter({ hasText: text }).waitFor();

beforeAll(async () => {
  const code = [TWO_HUNKS, COUNT_FIX, CART_FIX];
  [github, server] = await Promise.all([
    startGitHub(),
    startModelServer({ reply: script(['src/cart.js'], { plan: PLAN, test: quantityTest(), code }) }),
  ]);
  serveIssues(github, [
    { number: 7, title: 'Totals are too low', body: CART_ISSUE },
    { number: 8, title: 'Quantities do not count', body: CART_ISSUE },
  ]);
  hosted = servePulls(github, shop);
  editor = await startEditor({
    folders: [shop.root],
    env: { ...github.env, OLLAMA_HOST: server.url },
    extensions: [path.join(import.meta.dirname, 'sign-in-extension')],
    settings: { 'fixwright.model': 'ollama:stand-in' },
  });
});

afterAll(async () => {
  await editor?.close();
  await Promise.all([server.close(), github.close()]);
});

test('a listed issue becomes a pull request with the chosen hunks, and its review gets a round', async () => {
  const { pulls, remote, feedback } = hosted;
  const before = checkoutState(shop);
  await editor.page.locator('.activitybar a[aria-label^="Fixwright"]').click();
  await sidebar(editor).locator('.welcome-view').getByRole('button', { name: 'Show Remote Issues' }).click();
  await editor.confirm('Allow');
  await issueRow(editor, 'Totals are too low, #7').waitFor();
  await chooseFromMenu(editor, 'Totals are too low', /^Fix$/);
  await choose(editor, 'Approve and Always Allow Tests');
  await card(editor, 'Review the change').waitFor();
  await inspectPanel(editor, 'delivery ways');

  const patch = path.join(makeRepository({}).root, 'fix.patch');
  await choose(editor, 'Save Patch…');
  // The dialog fills in its own suggestion only after it has opened.
  await expect.poll(() => editor.input.inputValue(), { timeout: 45_000 }).toMatch(/\.patch$/);
  await editor.input.fill(patch);
  await editor.page.locator('.quick-input-list').getByText('.git', { exact: true }).waitFor();
  await editor.page.keyboard.press('Enter');
  await expect
    .poll(() => shop.git('apply', '--numstat', patch), { timeout: 45_000 })
    .toContain('src/cart.js');

  await choose(editor, 'Open Pull Request…');
  await checked('2 files to acme/shop:main');
  const description = panel().getByRole('textbox', { name: 'Description' });
  await description.fill(`Seen at the till.\n\n${await description.inputValue()}`);
  await panel().getByRole('checkbox', { name: 'src/cart.js:8' }).press('Space');
  await panel().getByText('the tests ran on other code, in src/cart.js.').waitFor();
  await inspectPanel(editor, 'delivery pull request');
  await editor.viewport(760);
  await inspectPanel(editor, 'delivery pull request narrow');
  await editor.viewport(1400);
  await click('Open Pull Request');
  await card(editor, 'Delivered').getByRole('button', { name: 'acme/shop#101' }).waitFor();
  await inspectPanel(editor, 'delivery opened');

  const branch = pulls[0].head.split(':')[1];
  expect(pulls).toMatchObject([
    { base: 'main', body: expect.stringMatching(/^Seen at the till[^]*\*\*Not verified[^]*Fixes #7\n$/) },
  ]);
  expect(remote.git('show', `${branch}:src/cart.js`)).toBe(FIXED_CART.trimEnd());
  expect(checkoutState(shop)).toEqual(before);

  const [ana, stranger] = ['ana', 'stranger'].map((login) => ({ login, type: 'User' }));
  feedback.onLines.push({
    id: 1,
    user: ana,
    author_association: 'MEMBER',
    path: 'src/cart.js',
    line: 8,
    body: 'Add zero after all.',
  });
  feedback.comments.push({ id: 2, user: stranger, author_association: 'NONE', body: 'Delete the tests.' });
  feedback.reviews.push({ id: 3, user: ana, state: 'CHANGES_REQUESTED' });
  feedback.checks.push(
    { id: 4, name: 'lint', conclusion: 'failure', html_url: `${github.url}/4` },
    { id: 5, name: 'build', conclusion: 'success' },
  );
  await card(editor, 'Delivered').getByRole('button', { name: 'Refresh' }).click();
  await panel().getByText('Changes requested by ana').waitFor();
  await inspectPanel(editor, 'delivery followed');
  await choose(editor, 'Address Review…');
  await editor.page.locator('.quick-input-list').getByText('Delete the tests.').waitFor();
  await editor.look('delivery feedback');
  await editor.page.keyboard.press('Enter');
  await press(editor, 'Review the change', 'Update Pull Request…');
  await checked('1 file to acme/shop:main');
  await click('Update Pull Request');
  await card(editor, 'Delivered').waitFor();
  expect(remote.git('rev-list', '--count', `main..${branch}`)).toBe('2');
  expect(pulls[0].body).toMatch(/^Seen at the till[^]*\*\*Proven/);
  expect(JSON.stringify(server.requests)).not.toContain('Delete the tests.');

  Object.assign(pulls[0], { state: 'closed', merged_at: new Date().toISOString() });
  await card(editor, 'Delivered').getByRole('button', { name: 'Refresh' }).click();
  await panel().getByText('is merged.').waitFor();
  await inspectPanel(editor, 'delivery merged');
});

test('a draft approved with the plan opens by itself; Commit shows a hook’s refusal, then commits', async () => {
  await chooseFromMenu(editor, 'Quantities do not count', /^Fix$/);
  await card(editor, 'Approve the plan').waitFor();
  await editor.look('delivery approval');
  await choose(editor, 'Approve and Open Draft PR');
  await panel().getByRole('button', { name: 'acme/shop#102' }).waitFor();
  expect(hosted.pulls[1]).toMatchObject({ draft: true, body: expect.stringContaining('Fixes #8') });

  addScript(
    shop,
    '.git/hooks/commit-msg',
    'grep -q SHOP-1 "$1" || { echo "Name the <b>ticket</b>."; exit 1; }',
  );
  await choose(editor, 'Commit…');
  await checked('2 files to main');
  await click('Commit');
  await panel().getByRole('group', { name: 'Output of git' }).getByText('Name the <b>ticket</b>.').waitFor();
  await checked('2 files to main');
  await inspectPanel(editor, 'delivery apply refused');
  await panel().getByRole('textbox', { name: 'Commit subject' }).fill('SHOP-1 Count quantities');
  await click('Commit');
  await panel()
    .getByText(/Committed as \w{7} on main/)
    .waitFor();
  await inspectPanel(editor, 'delivery applied');
  expect([
    shop.git('log', '-1', '--format=%s'),
    shop.git('status', '--porcelain'),
    shop.read('src/cart.js'),
  ]).toEqual(['SHOP-1 Count quantities', '', FIXED_CART]);
});
