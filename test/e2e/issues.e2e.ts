/** @module-tag slow */
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { serveIssues } from '../support/github/issues';
import { addGitHubRemote } from '../support/github/remote';
import { refuse, startGitHub } from '../support/github/server';
import { startModelServer } from '../support/model-server';
import { CART_FIX, SHOP } from '../support/project';
import { makeRepository } from '../support/repository';
import { nameOf, promptOf, script } from '../support/script';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { card, chooseFromMenu, expectFocus, fixIssue, issueRow, sidebar } from './steps';

const MARKUP = 'Receipt shows <img src=x onerror=alert(1)> in cartTotal';
const shop = makeRepository({
  ...SHOP,
  'src/tax.js': '// TODO: round the tax to cents\nexport const tax = (total) => total * 0.2;\n',
  'rates.json': '{ "vat": }\n',
  'backlog.csv': `Title;Priority;Labels\n${MARKUP};High;cart\ncartTotal is slow;Low;cart,a,b,c,d,e,f,zoo\n`,
});
addGitHubRemote(shop);

let github: Awaited<ReturnType<typeof startGitHub>>;
let server: Awaited<ReturnType<typeof startModelServer>>;
let editor: Editor;
let isCoderBroken = false;

const panel = () => editor.webview();
const button = (name: string) => panel().getByRole('button', { name, exact: true });
const poll = <Value>(read: () => Value) => expect.poll(read, { timeout: 45_000 });
const listed = () => sidebar(editor).getByRole('treeitem').locator('.label-name').allInnerTexts();

beforeAll(async () => {
  [github, server] = await Promise.all([
    startGitHub(),
    startModelServer({
      reply: script(['src/cart.js'], {
        code: () => (isCoderBroken ? { status: 400, text: 'Bad request' } : CART_FIX),
      }),
    }),
  ]);
  serveIssues(github, [
    ...Array.from({ length: 120 }, (_, at) => ({ number: 10 + at, title: `Report ${10 + at}` })),
    { number: 200, title: 'Vouchers expire early', labels: ['bug', 'P0'], assignees: ['me'] },
    {
      number: 7,
      title: 'cartTotal ignores quantities',
      comments: [{ author: 'support', body: 'Since spring.' }],
    },
  ]);
  editor = await startEditor({
    folders: [shop.root],
    env: { ...github.env, OLLAMA_HOST: server.url },
    extensions: [path.join(import.meta.dirname, 'sign-in-extension')],
    settings: { 'fixwright.model': 'ollama:stand-in', 'fixwright.jobsAtOnce': 2, 'files.associations': {} },
  });
});

afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await editor.screenshot(`failed ${task.name.slice(0, 20)}`);
});

afterAll(async () => {
  await editor?.close();
  await Promise.all([server.close(), github.close()]);
});

test('GitHub’s issues are listed on request, searched, filtered, paged, and kept when it fails', async () => {
  await editor.page.locator('.activitybar a[aria-label^="Fixwright"]').click();
  const turnOn = sidebar(editor).locator('.welcome-view').getByRole('button', { name: 'Show Remote Issues' });
  await turnOn.waitFor();
  await editor.look('issues welcome');
  expect(github.requests).toEqual([]);
  await turnOn.click();
  await editor.confirm('Allow');
  await issueRow(editor, 'Vouchers expire early, #200, Urgent').waitFor();

  await editor.palette('Fixwright: Search Issues');
  await editor.type('Search Issues', 'quantities');
  await poll(listed).toEqual(['cartTotal ignores quantities']);
  await editor.palette('Fixwright: Clear Issue Filter');
  await editor.palette('Fixwright: Filter Issues');
  await editor.pick('Mine');
  await editor.look('issues filter');
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await poll(listed).toEqual(['Vouchers expire early']);
  await editor.palette('Fixwright: Clear Issue Filter');
  await issueRow(editor, 'Report 129').waitFor();

  await sidebar(editor).getByRole('tree').press('End');
  await issueRow(editor, 'Show More').click();
  await poll(async () => (await sidebar(editor).getByRole('tree').press('End'), listed())).toContain(
    'Report 10',
  );
  await sidebar(editor).getByRole('tree').press('Home');

  const route = 'GET /repos/{owner}/{repo}/issues';
  const working = github.route(route, () => refuse(503, 'Unavailable'));
  await editor.palette('Fixwright: Refresh Issues');
  await sidebar(editor).getByText('Showing stored issues. github.com had a server error').waitFor();
  await issueRow(editor, 'Vouchers expire early').waitFor();
  await editor.look('issues offline');
  github.route(route, working);
  await editor.palette('Fixwright: Refresh Issues');
});

test('Fix Issue takes a number, and the job reads the comments', async () => {
  await fixIssue(editor, '#7');
  await card(editor, 'Approve the plan').waitFor();
  expect(promptOf(server.requests.find((request) => nameOf(request) === 'plan'))).toContain('Since spring.');
});

test('a file is imported, and the table sorts, filters, sets priorities and queues', async () => {
  await editor.palette('Fixwright: Show Issue Table');
  await panel().getByText('1–100 of 122 issues').waitFor();
  await button('Import…').click();
  await editor.pick('backlog.csv');
  await editor.notification('2 added').waitFor();
  await panel().getByText('1–100 of 124 issues').waitFor();
  await panel().getByRole('group', { name: 'Labels' }).getByRole('button', { name: 'zoo' }).waitFor();
  await inspectPanel(editor, 'issues table');
  await button('Next page').click();
  await panel().getByText('101–124 of 124 issues').waitFor();

  const titles = () => panel().locator('tbody .name').allInnerTexts();
  await panel().getByRole('textbox', { name: 'Search' }).fill('carttotal');
  await poll(titles).toEqual([MARKUP, 'cartTotal ignores quantities', 'cartTotal is slow']);
  await button('Title').click();
  await poll(titles).toEqual(['cartTotal ignores quantities', 'cartTotal is slow', MARKUP]);
  await panel().getByRole('checkbox', { name: 'Select all' }).press('Space');
  await button('Urgent').click();
  await poll(() => panel().locator('tbody').getByText('Urgent').count()).toBe(3);
  await editor.viewport(760);
  await inspectPanel(editor, 'issues table narrow');
  await editor.viewport(1400);
  await button('Queue 2 Issues').press('Enter');
  await editor.page.locator('.activitybar a[aria-label*="3 jobs waiting for you"]').waitFor();
  await expectFocus(panel().locator('.actions'));
});

async function quickFix(title: string) {
  await editor.palette('Quick Fix...');
  // The widget takes no click until the pointer has moved over it.
  const row = editor.page.locator('.action-widget').getByText(title);
  await row.hover({ force: true });
  await row.click();
}

test('code actions make issues of an error, a selection and a TODO', async () => {
  await editor.openFile('rates.json');
  await editor.page.locator('.squiggly-error').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+A');
  await quickFix('Create Issue from "Value expected"');
  await issueRow(editor, 'Value expected').waitFor();
  await quickFix('Create Issue from Selection');
  await editor.type('Create Issue', 'Add the reduced rate');
  await issueRow(editor, 'Add the reduced rate').waitFor();

  await editor.palette('Notifications: Clear All Notifications');
  await editor.openFile('tax.js');
  await quickFix('Create Issue from Comment');
  await editor.notification('Saved "round the tax to cents"').getByRole('button', { name: 'Edit' }).click();
  await poll(() => panel().getByRole('textbox', { name: 'Issue' }).inputValue()).toContain(
    'At src/tax.js:1-2',
  );
});

test('a schedule is made in a picker, and its job goes by itself as far as delivery', async () => {
  await editor.palette('Fixwright: New Schedule');
  await editor.pick('A fixed task');
  await editor.type('What each run should do', 'Check cartTotal in src/cart.js');
  await editor.pick('Cron line');
  await editor.type('Minute, hour', '0 3 31 2 *');
  await editor.page.locator('.quick-input-message').getByText('a day that never comes').waitFor();
  await editor.type('never comes', '0 3 29 2 *');
  await editor.page.locator('.quick-input-list').getByText('0 3 29 2 *').waitFor();
  await editor.look('schedule form');
  await editor.pick('Save');
  await editor.palette('Fixwright: Focus on Schedules View');
  await issueRow(editor, /^Check cartTotal.*Due Feb 29/).waitFor();
  await editor.palette('Fixwright: Run Schedule Now');
  await editor.pick('Check cartTotal');
  await issueRow(editor, /^Check cartTotal.*1 job ready for review/).waitFor();
  await editor.look('schedule ran');
  expect(await editor.notification('The plan for "Check').count()).toBe(0);
  expect(shop.git('status', '--porcelain')).toBe('');
});

test('a schedule keeps a pause made while it is edited, opens its failed job, and is named before its chain is deleted', async () => {
  await editor.palette('Fixwright: Edit Chains');
  await button('Quick').click();
  await button('Copy to New Chain…').click();
  await editor.type('Its name', 'nightly');
  await editor.pick('In the Repository');
  await card(editor, 'Nightly').waitFor();

  const schedules = sidebar(editor).getByRole('tree', { name: 'Schedules' });
  const row = schedules.getByRole('treeitem', { level: 1 });
  await chooseFromMenu(editor, '1 job ready for review', 'Edit Schedule');
  await editor.pick('Chain');
  await editor.pick('nightly');
  await editor.pick('Task');
  await editor.pick('A fixed task');
  await editor.type('What each run should do', 'Tidy cartTotal in src/cart.js');
  await row.hover();
  await row.getByRole('button', { name: 'Pause Schedule' }).click();
  await issueRow(editor, /Paused/).waitFor();
  await editor.pick('Save');

  isCoderBroken = true;
  await row.hover();
  await row.getByRole('button', { name: 'Run Schedule Now' }).click();
  await issueRow(editor, /1 job failed · Paused/).waitFor();
  await schedules.getByRole('treeitem', { name: /^Tidy cartTotal.*Failed/ }).click();
  await panel().getByRole('heading', { name: 'Tidy cartTotal' }).waitFor();
  await editor.look('schedule failed');

  await editor.palette('Fixwright: Edit Chains');
  await button('Nightly').click();
  await button('Delete…').click();
  await editor
    .dialog()
    .getByText(/The schedule "Check cartTotal.*" uses this chain/)
    .waitFor();
  await editor.look('chain in use');
  await editor.confirm('Delete');
});
