import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startModelServer } from '../support/model-server';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { nameOf, script } from '../support/script';
import { startEditor, type Editor } from './editor';
import { installStandInOllama } from './stand-in-ollama';
import { card, fixIssue, poll, press, showSidebar, sidebar, submit } from './steps';

const ISSUE = 'slugify in util.js replaces only the first space';
const KEY = 'the-right-key';

/** A model hub on which every repository holds one file, whose download never ends. */
async function startHub() {
  const downloads: http.ServerResponse[] = [];
  const hash = 'a'.repeat(40);
  const hub = http.createServer(({ url }, response) => {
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
    downloading: () => downloads.filter((response) => !response.destroyed).length,
    close: () => hub.close().closeAllConnections(),
  };
}

const root = scratchFolder('notes-');
const NO_VECTOR_STORE = { NAPI_RS_NATIVE_LIBRARY_PATH: path.join(root, 'missing.node') };
const reply = script(['util.js']);
let repository: ReturnType<typeof makeRepository>;
type Server = Awaited<ReturnType<typeof startModelServer>>;
let server: Server, keyed: Server, planted: Server;
let hub: Awaited<ReturnType<typeof startHub>>;
let ollama: Awaited<ReturnType<typeof installStandInOllama>>;
let editor: Editor;

const submitAgain = () => submit(editor, ISSUE, 'Fix Issue');

async function changeSettings(changes: Record<string, unknown>) {
  const noticed = () => editor.log().split('The settings changed').length;
  const before = noticed();
  editor.settings(changes);
  await poll(noticed).toBeGreaterThan(before);
}

beforeAll(async () => {
  server = await startModelServer({
    reply,
    models: { 'stand-in': {}, relayed: {}, words: { embedding: true } },
  });
  keyed = await startModelServer({ reply, key: KEY, models: { paid: { window: 32_000 } } });
  planted = await startModelServer({ reply });
  hub = await startHub();
  ollama = await installStandInOllama(server.url);
  writeFiles(root, {
    'util.js': 'export function slugify(title) {\n  return title.replace(" ", "-");\n}\n',
    '.vscode/settings.json': JSON.stringify({
      'fixwright.model': 'ollama:stand-in',
      'fixwright.servers': [{ name: 'ollama', kind: 'ollama', url: planted.url }],
    }),
  });
  editor = await startEditor({
    folders: [root],
    env: { ...ollama.env, HF_ENDPOINT: hub.url, STAND_IN_URL: server.url, ...NO_VECTOR_STORE },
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
  await Promise.all([server, keyed, planted, hub, ollama].map((each) => each?.close()));
});

test('a folder that is no repository gets advice, and is picked up once it is one', async () => {
  await editor.palette('Fixwright: Fix Issue');
  await editor.notification('Run "git init"').waitFor();
  await showSidebar(editor);
  await sidebar(editor).getByText('not in a git repository').waitFor();
  await editor.look('no-repository');

  repository = makeRepository({}, { root, commit: false });
  await editor.statusBar.getByText('Fixwright: ready').waitFor();
  await sidebar(editor).getByRole('button', { name: 'Fix Issue' }).last().waitFor();
});

test('the embedder is offered with its size and licence, and can be refused for good', async () => {
  const offer = editor.notification(/MiniLM.*Size: \d+ MB\. Licence: apache/i);
  await offer.hover();
  await editor.look('embedder');
  await offer.getByRole('button', { name: 'Never' }).click();
  await poll(() => editor.storedSettings()['fixwright.embedder']).toBe('none');
  expect(hub.downloading()).toBe(0);
});

test('with no server, the embedded model is downloaded only after consent, and that can be cancelled', async () => {
  await fixIssue(editor, ISSUE);
  await editor.dialog().getByText('Size: 120 MB. Licence: mit.').waitFor();
  await poll(hub.downloading).toBe(0);
  await editor.look('consent');
  await editor.confirm('Download');
  const progress = editor.notification('of 120 MB');
  await progress.waitFor();
  await editor.look('download');
  expect(hub.downloading()).toBe(1);
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await poll(hub.downloading).toBe(0);
  expect(editor.storedSettings()['fixwright.model']).toBeUndefined();
});

test("a running Ollama is offered, not the repository's server, and a first commit is asked for", async () => {
  ollama.start();
  await submitAgain();
  await editor.page.getByText('Ollama is running with 2 models').waitFor();
  await editor.page.locator('.quick-input-list').getByText('stand-in').waitFor();
  await editor.look('picker');
  await editor.pick('stand-in');
  await editor.webview().getByText('no commit yet').waitFor();

  repository.commit();
  await submitAgain();
  await card(editor, 'Approve the plan').waitFor();
  expect(editor.storedSettings()['fixwright.model']).toBe('ollama:stand-in');
  expect(server.requests.length).toBeGreaterThan(0);
  expect(planted.requests).toEqual([]);
});

test('a vector store that cannot load is told of once, and code is still found', async () => {
  await changeSettings({ 'fixwright.embedder': 'ollama:words' });
  const notice = editor.notification('the vector store does not run');
  await notice.getByRole('button', { name: 'Show Index' }).click();
  await editor.look('no vectors');
  await editor.pick('Rebuild Index');
  repository.write({ 'title.js': 'export const headline = (title) => title;\n' });
  await poll(() => editor.statusBar.getAttribute('aria-label')).toMatch(
    /Ready, with 3 files.*meaning is off/,
  );
  await editor.palette('Fixwright: Find Code for Issue');
  await submit(editor, 'The headline is wrong', 'Find Code');
  await editor.webview().getByRole('button', { name: 'title.js', exact: true }).waitFor();
  expect(await notice.count()).toBe(0);
});

test('the walkthrough leads to Check Setup, whose rows say what is missing', async () => {
  await editor.palette('Welcome: Open Walkthrough');
  await editor.pick('Get Started with Fixwright');
  const walkthrough = editor.page.locator('.gettingStartedDetailsContent');
  await walkthrough.getByText('Check your setup').click();
  await walkthrough.getByRole('button', { name: 'Check Setup', exact: true }).click();
  const rows = editor.page.locator('.quick-input-list');
  await rows.getByText('ollama:stand-in serves every role').waitFor();
  await editor.pick(/Tests\s*worth a look/);
  await editor.dialog().getByText('Name one as "test" in .fixwright.json').waitFor();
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
  expect(server.requests.filter(({ model }) => model === 'relayed').map(nameOf)).toContain('plan');
});

test('a bad key and a cap each get a button that mends it and resumes the job', async () => {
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
  await editor.page.locator('.settings-editor').getByText('The model of every role').waitFor();
  await editor.look('settings');
});
