// What the editor shows when something is in doubt, for which CI has no time.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ADDING } from '../app/stacks/support';
import { FIXED_CART, PLAN, TWO_HUNKS } from '../delivery/support';
import { runCli } from '../support/cli';
import { CART_FIX, CART_ISSUE } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { HEADER, quantityTest, TESTED_SHOP } from '../support/tested-shop';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { card, choose, fixIssue, poll, press } from './steps';

const HANGS_ON_THE_BASE = `${HEADER}
test('patient', () =>
  cartTotal([{ price: 2, quantity: 3 }]) === 6 ? assert.fail('Too quick.') : new Promise((done) => setTimeout(done, 600_000)));
`;
const shop = makeRepository(TESTED_SHOP);
const home = scratchFolder('home-');
const cli = (...args: string[]) => runCli(args, { cwd: shop.root, env: { FIXWRIGHT_HOME: home } });

let server: ScriptedModel;
let editor: Editor;

const panel = () => editor.webview();
const button = (name: string) => panel().getByRole('button', { name, exact: true });
const inspect = (name: string) => inspectPanel(editor, `cautions ${name}`);
const proofSays = (name: string) => card(editor, 'Proof').getByRole('heading', { name }).waitFor();

async function approved(code: string) {
  server.play(['src/cart.js'], { plan: PLAN, test: quantityTest(), code });
  await fixIssue(editor, CART_ISSUE);
  await press(editor, 'Approve the plan', 'Approve');
}

beforeAll(async () => {
  server = await startScriptedModel();
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url, FIXWRIGHT_HOME: home },
    settings: { 'fixwright.model': 'ollama:missing', 'fixwright.chain': 'mislaid' },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
});

test('Check Setup names a missing chain, and offers another model for a missing one', async () => {
  await editor.palette('Fixwright: Check Setup');
  await editor.page.locator('.quick-input-list').getByText('mislaid').waitFor();
  await editor.look('cautions setup');
  await editor.pick(/Model\s*blocks fixes/);
  await editor.dialog().getByRole('button', { name: 'Install Model' }).waitFor();
  await editor.look('cautions model');
  await editor.confirm('Choose Model');
  await editor.pick('stand-in');
  await poll(() => editor.storedSettings()['fixwright.model']).toBe('ollama:stand-in');
  editor.settings({ 'fixwright.chain': undefined });
});

test('what was kept fails its tests, and the button says so', async () => {
  await approved(TWO_HUNKS);
  await proofSays('Proven');
  await button('Reject hunk at line 3').click();
  await button('Rerun Tests').click();
  await card(editor, 'Review the change: the tests fail').waitFor();
  await choose(editor, 'Commit…');
  await button('Commit Anyway').scrollIntoViewIfNeeded();
  await inspect('anyway');
  await button('Cancel').click();
});

test('discarding a job says where its changes by hand are kept', async () => {
  const [, worktree] = shop.git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm);
  writeFiles(worktree, { 'notes.txt': 'Mine\n' });
  await choose(editor, 'Discard Job…');
  await editor.confirm('Discard');
  const notice = editor.notification('changed by hand');
  const [ref] = /(?<=git show )\S+/.exec(await notice.innerText());
  await editor.look('cautions kept');
  expect(shop.git('show', `${ref}:notes.txt`)).toBe('Mine');
  await notice.getByRole('button', { name: 'OK' }).click();
});

test('a job that is done is rebased and proven again once HEAD has moved', async () => {
  await approved(CART_FIX);
  await proofSays('Proven');
  await button('Accept All').click();
  await card(editor, 'Done').waitFor();
  shop.write({ 'README.md': 'Shop\n' });
  shop.git('add', 'README.md');
  shop.git('commit', '-m', 'Describe the shop');
  await button('Rebase and Rerun Tests').waitFor();
  await inspect('moved');
  await button('Rebase and Rerun Tests').click();
  await panel()
    .getByText(`Based on ${shop.git('rev-parse', 'HEAD').slice(0, 7)}`)
    .waitFor();
  await card(editor, 'Done').waitFor();
  await proofSays('Proven');
  await card(editor, 'Done')
    .getByText(/hunks? accepted earlier/)
    .waitFor();
  await inspect('rebased');
  expect(shop.read('src/cart.js')).toBe(FIXED_CART);
  shop.git('stash', '--include-untracked');
});

test('a test that the base was too slow for has its row', async () => {
  shop.write({ 'test/patient.test.js': HANGS_ON_THE_BASE, '.fixwright.json': '{ "timeLimitSeconds": 5 }' });
  shop.commit();
  await approved(CART_FIX);
  await proofSays('Not verified');
  await panel().getByRole('row', { name: 'patient Too slow on the base to tell' }).waitFor();
  await inspect('undecided');
  await choose(editor, 'Reject All');
  shop.git('reset', '--hard', 'HEAD~1');
});

test('the job of a landed stack shows as delivered', async () => {
  server.play(['src/cart.js'], { ...ADDING, test: 'NO TEST: it only adds a file.' });
  const tasks = scratchFolder();
  writeFiles(tasks, { 'tasks.txt': '# Billing\n---\nAdd tax\nBeside `cartTotal` in src/cart.js.\n' });
  writeFiles(home, {
    'config.json': JSON.stringify({
      embedder: 'none',
      servers: [{ name: 'ollama', kind: 'ollama', url: server.url }],
    }),
  });
  const { stack } = (await cli('stack', 'new', '--tasks', `${tasks}/tasks.txt`)).json;
  await cli('stack', 'run', stack, '--model', 'ollama:stand-in', '--yes');
  expect((await cli('stack', 'land', stack)).json.landed).toBe(true);

  await editor.palette('Fixwright: Focus on Stacks View');
  await editor.page.getByRole('treeitem', { name: 'Billing, Merged' }).click();
  await button('Add tax').click();
  await card(editor, 'Delivered').getByText('Committed as').waitFor();
  await inspect('landed job');
});
