/** @module-tag slow */
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ADDING } from '../app/stacks/support';
import { startGitea } from '../support/forges/gitea';
import { startModelServer } from '../support/model-server';
import { SHOP } from '../support/project';
import { makeRepository, writeFiles } from '../support/repository';
import { nameOf, script } from '../support/script';
import { findTool } from '../support/tools';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { card, expectFocus, press } from './steps';

const BESIDE = '\nBeside `cartTotal` in src/cart.js.';
const HOSTILE = '<img src=x onerror="document.title=1"> [run](command:noop)';
const ANSWER = [
  `The sum is in \`src/cart.js:1-5\`, not in src/ghost.js:7. ${HOSTILE}`,
  '```js\ntotal += item.price;\n```',
  `<task>\nAdd payment${BESIDE}\n</task>`,
].join('\n');
const SILENCE = { text: '', delayMilliseconds: 200_000 };

const shop = makeRepository(SHOP);
let server: Awaited<ReturnType<typeof startModelServer>>;
let editor: Editor;
let gitea: Awaited<ReturnType<typeof startGitea>>;

const panel = () => editor.webview();
const button = (name: string) => panel().getByRole('button', { name, exact: true });
const field = (name: string) => panel().getByRole('textbox', { name, exact: true });
const poll = <Value>(read: () => Value) => expect.poll(read, { timeout: 45_000 });
const asked = (name: string) => server.requests.filter((request) => nameOf(request) === name);

beforeAll(async () => {
  const answers = { ...ADDING, chat: [SILENCE, ANSWER], code: [SILENCE, ADDING.code] };
  server = await startModelServer({ reply: script(['src/cart.js'], answers) });
  gitea = await startGitea(findTool('gitea'));
  await gitea.push(shop);
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url },
    settings: {
      'fixwright.model': 'ollama:stand-in',
      'fixwright.forges': [{ kind: 'gitea', url: gitea.url }],
    },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
  await gitea?.stop();
});

// The tests follow one stack from its draft until it is merged, so they run in this order.

test('tasks are pasted, inserted, moved and removed by keyboard', async () => {
  await editor.palette('Fixwright: Plan Stacked Tasks');
  const paste = field('Tasks, with a line of --- between them');
  await expectFocus(paste);
  await inspectPanel(editor, 'stack empty');
  await editor.page.keyboard.insertText(`# Charge customer\n---\nAdd invoice${BESIDE}\n---\nDrop me`);
  await button('Add to List').press('Enter');
  await expectFocus(field('Task 1'));

  await button('Insert a pause before task 1').press('Enter');
  await expectFocus(field('Pause 1'));
  await editor.page.keyboard.type('Write the rates');
  await button('Move pause 1 down').press('Enter');
  await expectFocus(button('Move pause 2 down'));
  await button('Remove task 3').press('Enter');
  await expectFocus(button('Undo'));
  await editor.page.keyboard.press('Enter');
  await expectFocus(field('Task 3'));
  expect(await field('Task 3').inputValue()).toBe('Drop me');
  await button('Remove task 3').click();
});

test('the chat can be stopped, cites only what exists, and proposes a task', async () => {
  await field('Question').fill('Where does cartTotal add up?');
  await field('Question').press('Control+Enter');
  await poll(() => asked('chat').length).toBe(1);
  await button('Stop Answer').press('Enter');
  await expectFocus(card(editor, 'Chat').locator('.form > .row'));
  await asked('chat')[0].closed;
  await button('Ask Again').click();
  await button('Add proposal 1 to the list').click();
  await field('Task 3').waitFor();
  await panel().getByText(`src/ghost.js:7 (not in the repository). ${HOSTILE}`).waitFor();
  expect(await button('src/ghost.js:7').count()).toBe(0);
  await panel().locator('summary').filter({ hasText: 'Options' }).click();
  await inspectPanel(editor, 'stack draft');
  await panel()
    .getByRole('checkbox', { name: /Approve plans/ })
    .click();
  await button('src/cart.js:1-5').click();
  await editor.page.locator('.tab.active').filter({ hasText: 'cart.js' }).waitFor();
  const isInView = (link) =>
    link.getBoundingClientRect().bottom < window.innerHeight && window.innerWidth < 760;
  await poll(() => button('src/cart.js:1-5').evaluate(isInView)).toBe(true);
  await inspectPanel(editor, 'stack narrow');
  await editor.palette('View: Close Editor');
});

test('the drafts and a running task outlive a reload', async () => {
  await field('Question').fill('Not sent yet');
  await button('Run Stack').click();
  await poll(() => asked('code').length).toBe(1);
  await inspectPanel(editor, 'stack running');
  await editor.reload();

  await card(editor, 'Paused for your work').waitFor();
  expect(await field('Question').inputValue()).toBe('Not sent yet');
  expect(await field('Task 3').inputValue()).toBe(`Add payment${BESIDE}`);
  await panel().getByRole('heading', { name: '2. Write the rates' }).waitFor();
  await button('src/cart.js:1-5').waitFor();
  expect(asked('plan')).toHaveLength(1);
  await inspectPanel(editor, 'stack paused');
});

test('after the pause it continues, goes back, and is merged', async () => {
  const worktree = await card(editor, 'Paused for your work').locator('.command').innerText();
  writeFiles(worktree, { 'rates.txt': '20\n'.repeat(401) });
  await press(editor, 'Paused for your work', 'Continue');
  await card(editor, 'Ready to merge').waitFor();
  await panel().getByText('Both tasks have finished.').waitFor();
  await panel().getByText('Too large to review easily').waitFor();

  await button('Add payment').click();
  await panel().getByText('Task 3 of a stack').waitFor();
  expect(await button('Accept All').count()).toBe(0);
  await inspectPanel(editor, 'stack job');
  await button('Show Stack').click();
  await button('Go back to task 3').press('Enter');
  await editor.dialog().getByRole('button', { name: 'Go Back' }).press('Enter');
  await expectFocus(field('Task 3'));
  await button('Remove task 3').click();
  await panel().locator('summary').filter({ hasText: 'Superseded work' }).click();
  await button('Recover as Branch').click();
  await editor.notification('charge-customer-3-was-').waitFor();

  await press(editor, 'Ready to merge', 'Open Pull Requests');
  await editor.page.getByText(`Token for ${gitea.url}`).waitFor();
  await editor.look('stack token');
  await editor.input.fill('expired');
  await editor.page.keyboard.press('Enter');
  await panel().getByText('did not accept the token').waitFor();
  await button('Sign In').click();
  await editor.page.getByText('Leave it empty to remove').waitFor();
  await editor.input.fill(gitea.tokens.me);
  await editor.page.keyboard.press('Enter');
  await press(editor, 'Ready to merge', 'Open Pull Requests');
  await panel().getByText('Up to date').waitFor();
  await button('Pull request #2').waitFor();
  await inspectPanel(editor, 'stack pull requests');

  await button('Preview Merge').press('Enter');
  await expectFocus(panel().getByRole('list', { name: 'Merges' }));
  await panel().getByText('charge-customer-1 into main').waitFor();
  await editor.palette('Fixwright: Focus on Stacks View');
  await inspectPanel(editor, 'stack merge preview');
  await press(editor, 'Ready to merge', 'Merge');
  await editor.page.getByRole('treeitem', { name: 'Charge customer, Merged' }).waitFor();
  await inspectPanel(editor, 'stack merged');
  expect(shop.git('diff', '--name-only', 'main~1', 'main').split('\n')).toEqual([
    'rates.txt',
    'src/invoice.js',
  ]);

  await button('Show the diff of task 1').click();
  await editor.page.locator('.multiDiffEntry').filter({ hasText: 'function invoice' }).waitFor();
});
