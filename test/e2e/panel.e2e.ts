import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { makeRepository } from '../support/repository';
import { edit, promptOf, task } from '../support/script';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { card, choose, hunkThread, issueRow, poll, press, showSidebar, submit } from './steps';

const SUM = '  return items.reduce((sum, item) => sum + item.price, 0);';
const shop = makeRepository({
  'src/cart.js': `import { tax } from './tax.js';\n\nexport function total(items) {\n${SUM}\n}\n\nexport const gross = (items) => total(items) + tax(total(items));\n`,
  'src/tax.js': 'export function tax(total) {\n  return total * 0.2;\n}\n',
  'src/receipt.js':
    "import { total } from './cart.js';\n\nexport function receipt(items) {\n  return 'Total: ' + total(items);\n}\n",
  'src/zebra.js': 'export const stripes = 12;\n',
});
shop.write({ 'notes.txt': 'Not committed.\n' });

/** Keeps an endless reply from reaching the output limit before the test has cancelled it. */
const ROOMY = { window: 400_000, replyTokens: 200_000 };

let server: ScriptedModel;
let editor: Editor;
let hostile: string;
let issue: string;

const panel = () => editor.webview();
const button = (name: string) => panel().getByRole('button', { name, exact: true });
const field = (name: string) => panel().getByRole('textbox', { name });
const unfold = (title: string | RegExp) =>
  panel().locator('summary').filter({ hasText: title }).first().click();
const hasFocus = (name: string) => field(name).evaluate((element) => element.matches(':focus'));
const inspect = (name: string) => inspectPanel(editor, `panel ${name}`);

beforeAll(async () => {
  server = await startScriptedModel({ models: { 'stand-in': { window: ROOMY.window }, other: {} } });
  hostile = `<img src=x onerror="document.title='x'"> ![logo](${server.url}/logo.png) [run](command:noop) $(zap) @everyone closes #1`;
  issue = `It is wrong ${hostile}`;
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url },
    settings: { 'fixwright.model': 'unknown:model', 'fixwright.profiles': { 'ollama:stand-in': ROOMY } },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
});

// The tests follow one job from its draft to its end, so they run in this order.

test('the composer takes the focus, and its draft outlives a failed start', async () => {
  await editor.openFile('zebra.js');
  await editor.palette('Fixwright: Fix Issue');
  await poll(() => hasFocus('Issue')).toBe(true);
  await editor.page.keyboard.insertText(issue);
  await inspect('composer');
  await button('Remove file src/zebra.js').click();
  await field('Issue').press('Control+Enter');
  await panel().getByRole('alert').getByRole('button', { name: 'Choose Model' }).waitFor();
  expect(await field('Issue').inputValue()).toBe(issue);
  await inspect('failed start');
});

test('a removed hint plays no part, and hostile text in the issue and the question stays text', async () => {
  server.play(['src/cart.js'], {
    summarise: { summary: hostile, keywords: ['total'] },
    diagnose: [{ confidence: 10, question: hostile, suggestions: [hostile, 'The cart total'] }, {}],
    plan: [
      { tasks: [task('Multiply by quantity', { 'src/cart.js': ['total'] })] },
      {
        summary: hostile,
        tasks: [
          task('Multiply by quantity', { 'src/cart.js': ['total'] }),
          task('Round', { 'src/tax.js': ['tax'] }),
        ],
        risks: [{ level: 'medium', text: 'Stored orders keep their old totals.' }],
      },
    ],
  });
  await panel().getByRole('alert').getByRole('button', { name: 'Choose Model' }).click();
  await editor.pick('stand-in');
  await panel().getByRole('alert').waitFor({ state: 'detached' });
  await poll(() => editor.storedSettings()['fixwright.model']).toBe('ollama:stand-in');
  await button('Fix Issue').click();

  await card(editor, 'One question').getByRole('button', { name: hostile }).waitFor();
  expect(await panel().getByRole('heading', { level: 1 }).textContent()).toBe(issue);
  expect(await panel().locator('header').textContent()).toContain('with your uncommitted work in 1 file');
  await unfold(/^\s*Issue/);
  expect(await panel().getByRole('group', { name: 'Original text' }).textContent()).toBe(issue);
  expect(await panel().getByRole('list', { name: 'Hints' }).count()).toBe(0);
  await inspect('question');
  await unfold(/^\s*Issue/);

  await press(editor, 'One question', 'Skip');
  await card(editor, 'Pick the files').getByRole('checkbox', { name: 'src/cart.js' }).click();
  await inspect('candidates');
  await press(editor, 'Pick the files', 'Use These Files');
});

test('an instruction brings a new plan, whose places are links and whose tasks can be edited', async () => {
  await choose(editor, 'Request Another Plan…');
  await field('Instruction for a new plan').fill('Round the tax as well');
  await field('Instruction for a new plan').press('Control+Enter');
  const tasks = panel().getByRole('list', { name: 'Tasks' }).getByRole('heading');
  await poll(() => tasks.allTextContents()).toEqual(['Multiply by quantity', 'Round']);
  expect(promptOf(server.asked('plan')[1])).toContain('Round the tax as well');
  expect(await field('Instruction for a new plan').count()).toBe(0);
  await poll(() => panel().locator('h2:focus').textContent()).toBe('Approve the plan');
  await panel().getByRole('list', { name: 'Tasks' }).getByRole('button', { name: 'total' }).click();
  await editor.page.locator('.tab.active', { hasText: 'cart.js' }).waitFor();
  await editor.page.locator('.statusbar-item', { hasText: 'Ln 3, Col 1' }).waitFor();
  await inspect('plan');

  await choose(editor, 'Edit Plan');
  await button('Move task 2 up').click();
  const first = panel().getByRole('group', { name: 'Task 1' });
  await first.getByRole('textbox', { name: 'Title' }).fill('Round the tax to cents');
  await first.getByRole('textbox', { name: 'Path' }).fill('../tax.js');
  await button('Save Plan').click();
  await panel().getByRole('alert').getByText('../tax.js').waitFor();
  await first.getByRole('textbox', { name: 'Path' }).fill('src/tax.js');
  await inspect('plan editor');
  await button('Save Plan').click();
  await poll(() => tasks.allTextContents()).toEqual(['Round the tax to cents', 'Multiply by quantity']);
});

test('Cancel while the model streams hangs up on it', async () => {
  server.play(['src/cart.js'], { code: { text: '<a>', endless: true } });
  await press(editor, 'Approve the plan', 'Approve');
  await panel().getByRole('group', { name: 'Model output' }).getByText('<a><a>').waitFor();
  await editor.look('panel streaming');
  await button('Cancel').click();
  await card(editor, 'Cancelled').waitFor();
  await server.asked('code')[0].closed;
  expect(promptOf(server.asked('code')[0])).toContain('Round the tax to cents');
  await inspect('cancelled');
});

test('a write outside the plan waits for the user, a hunk can be sent back, and the exact prompt read', async () => {
  const rounding = edit('src/tax.js', '  return total * 0.2;', '  return Math.round(total * 20) / 100;');
  const outside = edit('src/zebra.js', 'export const stripes = 12;', 'export const stripes = 13;');
  const multiplied = SUM.replace('item.price', 'item.price * item.quantity');
  server.play(['src/cart.js'], {
    code: [
      rounding + outside,
      edit('src/cart.js', SUM, `  // ${hostile}\n${multiplied}`),
      edit('src/cart.js', `  // ${hostile}\n${multiplied}`, multiplied),
    ],
  });
  await press(editor, 'Cancelled', 'Resume');
  await card(editor, 'Allow changes outside the plan?')
    .getByRole('checkbox', { name: 'src/zebra.js' })
    .waitFor();
  await inspect('scope');
  await press(editor, 'Allow changes outside the plan?', 'Don’t Allow');

  const cart = card(editor, 'Review the change').getByRole('group', { name: 'src/cart.js' });
  await cart.getByText(hostile).waitFor();
  await card(editor, 'Review the change').getByText('Writes outside the plan were blocked').waitFor();
  await inspect('delivery');
  await cart.getByRole('button', { name: 'Request changes to hunk' }).click();
  await poll(() => hasFocus('What should change in this hunk?')).toBe(true);
  await editor.page.keyboard.insertText('Leave out the comment');
  await editor.page.keyboard.press('Control+Enter');
  await poll(() => server.asked('review').length).toBe(2);
  await cart.getByText('item.quantity').waitFor();
  expect(await cart.textContent()).not.toContain('onerror');

  await unfold(/^\s*Code, round 2/);
  await unfold('Prompts and replies');
  const prompt = await panel().getByRole('group', { name: 'User text of call 1' }).textContent();
  expect(prompt).toBe(promptOf(server.asked('code')[2]));
  expect(prompt).toContain('Leave out the comment');
  await inspect('attempt');
});

test('the change can be tried and read, a step retried with another model, and hunks rejected', async () => {
  await choose(editor, 'Open Worktree');
  await editor.page.locator('.quick-input-list').getByText('Open in Terminal').waitFor();
  const worktree = await editor.input.getAttribute('placeholder');
  expect(readFileSync(path.join(worktree, 'src/cart.js'), 'utf8')).toContain('item.quantity');
  await editor.page.keyboard.press('Escape');
  await choose(editor, 'Show Diff of All Files');
  await editor.page.locator('.multiDiffEditor .view-line', { hasText: 'item.quantity' }).first().waitFor();
  await editor.look('panel all files');

  await unfold(/^\s*Code, round 2/);
  await unfold(/^\s*Review, round 2/);
  await button('Retry with Another Model…').click();
  await editor.pick('other');
  await poll(() => server.asked('review').map(({ model }) => model)).toEqual([
    'stand-in',
    'stand-in',
    'other',
  ]);
  await press(editor, 'Review the change', 'Open hunk at line 4');
  await hunkThread(editor, 'item.quantity').waitFor();
  await choose(editor, 'Reject All');
  await card(editor, 'Done').getByText('2 files · 2 rejected').waitFor();
  await hunkThread(editor, 'item.quantity').waitFor({ state: 'hidden' });
  expect(shop.git('status', '--porcelain')).toBe('?? notes.txt');
});

test('Discard asks first, and the failed start left one issue', async () => {
  await choose(editor, 'Discard Job…');
  await editor.confirm('Discard');
  await editor.page.locator('.tab', { hasText: 'Fixwright' }).waitFor({ state: 'detached' });
  expect(shop.git('branch', '--format=%(refname:short)')).toBe('main');
  await showSidebar(editor);
  await poll(() => issueRow(editor, 'It is wrong').count()).toBe(1);
});

test('finding code needs no model, and a job starts with the files pinned and dropped there', async () => {
  server.play(['src/receipt.js']);
  await editor.palette('Fixwright: Find Code for Issue');
  await submit(editor, 'The total of the cart items is wrong', 'Find Code');
  const files = panel().getByRole('list', { name: 'Files', exact: true }).getByRole('listitem');
  await poll(() => files.first().textContent()).toContain('src/cart.js');
  for (const row of await files.allTextContents()) expect(row).toMatch(/^\s*\S+:\d+/);
  for (const [file, line] of Object.entries({ 'tax.js': 1, 'receipt.js': 3 })) {
    await button(`src/${file}:${line}`).click();
    await editor.page.locator('.tab.active', { hasText: file }).waitFor();
    await editor.page.locator('.statusbar-item', { hasText: `Ln ${line}, Col 1` }).waitFor();
  }
  await button('Pin src/receipt.js').click();
  await poll(() => files.first().textContent()).toContain('src/receipt.js');
  await button('Drop src/tax.js').click();
  await button('Restore src/tax.js').waitFor();
  await inspect('find');
  expect(server.requests).toEqual([]);

  await button('Fix This Issue').click();
  await card(editor, 'Approve the plan').waitFor();
  await unfold('Diagnosis');
  expect(await button('Pin src/receipt.js').getAttribute('aria-pressed')).toBe('true');
  await button('Restore src/tax.js').click();
  await inspect('understanding');
  await button('Locate Again').click();
  await poll(() => server.asked('plan').length).toBe(2);
});

test('a rejected plan ends the job, and Retry brings another', async () => {
  await choose(editor, 'Reject Plan');
  await card(editor, 'Plan rejected').getByRole('button', { name: 'Reopen Plan' }).waitFor();
  await issueRow(editor, /^The total.*Plan rejected/).waitFor();
  await inspect('rejected');
  await card(editor, 'Timeline').locator('summary', { hasText: 'Plan' }).last().click();
  await button('Retry').click();
  await card(editor, 'Approve the plan').waitFor();
  expect(server.asked('plan')).toHaveLength(3);
});
