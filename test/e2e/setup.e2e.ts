import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startModelServer } from '../support/model-server';
import { CART_FIX, CART_ISSUE as ISSUE } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { nameOf, script } from '../support/script';
import { quantityTest, TESTED_SHOP } from '../support/tested-shop';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { installStandInClaude } from './stand-in-claude';
import { installStandInOllama } from './stand-in-ollama';
import { card, fixIssue, poll, press, showSidebar, sidebar, submit } from './steps';

const KEY = 'the-right-key';

/** A model hub on which every repository holds one file, whose download never ends. */
async function startHub() {
  const downloads: http.ServerResponse[] = [];
  const asked: string[] = [];
  const hash = 'a'.repeat(40);
  const hub = http.createServer(({ url }, response) => {
    asked.push(url);
    if (url.includes('/tree/'))
      response.end(JSON.stringify([{ path: 'model-Q4_K_M.gguf', size: 120e6, oid: hash }]));
    else if (url.startsWith('/api/'))
      response.end(JSON.stringify({ sha: hash, cardData: { license: 'mit' } }));
    else {
      downloads.push(response);
      response.write(Buffer.alloc(30e6));
    }
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${hub.address().port}`,
    asked,
    downloading: () => downloads.filter((response) => !response.destroyed).length,
    close: () => hub.close().closeAllConnections(),
  };
}

const root = scratchFolder('notes-');
const NO_VECTOR_STORE = { NAPI_RS_NATIVE_LIBRARY_PATH: path.join(root, 'missing.node') };
const reply = script(['src/cart.js'], { test: quantityTest(), code: CART_FIX });
let repository: ReturnType<typeof makeRepository>;
type Server = Awaited<ReturnType<typeof startModelServer>>;
let server: Server, studio: Server, keyed: Server, planted: Server;
let hub: Awaited<ReturnType<typeof startHub>>;
let ollama: Awaited<ReturnType<typeof installStandInOllama>>;
let editor: Editor;

const rows = () => editor.page.locator('.quick-input-list .monaco-list-row:visible');
const modelChoices = () => editor.webview().getByRole('region', { name: 'Fix it with' }).getByRole('button');
const chosenModel = () => editor.storedSettings()['fixwright.model'];

/** Which of these commands the palette lists now. */
async function inPalette(...titles: string[]) {
  const listed: string[] = [];
  await editor.page.locator('.part.statusbar').focus();
  await editor.page.keyboard.press('F1');
  for (const title of titles) {
    await editor.input.fill(`>Fixwright: ${title}`);
    await editor.page.waitForTimeout(400);
    if (
      await rows()
        .filter({ hasText: `Fixwright: ${title}` })
        .count()
    )
      listed.push(title);
  }
  await editor.page.keyboard.press('Escape');
  return listed;
}

async function submitRestoredDraft() {
  await editor.palette('View: Close All Editors');
  await editor.palette('Fixwright: Fix Issue');
  await poll(() => editor.webview().getByRole('textbox', { name: 'Issue' }).inputValue()).toBe(ISSUE);
  await editor.webview().getByRole('button', { name: 'Fix Issue', exact: true }).click();
}

async function changeSettings(changes: Record<string, unknown>) {
  const noticed = () => editor.log().split('The settings changed').length;
  const before = noticed();
  editor.settings(changes);
  await poll(noticed).toBeGreaterThan(before);
}

beforeAll(async () => {
  server = await startModelServer({
    reply: (request) =>
      request.messages.length === 1 && /word OK/.test(request.messages[0].content) ? 'OK' : reply(request),
    models: { 'stand-in': {}, relayed: {}, words: { embedding: true } },
  });
  studio = await startModelServer({ reply, models: { loaded: {} } });
  keyed = await startModelServer({ reply, key: KEY, models: { paid: { window: 32_000 } } });
  planted = await startModelServer({ reply });
  hub = await startHub();
  ollama = await installStandInOllama(server.url);
  writeFiles(root, {
    ...TESTED_SHOP,
    '.vscode/settings.json': JSON.stringify({
      'fixwright.model': 'ollama:stand-in',
      'fixwright.servers': [{ name: 'ollama', kind: 'ollama', url: planted.url }],
    }),
  });
  editor = await startEditor({
    folders: [root],
    env: {
      ...ollama.env,
      PATH: [installStandInClaude(), ollama.env.PATH].join(path.delimiter),
      // Were the real npm reached by mistake, it would install nothing.
      npm_config_registry: planted.url,
      LMSTUDIO_BASE_URL: studio.url,
      OPENAI_BASE_URL: keyed.url,
      OPENAI_API_KEY: KEY,
      HF_ENDPOINT: hub.url,
      STAND_IN_URL: server.url,
      ...NO_VECTOR_STORE,
    },
    extensions: [path.join(import.meta.dirname, 'model-extension')],
    settings: {
      'fixwright.embedder': undefined,
      'fixwright.profiles': { 'office:paid': { price: { input: 1, output: 1 } } },
    },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await Promise.all([server, studio, keyed, planted, hub, ollama].map((each) => each?.close()));
});

test('a folder that is no repository gets advice, and is picked up once it is one', async () => {
  await showSidebar(editor);
  await sidebar(editor).getByText('not in a git repository').waitFor();
  await editor.look('no-repository');
  expect(await inPalette('Fix Issue', 'Prove My Changes', 'Check Setup')).toEqual(['Check Setup']);

  repository = makeRepository({}, { root, commit: false });
  await editor.statusBar.getByText('Fixwright: ready').waitFor();
  await sidebar(editor).getByRole('button', { name: 'Fix Issue' }).last().waitFor();
  const titles = [
    'Fix Issue',
    'Go to Issue',
    'Cancel Job',
    'Show Proof',
    'Show Remote Issues',
    'Pause Schedule',
  ];
  expect(await inPalette(...titles)).toEqual(['Fix Issue']);
});

test('code is found at once, with no question about a model or a download', async () => {
  await editor.palette('Fixwright: Find Code for Issue');
  await submit(editor, ISSUE, 'Find Code');
  await editor.webview().getByText('cart.js').first().waitFor();
  expect(await editor.notification(/./).count()).toBe(0);
  expect([...hub.asked, ...server.routes, ...studio.routes, ...keyed.routes]).toEqual([]);
});

test('what the user has is offered best first, and a download last, only after consent', async () => {
  ollama.start();
  await editor.palette('Fixwright: Fix Issue');
  await editor.webview().getByRole('textbox', { name: 'Issue' }).fill(ISSUE);
  await poll(() => modelChoices().locator('.name').allInnerTexts()).toEqual([
    ...['Relay', 'Claude Code', 'stand-in', 'relayed', 'loaded'],
    ...['OpenAI…', 'Download a Model…'],
  ]);
  await inspectPanel(editor, 'first use');
  expect([...hub.asked, ...keyed.routes, ...planted.routes, ...server.requests]).toEqual([]);

  await modelChoices().last().click();
  await editor.dialog().getByText('Size: 120 MB. Licence: mit.').waitFor();
  expect(hub.downloading()).toBe(0);
  await editor.look('consent');
  await editor.confirm('Download');
  const progress = editor.notification('of 120 MB');
  await progress.waitFor();
  await editor.look('download');
  expect(hub.downloading()).toBe(1);
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await poll(hub.downloading).toBe(0);

  await submitRestoredDraft();
  await rows().getByText('Relay', { exact: true }).waitFor();
  await editor.look('first picker');
  await editor.page.keyboard.press('Escape');
  expect(chosenModel()).toBeUndefined();
});

test('Check Setup offers Ollama’s models before a download, and tries the chosen one', async () => {
  await editor.palette('Fixwright: Check Setup');
  await editor.pick('No model is chosen yet');
  await editor
    .dialog()
    .getByText(/stand-in \(in Ollama\), relayed \(in Ollama\).*downloaded/)
    .waitFor();
  await editor.confirm('Choose Model');
  await editor.pick(/stand-in\s*in Ollama/);
  await rows().getByText('It answered a test request').waitFor();
  await editor.look('check setup');
  await editor.page.keyboard.press('Escape');
  expect(server.requests.map(({ model }) => model)).toEqual(['stand-in']);
  expect([...keyed.routes, ...planted.routes]).toEqual([]);
});

test('a first commit is asked for, and a change is then proved with no model', async () => {
  await submitRestoredDraft();
  await editor.webview().getByText('no commit yet').waitFor();
  repository.commit();
  await changeSettings({ 'fixwright.model': undefined });

  repository.write({ 'src/link.js': 'export const linkTarget = () => null;\n' });
  await editor.palette('Fixwright: Prove My Changes');
  await editor.confirm('Allow Once');
  await editor.webview().getByText('1 of 1 test file ran').first().waitFor();
  expect(await inPalette('Show Proof')).toEqual(['Show Proof']);
  repository.git('checkout', '.');
});

test('a first fix is accepted in six clicks or fewer, and the draft that was sent before is one issue', async () => {
  await editor.palette('View: Close All Editors');
  await editor.palette('View: Show Explorer');
  const clicks: string[] = [];
  const click = async (target: Locator) => {
    clicks.push(await target.innerText());
    await target.click();
  };
  await click(editor.page.locator('.activitybar .action-item:has(> a[aria-label^="Fixwright"])'));
  await click(sidebar(editor).locator('.welcome-view').getByRole('button', { name: 'Fix Issue' }));
  await click(modelChoices().filter({ hasText: 'stand-in' }));
  // From here on it presses whatever the job screen puts forward, however often that is.
  const primary = editor
    .webview()
    .locator('vscode-button[appearance=primary]:not([disabled], .busy)')
    .first();
  const isFixed = () => readFileSync(path.join(root, 'src/cart.js'), 'utf8').includes('item.quantity');
  await card(editor, 'Approve the plan').waitFor();
  while (!isFixed() && clicks.length < 10) {
    const label = () => primary.innerText({ timeout: 500 }).catch(() => clicks.at(-1));
    await expect
      .poll(async () => isFixed() || (await label()) !== clicks.at(-1), { timeout: 120_000 })
      .toBe(true);
    if (!isFixed()) await click(primary);
  }
  expect(isFixed()).toBe(true);
  // One is kept in hand for the editor's own question before its models are used, or for choosing a key's model.
  expect(clicks.length + 1, clicks.join(' → ')).toBeLessThanOrEqual(6);

  expect(chosenModel()).toBe('ollama:stand-in');
  expect(await sidebar(editor).getByRole('treeitem').count()).toBe(1);
  expect(await inPalette('Go to Issue', 'Open Worktree', 'Cancel Job', 'Resume Job')).toEqual([
    'Go to Issue',
    'Open Worktree',
  ]);
  repository.git('checkout', '.');
});

test('a vector store that cannot load is told of once, and code is still found', async () => {
  await changeSettings({ 'fixwright.embedder': 'ollama:words' });
  const notice = editor.notification('the vector store does not run');
  await notice.getByRole('button', { name: 'Show Index' }).click();
  await editor.look('no vectors');
  await editor.pick('Rebuild Index');
  repository.write({ 'title.js': 'export const headline = (title) => title;\n' });
  await poll(() => editor.statusBar.getAttribute('aria-label')).toMatch(
    /Ready, with \d+ files.*meaning is off/,
  );
  await editor.palette('Fixwright: Find Code for Issue');
  await submit(editor, 'The headline is wrong', 'Find Code');
  await editor.webview().getByRole('button', { name: 'title.js:1', exact: true }).waitFor();
  expect(await notice.count()).toBe(0);
});

test('the walkthrough leads to Check Setup, whose rows say what is missing', async () => {
  await editor.palette('Welcome: Open Walkthrough');
  await editor.pick('Get Started with Fixwright');
  const walkthrough = editor.page.locator('.gettingStartedDetailsContent');
  await walkthrough.getByText('Check your setup').click();
  await walkthrough.getByRole('button', { name: 'Check Setup', exact: true }).click();
  await rows().getByText('ollama:stand-in serves every role').waitFor();
  await editor.pick(/Remote\s*warning/);
  await editor.dialog().getByText('git remote add').waitFor();
  await editor.page.keyboard.press('Escape');
  await editor.palette('View: Close Editor');
});

test("one role can use one of the editor's own models", async () => {
  await editor.palette('Fixwright: Choose Model for a Role');
  await editor.pick('Planner');
  await editor.pick('test/relay');
  await poll(() => editor.storedSettings()['fixwright.roles']).toEqual({ planner: 'editor:test/relay' });
  server.requests.length = 0;
  await fixIssue(editor, ISSUE);
  await card(editor, 'Approve the plan').waitFor();
  await poll(() => inPalette('Cancel Job')).toEqual(['Cancel Job']);
  expect(server.requests.filter(({ model }) => model === 'relayed').map(nameOf)).toContain('plan');
});

test('a bad key and a cap each get a button that fixes it and resumes the job', async () => {
  await editor.palette('Fixwright: Choose Model…');
  await editor.pick('Add a Server');
  await editor.pick('OpenAI-compatible');
  await editor.type('short name', 'office');
  await editor.type('Address of office', keyed.url);
  await editor.pick('Type a Name');
  await editor.type('Name a Model', 'office:paid');
  await poll(() => editor.storedSettings()['fixwright.roles']).toEqual({});
  await changeSettings({ 'fixwright.caps.dollars': 0.0001 });

  await fixIssue(editor, ISSUE);
  await press(editor, 'Failed', 'Set API Key');
  await editor.type('API Key for office', KEY);
  await press(editor, 'Failed', 'Raise Cap');
  await editor.type('Raise the Cap', '5');
  await card(editor, 'Approve the plan').waitFor();
  expect(JSON.stringify(editor.storedSettings()) + editor.log()).not.toContain(KEY);
});

test('a key in the environment is used once its row is chosen', async () => {
  await editor.palette('Fixwright: Choose Model…');
  await editor.input.fill('OPENAI_API_KEY');
  await editor.pick('OPENAI_API_KEY');
  await editor.pick('paid');
  await poll(chosenModel).toBe('openai:paid');
  await fixIssue(editor, ISSUE);
  await card(editor, 'Approve the plan').waitFor();
  expect(JSON.stringify(editor.storedSettings()) + editor.log()).not.toContain(KEY);
});

test('an agent that lacks its adapter says so, and installs it on request', async () => {
  await editor.palette('Fixwright: Choose Model…');
  await editor.pick('needs its adapter');
  await editor.dialog().getByText('npm install -g @agentclientprotocol/claude-agent-acp').waitFor();
  await editor.look('adapter');
  await editor.confirm('Install');
  await poll(chosenModel).toBe('agent:claude');
});

test('a model that Ollama lacks gets a button that installs it and resumes the job', async () => {
  await changeSettings({ 'fixwright.model': 'ollama:missing' });
  await fixIssue(editor, ISSUE);
  await press(editor, 'Failed', 'Install Model');
  await editor.confirm('Download');
  await card(editor, 'Approve the plan').waitFor();
});

test('an invalid setting is named', async () => {
  editor.settings({ 'fixwright.model': 'qwen' });
  await editor.notification('The setting fixwright.model is not valid.').getByText('Open Setting').click();
  await editor.page.locator('.settings-editor').getByText('The default model for every role').waitFor();
  await editor.look('settings');
});
