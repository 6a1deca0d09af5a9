/** @module-tag slow */
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { png } from '../support/images';
import { CART_ISSUE, SHOP } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';
import { promptOf } from '../support/script';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { card, choose, poll, press, submit } from './steps';

const shop = makeRepository(SHOP, { root: path.join(scratchFolder(), 'storefront') });

let server: ScriptedModel;
let editor: Editor;

const panel = () => editor.webview();
const toolCall = (within, hasText: string) =>
  within.getByRole('list', { name: 'Tool calls' }).locator('summary', { hasText });
const call = (name: string, input: object) => ({ name, input });

beforeAll(async () => {
  server = await startScriptedModel({ models: { 'stand-in': { vision: true, window: 32_768 } } });
  editor = await startEditor({
    folders: [shop.root],
    settings: {
      'fixwright.model': 'ollama:stand-in',
      'fixwright.servers': [{ name: 'ollama', kind: 'ollama', url: server.url }],
      'fixwright.sandbox': 'off',
    },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
});

/** The browser's clipboard is out of a test's reach, so this sends the event that the browser would. */
function give(type: 'paste' | 'drop', name: string, bytes: Buffer) {
  return panel()
    .getByRole('textbox', { name: 'Issue' })
    .evaluate(
      (box, { type, name, data }) => {
        const files = new DataTransfer();
        files.items.add(new File([Uint8Array.from(atob(data), (one) => one.charCodeAt(0))], name));
        const options = { bubbles: true, composed: true, clipboardData: files, dataTransfer: files };
        box.dispatchEvent(new (type === 'paste' ? ClipboardEvent : DragEvent)(type, options));
      },
      { type, name, data: bytes.toString('base64') },
    );
}

async function type(name: string, text: string) {
  await panel().getByRole('textbox', { name }).fill(text);
  await editor.page.keyboard.press('Control+Enter');
}

test('a job with a screenshot is watched, steered, allowed a command and asked about', async () => {
  const coderMayGoOn = Promise.withResolvers<void>();
  server.play(['src/cart.js'], {
    code: [
      {
        calls: [
          call('search', { query: 'cartTotal' }),
          call('read', { path: 'src/cart.js' }),
          call('read', { path: 'src/total.js' }),
        ],
      },
      {
        calls: [
          call('edit', { path: 'src/cart.js', old: 'item.price;', new: 'item.price * item.quantity;' }),
        ],
      },
      () => coderMayGoOn.promise.then(() => ({ calls: [call('run', { command: 'git status --short' })] })),
      'Done.',
    ],
    chat: 'Each price is multiplied at `src/cart.js:3`, so `receipt` needs no change.',
  });

  await editor.palette('Fixwright: Fix Issue');
  await give('paste', 'notes.txt', Buffer.from('Text'));
  await panel().getByText('notes.txt is not a PNG').waitFor();
  const screenshot = await editor.page.screenshot();
  await give('paste', 'image.png', screenshot);
  await give('drop', 'a very long page.png', png(10, 9000, 128));
  const long = panel().getByRole('img', { name: 'a very long page.png' });
  await poll(() => long.evaluate((image) => image.naturalHeight)).toBe(2000);
  await inspectPanel(editor, 'steer composer');
  await panel().getByRole('button', { name: 'Remove image a very long' }).press('Enter');
  await long.waitFor({ state: 'detached' });
  await editor.palette('View: Close All Editors');
  await editor.palette('Fixwright: Fix Issue');
  await panel().getByRole('img', { name: 'image.png' }).waitFor();
  await submit(editor, CART_ISSUE, 'Fix Issue');
  await press(editor, 'Approve the plan', 'Approve');
  expect(server.asked('plan')[0].body.messages.flatMap(({ images = [] }) => images)).toEqual([
    screenshot.toString('base64'),
  ]);

  const running = card(editor, 'Writing the change');
  await toolCall(running, 'Failed: Read src/total.js').waitFor();
  await toolCall(running, '+1 −1').press('Enter');
  await running.getByRole('group', { name: 'Diff of Edit src/cart.js' }).getByText('item.quantity').waitFor();
  await type('Instruction', 'Check that the file still parses');
  await running.getByText('Not read yet').waitFor();
  await running.getByRole('textbox', { name: 'Instruction' }).fill('Round to cents');
  await inspectPanel(editor, 'steer running');
  coderMayGoOn.resolve();

  await card(editor, 'Run this command?').getByText('git status --short', { exact: true }).waitFor();
  await panel().locator('header').getByText('Not sandboxed').waitFor();
  await inspectPanel(editor, 'steer permission');
  await choose(editor, 'Allow “git status …” for This Job');

  await poll(() => panel().getByRole('textbox', { name: 'Not sent' }).inputValue()).toBe('Round to cents');
  await editor.look('steer not sent');
  expect(
    server
      .asked('code')[3]
      .messages.slice(-2)
      .map(({ content }) => content),
  ).toEqual([
    expect.stringMatching(/^It succeeded\.\s+M src\/cart\.js$/),
    expect.stringContaining('Check that the file still parses'),
  ]);
  await choose(editor, 'Ask About the Change…');
  await type('Question', 'Does the receipt need a change too?');
  const citation = panel().getByRole('log').getByRole('button', { name: 'src/cart.js:3' });
  await citation.waitFor();
  const timeline = panel().getByRole('region', { name: 'Timeline' });
  await timeline
    .locator('summary', { hasText: /^\s*Code/ })
    .first()
    .click();
  await toolCall(timeline, 'Run git status --short').getByText('It succeeded').waitFor();
  await toolCall(timeline, 'Read src/cart.js').click();
  await timeline.getByRole('group', { name: 'Output of Read src/cart.js' }).waitFor();
  await panel().locator('summary', { hasText: 'Your instructions' }).click();
  await panel().getByText('Read by a model').waitFor();
  await citation.scrollIntoViewIfNeeded();
  await inspectPanel(editor, 'steer finished');

  await citation.click();
  await editor.page.locator('.view-line').filter({ hasText: 'item.quantity' }).first().waitFor();
  expect(shop.git('status', '--porcelain')).toBe('');

  await press(editor, 'Review the change', 'Send as Change Request');
  await poll(() => server.asked('code').map(promptOf)[4]).toContain('Round to cents');
});
