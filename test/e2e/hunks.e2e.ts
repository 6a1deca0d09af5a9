import { chmodSync, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { execaNode } from 'execa';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { makeRepository } from '../support/repository';
import { edit, promptOf, task } from '../support/script';
import { type Editor, isContrast, startEditor } from './editor';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { choose, hunkThread, poll, press as pressInCard, submit } from './steps';

const CART = `export function total(items) {
  return items.length;
}

export function tax(sum) {
  return sum * 2;
}

export function label(name) {
  return name;
}
`;
const WINDOWS = '\ufeffone\r\ntwo\r\nthree\r\nfour';
const MIXED = 'one\r\ntwo\nthree  \r\nfour\n';
const MARKUP =
  '``` <img src=x onerror=alert(1)> ![a](http://a.invalid/a.png) [run](command:noop) $(zap) @everyone closes #1';

const COMMENT = `  /*\n  \`\`\`\n  ${MARKUP}\n  */`;

const NOTES = 'docs/notes.txt';
const SHOP_NOTES = 'a\nof the shop\n';
const shop = makeRepository({
  [NOTES]: SHOP_NOTES,
  '.editorconfig': '[legacy.txt]\ncharset = latin1\n',
  'legacy.txt': Buffer.from('café\nthé\n', 'latin1'),
  'run.sh': '#!/bin/sh\n',
  'cart.js': CART,
  'mixed.txt': MIXED,
  'old.txt': 'old\n',
  'windows.txt': WINDOWS,
});
chmodSync(path.join(shop.root, 'run.sh'), 0o755);
shop.commit();
const notes = makeRepository({
  [NOTES]: 'a\nb\nc\n',
  'docs/.vscode/settings.json': '{ "fixwright.base": "head" }',
});
notes.write({ 'draft.txt': 'Not committed.\n' });

let editor: Editor;
let server: ScriptedModel;

/** Runs a job to delivery on the command line, which shares its jobs with the editor. */
async function offer(repository, title: string, files, code: string) {
  server.play(Object.keys(files).slice(0, 1), { plan: { tasks: [task(title, files)] }, code });
  const args = ['fix', '--issue', '-', '--model', 'ollama:stand-in', '--embedder', 'none', '--yes'];
  await execaNode(path.resolve('dist/cli.js'), args, {
    cwd: repository.root,
    input: title,
    env: { OLLAMA_HOST: server.url },
  });
}

beforeAll(async () => {
  server = await startScriptedModel();
  const files = {
    'cart.js': [],
    'mixed.txt': [],
    'new.txt': 'create',
    'old.txt': 'delete',
    'windows.txt': [],
  };
  const edits = [
    edit(
      'cart.js',
      '  return items.length;',
      '  const prices = items.map(({ price }) => price);\n  return prices.reduce((a, b) => a + b, 0);',
    ),
    edit('cart.js', '  return sum * 2;', '  return sum * 0.2;'),
    edit('cart.js', '  return name;', `${COMMENT}\n  return name;`),
    edit('mixed.txt', 'two', 'TWO'),
    edit('windows.txt', 'one', 'zero\none'),
    edit('windows.txt', 'four', 'four\nfive'),
    'new.txt\n```\nnew\n```\nDELETE old.txt\n',
  ];
  await offer(shop, 'The total is wrong', files, edits.join(''));
  editor = await startEditor({
    folders: [shop.root, path.join(notes.root, 'docs')],
    env: { OLLAMA_HOST: server.url },
    settings: {
      'fixwright.model': 'ollama:stand-in',
      'editor.quickSuggestions': { other: 'off' },
      '[plaintext]': { 'files.trimTrailingWhitespace': true },
    },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`hunks-failed-${task.id}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
});

const thread = (text: string) => hunkThread(editor, text);
const button = (text: string, name: string) => thread(text).locator(`a[aria-label^="${name}"]`);
const titleButton = (name: string) => editor.page.locator(`.editor-actions a[aria-label^="${name}"]`);
const press = (key: string) => editor.page.keyboard.press(key);
const exists = (name: string) => existsSync(path.join(shop.root, name));

async function typeAtEndOf(line: string, text: string) {
  await editor.page
    .locator('.view-line')
    .filter({ hasText: line })
    .first()
    .click({ position: { x: 5, y: 5 } });
  await press('End');
  await editor.page.keyboard.insertText(text);
}

test("a hunk's added lines are highlighted on the diff's background, and stay text", async () => {
  await editor.openFile('cart.js');
  const body = thread('Hunk 3 of 8').locator('.comment-body');
  await poll(async () => (await body.innerText()).replaceAll('\u00a0', ' ')).toContain(MARKUP);
  expect(await body.locator('img, a, .codicon-zap').count()).toBe(0);
  const added = thread('Hunk 1 of 8').locator('.comment-body span[style]:has(.monaco-tokenized-source)');
  const stylesOf = (elements: Element[]) =>
    elements.map((element) => {
      const { color, backgroundColor, display } = getComputedStyle(element);
      return { color, backgroundColor, display };
    });
  const colours = async () =>
    (await added.locator('[class^=mtk]').evaluateAll(stylesOf)).map(({ color }) => color);
  await poll(async () => new Set(await colours()).size).toBeGreaterThan(2);
  const [block] = await added.evaluateAll(stylesOf);
  expect(block.display, 'an inline element paints nothing behind a block').toBe('inline-block');
  if (!isContrast) expect(block.backgroundColor).not.toBe('rgba(0, 0, 0, 0)');
  await editor.look('hunks');
});

const SUMMED = CART.replace(
  'return items.length;',
  'const prices = items.map(({ price }) => price);\n  return prices.reduce((a, b) => a + b, 0);',
);

test('Accept saves the file, and Undo reopens the hunk', async () => {
  await button('Hunk 1 of 8', 'Accept').click();
  await poll(() => shop.read('cart.js')).toBe(SUMMED);
  await thread('Hunk 1 of 8').waitFor({ state: 'hidden' });
  await typeAtEndOf('function tax', '');
  await press('Control+z');
  await thread('Hunk 1 of 8').waitFor();
});

test('a hunk moves with unsaved typing, and an edit of its own line is a conflict', async () => {
  await press('Control+Home');
  await editor.page.keyboard.insertText('let mine;\n');
  await typeAtEndOf('sum * 2', ' // too');
  await thread('Conflict in hunk 2 of 8').waitFor();
  await poll(() => button('Conflict in hunk 2', 'Accept').count()).toBe(0);
  await editor.viewport(800);
  const advice = thread('Conflict in hunk 2').getByText('These lines have changed');
  await poll(() =>
    advice.evaluate(
      (text) =>
        text.scrollWidth <= text.clientWidth &&
        text.getBoundingClientRect().right <= innerWidth &&
        text.clientHeight > 30,
    ),
  ).toBe(true);
  await editor.look('hunks-conflict');
  await editor.viewport(1400);

  await titleButton('Accept Hunks in File').click();
  await editor.notification('1 hunk could not be accepted').waitFor();
  expect(shop.read('cart.js'), 'unsaved work is not saved for the user').toBe(SUMMED);
  await button('Conflict in hunk 2', 'Reject').click();
  await thread('Conflict').waitFor({ state: 'hidden' });
  await press('Control+s');
  await poll(() => shop.read('cart.js')).toBe(
    `let mine;\n${SUMMED}`
      .replace('* 2;', '* 2; // too')
      .replace('  return name', `${COMMENT}\n  return name`),
  );
});

test('keys accept and go on across files, creating and deleting, and every other byte stays', async () => {
  await editor.openFile('mixed.txt');
  await thread('Hunk 4 of 8').waitFor();
  await press('Shift+Alt+Y');
  await thread('Create this file').waitFor();
  expect(shop.read('mixed.txt')).toBe(MIXED.replace('two', 'TWO'));
  expect(exists('new.txt')).toBe(false);
  await editor.look('hunks-create');

  await press('Shift+Alt+Y');
  await thread('Delete this file').waitFor();
  expect(shop.read('new.txt')).toBe('new\n');
  await press('Alt+F5');
  await thread('Hunk 7 of 8').waitFor();
  await editor.look('hunks-insertions');
  await press('Shift+Alt+F5');
  await thread('Delete this file').waitFor();
  await press('Shift+Alt+Y');
  await thread('Hunk 7 of 8').waitFor();
  expect(exists('old.txt')).toBe(false);
});

test('the last hunks keep CRLF and the mark, and Undo reopens a finished job', async () => {
  await editor.palette('Fixwright: Accept All Hunks');
  await poll(() => shop.read('windows.txt')).toBe('\ufeffzero\r\none\r\ntwo\r\nthree\r\nfour\r\nfive');
  await thread('Hunk 8 of 8').waitFor({ state: 'hidden' });
  await press('Control+z');
  await thread('Hunk 8 of 8').waitFor();
  await press('Control+y');
  await thread('Hunk 8 of 8').waitFor({ state: 'hidden' });
});

test('Accept keeps the encoding of a file, and the mode of a renamed script', async () => {
  const files = { 'legacy.txt': [], 'run.sh': 'delete', 'start.sh': 'create' };
  const rename = 'start.sh\n```\n#!/bin/sh\n```\nDELETE run.sh\n';
  await offer(shop, 'Serve cream', files, edit('legacy.txt', 'thé', 'crème') + rename);
  await editor.openFile('legacy.txt');
  await thread('Hunk 1 of 3').waitFor();
  await editor.palette('Fixwright: Accept All Hunks');
  await poll(() => shop.bytes('legacy.txt').toString('latin1')).toBe('café\ncrème\n');
  await poll(() => exists('start.sh') && statSync(path.join(shop.root, 'start.sh')).mode & 0o100).toBe(0o100);
});

test(
  'a job in a subfolder of another repository stays there while the focus moves',
  { tags: 'slow' },
  async () => {
    const focusMoved = Promise.withResolvers<object>();
    server.play([NOTES], { plan: () => focusMoved.promise, code: edit(NOTES, 'a', 'A') });
    await editor.palette('Fixwright: Fix Issue');
    await editor.pick(path.basename(notes.root));
    await submit(editor, `Raise a in ${NOTES} [see](command:noop)`, 'Fix Issue');
    await poll(() => server.asked('plan')).toHaveLength(1);
    await editor.page.locator('.tab', { hasText: 'Fixwright' }).click({ button: 'middle' });
    await editor.openFile('cart.js');
    focusMoved.resolve({});

    const notification = editor.notification('The plan for');
    await notification.getByText('command:noop').waitFor();
    expect(await notification.locator('.notification-list-item-message a').count()).toBe(0);
    await notification.getByRole('button', { name: 'Show Plan' }).click();
    await pressInCard(editor, 'Approve the plan', 'Approve');
    await choose(editor, 'Review in Editor');
    await thread('Raise a').getByText('[see](command:noop)').waitFor();
    expect(server.requests.map(promptOf).join()).not.toContain('of the shop');
    expect(notes.git('worktree', 'list').split('\n')).toHaveLength(2);
    const header = await editor.webview().locator('header').textContent();
    expect(header, 'the subfolder’s own setting holds').toContain('without your uncommitted work');
  },
);

test('two jobs share a file, and one hunk is sent back', { tags: 'slow' }, async () => {
  await offer(notes, 'Raise c', { [NOTES]: [] }, edit(NOTES, 'c', 'C'));
  await thread('Raise c').waitFor();
  await button('Raise a', 'Accept').click();
  await poll(() => notes.read(NOTES)).toBe('A\nb\nc\n');
  expect(shop.read(NOTES)).toBe(SHOP_NOTES);

  server.play([NOTES], { code: edit(NOTES, 'C', 'Sea') });
  await button('Raise c', 'Request Changes').click();
  await editor.type('What should be different?', 'Spell it out');
  await thread('Sea').waitFor();
  await editor.look('hunks-two-jobs');
  expect(server.requests.map(promptOf).join()).toMatch(/Spell it out[^]*\+C/);
  await typeAtEndOf('b', '');
  await press('Shift+Alt+N');
  await thread('Sea').waitFor({ state: 'hidden' });
  expect(notes.read(NOTES)).toBe('A\nb\nc\n');
});
