// The lesser controls of issues, schedules and stacks, for which CI has no time.
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { serveIssues } from '../support/github/issues';
import { startGitHub, TOKEN } from '../support/github/server';
import { CART_FIX, SHOP } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { edit } from '../support/script';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { card, chooseFromMenu, issueRow, poll, press, showSidebar, sidebar } from './steps';

const shop = makeRepository({
  ...SHOP,
  'backlog.csv': Buffer.from('Title,Priority\nGröße fehlt,High\n', 'latin1'),
  'tasks.md': 'Multiply in cartTotal of src/cart.js\n---\nAdd zero in itemCount of src/cart.js\n',
});
const home = scratchFolder('home-');
const steps = [{ role: 'coder' }, { role: 'reviewer', loopTo: 'code' }];
writeFiles(home, { 'chains/once.json': JSON.stringify({ steps, maxRounds: 1 }) });

let github: Awaited<ReturnType<typeof startGitHub>>;
let server: ScriptedModel;
let editor: Editor;

const panel = () => editor.webview();
const button = (name: string) => panel().getByRole('button', { name, exact: true });

beforeAll(async () => {
  [github, server] = await Promise.all([startGitHub(), startScriptedModel()]);
  serveIssues(github, [{ number: 7, title: 'Totals are too low' }]);
  shop.git('remote', 'add', 'origin', `${github.url}/acme/shop.git`);
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url, FIXWRIGHT_HOME: home },
    extensions: [path.join(import.meta.dirname, 'sign-in-extension')],
    settings: { 'fixwright.model': 'ollama:stand-in', 'fixwright.chain': 'once' },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await Promise.all([server.close(), github.close()]);
});

test('an Enterprise server’s issues are listed once it is named, with its own account', async () => {
  await showSidebar(editor);
  await editor.palette('Fixwright: Check Setup');
  await editor.page.locator('.quick-input-list').getByText('github-enterprise.uri').waitFor();
  await editor.page.keyboard.press('Escape');
  editor.settings({ 'github-enterprise.uri': github.url });
  await sidebar(editor).locator('.welcome-view').getByRole('button', { name: 'Show Remote Issues' }).click();
  await editor.dialog().getByText('GitHub Enterprise Server').waitFor();
  await editor.confirm('Allow');
  await issueRow(editor, 'Totals are too low, #7').waitFor();
  expect(new Set(github.requests.map(({ token }) => token))).toEqual(new Set([TOKEN]));
});

test('a file that is not UTF-8 is imported in the encoding that is chosen', async () => {
  await editor.palette('Fixwright: Import Issues');
  await editor.pick('backlog.csv');
  await editor.page.getByText('backlog.csv is not UTF-8').waitFor();
  await editor.look('tour encoding');
  await editor.input.fill('1252');
  await editor.pick('windows-1252');
  await issueRow(editor, 'Größe fehlt, High').waitFor();
});

test('a schedule is edited, paused, resumed and deleted', async () => {
  await editor.palette('Fixwright: New Schedule');
  await editor.pick('Issues that match a filter');
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await editor.pick('Every night');
  await editor.pick('Save');
  await issueRow(editor, /^Fix open issues, Due/).click({ position: { x: 60, y: 10 } });
  await editor.pick('Name');
  await editor.type('What the list calls it', 'Weekly');
  await editor.pick('When');
  await editor.pick('Mondays');
  await editor.pick('Issues per run');
  await editor.type('The rest wait', '2');
  await editor.pick('Daily cap');
  await editor.type('US dollars', '2.50');
  await editor.pick('Chain');
  await editor.pick('quick');
  await editor.page.locator('.quick-input-list').getByText('$2.50').waitFor();
  await editor.look('tour schedule');
  await editor.pick('Save');

  for (const [state, action] of [
    ['Due.*7:00', 'Pause'],
    ['Paused', 'Resume'],
  ]) {
    const row = issueRow(editor, new RegExp(`^Weekly, ${state}`));
    await row.hover();
    await row.getByRole('button', { name: `${action} Schedule` }).click();
  }
  await issueRow(editor, /^Weekly, Due/).waitFor();
  await chooseFromMenu(editor, 'Weekly', 'Delete Schedule');
  await editor.confirm('Delete');
  await sidebar(editor).getByRole('heading', { name: 'Schedules' }).waitFor({ state: 'hidden' });
});

test('a stack from a file tells of a held task', async () => {
  const closed = Promise.withResolvers<object>();
  server.play(['src/cart.js'], {
    code: [CART_FIX, edit('src/cart.js', '  return items.length;', '  return items.length + 0;')],
    review: [() => closed.promise, {}],
  });
  await editor.palette('Fixwright: Plan Stacked Tasks');
  await button('Open File…').click();
  await editor.pick('tasks.md');
  await button('Run Stack').click();
  await poll(() => server.asked('review')).toHaveLength(1);
  await editor.palette('View: Close All Editors');
  closed.resolve({
    notes: [{ path: 'src/cart.js', line: 3, text: 'A missing quantity should count as one.' }],
  });
  await editor.notification('Task 1 needs your decision').getByRole('button', { name: 'Show Stack' }).click();
  await button('Build on It Anyway').waitFor();
  await inspectPanel(editor, 'tour held');
});

test('the held task is edited by hand in its worktree, and the rest builds on that', async () => {
  await button('Edit task 1 by hand').click();
  const worktree = await card(editor, 'Edit task 1 by hand').locator('.command').innerText();
  await inspectPanel(editor, 'tour mend');
  await button('Open in Terminal').click();
  await editor.page.locator('.terminal-wrapper.active .xterm').click();
  await editor.page.keyboard.type('echo mended > note.txt\n');
  await poll(() => shop.git('-C', worktree, 'status', '--porcelain')).toBe('?? note.txt');
  await editor.palette('Terminal: Kill All Terminals');

  const [window] = await Promise.all([
    editor.page.context().waitForEvent('page'),
    button('Open in New Window').click(),
  ]);
  await poll(() => new URL(window.url()).searchParams.get('folder')).toBe(worktree);
  await window.close();

  await press(editor, 'Edit task 1 by hand', 'Continue');
  await card(editor, 'Ready to merge').waitFor();
  await panel().getByText('Edited by hand.').waitFor();
  const last = shop.git('branch', '--list', '--format=%(refname:short)', '*-2');
  expect(shop.git('diff', '--name-only', 'main', last).split('\n')).toEqual(['note.txt', 'src/cart.js']);
  await inspectPanel(editor, 'tour mended');
});

test('the walkthrough and Check Setup fit a wide window and a narrow one', async () => {
  await editor.palette('View: Close All Editors');
  await editor.palette('Welcome: Open Walkthrough');
  await editor.pick('Get Started with Fixwright');
  const walkthrough = editor.page.locator('.gettingStartedDetailsContent');
  const pages = {
    'Choose a model': 'Any model, from 8K up',
    'Check your setup': 'What is checked',
    'Fix an issue': 'The way of a job',
    'Keep what you want': 'You decide, hunk by hunk',
  };
  for (const width of [1400, 800]) {
    await editor.viewport(width);
    for (const [step, heading] of Object.entries(pages)) {
      await walkthrough.getByRole('heading', { name: step }).click();
      // The editor leaves the page out of a narrow window.
      if (width > 800) await panel().getByRole('heading', { name: heading }).waitFor();
      await editor.look(`tour walkthrough ${step} ${width}`);
    }
    await editor.palette('Fixwright: Check Setup');
    await editor.page.locator('.quick-input-list').getByText('serves every role').waitFor();
    await editor.look(`tour setup ${width}`);
    await editor.pick(/Tests\s*warning/);
    await editor.dialog().getByText('No test command was found').waitFor();
    await editor.look(`tour setup row ${width}`);
    await editor.page.keyboard.press('Escape');
  }
});
