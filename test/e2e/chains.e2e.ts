/** @module-tag slow */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { scriptedAgent } from '../support/chains';
import { startModelServer } from '../support/model-server';
import { CART_FIX, CART_ISSUE, SHOP } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';
import { edit, script } from '../support/script';
import { startEditor, type Editor } from './editor';
import { inspectPanel } from './inspect';
import { card, expectFocus, submit } from './steps';

const shop = makeRepository(SHOP);
const home = scratchFolder('home-');
const override = path.join(home, 'chains', 'duet.json');
const secondRound = Promise.withResolvers();
const agent = scriptedAgent(
  [{ call: [['pipeline_verdict', { verdict: 'changes-requested', notes: [{ text: 'Count too.' }] }]] }],
  [{ say: 'It is right.\nVERDICT: passed' }],
);

let server: Awaited<ReturnType<typeof startModelServer>>;
let editor: Editor;

const poll = <Value>(read: () => Value) => expect.poll(read, { timeout: 30_000 });
const button = (name: string | RegExp) => editor.webview().getByRole('button', { name, exact: true });
const chips = () => editor.webview().getByRole('list', { name: 'Steps' });
const chipTexts = async () => (await chips().innerText()).replace(/\s+/g, ' ').trim();
const diagram = () => editor.webview().getByRole('list', { name: 'Diagram' });
const field = (name: string) => editor.webview().getByRole('textbox', { name });
const stepsIn = (file: string) => existsSync(file) && JSON.parse(readFileSync(file, 'utf8')).steps;

beforeAll(async () => {
  mkdirSync(path.dirname(override));
  const steps = [
    { role: 'coder', model: 'ollama:gone' },
    { role: 'reviewer', loopTo: 'code' },
  ];
  writeFileSync(override, JSON.stringify({ steps }));
  server = await startModelServer({
    models: { 'stand-in': {}, larger: {} },
    reply: script(['src/cart.js'], { code: [CART_FIX, () => secondRound.promise] }),
  });
  editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url, FIXWRIGHT_HOME: home },
    settings: { 'fixwright.model': 'ollama:stand-in', 'fixwright.agents': [agent.setting] },
  });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(async () => {
  await editor?.close();
  await server?.close();
});

test('chips pick models, plus puts a step in its place, and edits outlive a reload', async () => {
  await editor.palette('Fixwright: Edit Chains');
  await button('Duet').click();
  await chips().getByText('Not listed now').waitFor();
  await button(/^Coder ollama:gone/).click();
  await editor.page.locator('.quick-input-list').getByText('not listed now').waitFor();
  await editor.look('chain-picker');
  await editor.pick('larger');
  await poll(() => stepsIn(override)[0].model).toBe('ollama:larger');

  await button('Add Step').click();
  await inspectPanel(editor, 'chain-add');
  await button(/^Verify Runs/).press('Enter');
  await poll(chipTexts).toBe('Coder ollama:larger Verify Runs the tests Reviewer ollama:stand-in');
  await poll(() => stepsIn(override)[1]).toEqual({ id: 'verify', role: 'verify', loopTo: 'code' });

  await diagram().getByRole('button', { name: /^code/ }).click();
  await field('Name').fill('write');
  await field('Time-out').fill('2.5');
  await field('Prompt').pressSequentially('Mind $plan');
  await poll(() => stepsIn(override)[0]).toMatchObject({
    id: 'write',
    timeoutMinutes: 2.5,
    prompt: 'Mind $plan',
  });
  await field('Prompt').pressSequentially('s');
  const fault = () => editor.webview().getByRole('alert').getByText('Step "write" uses $plans');
  await fault().waitFor();
  await inspectPanel(editor, 'chain-step');

  await editor.reload();
  await fault().waitFor();
  expect(stepsIn(override)).toMatchObject([
    { prompt: 'Mind $plan' },
    { loopTo: 'write' },
    { loopTo: 'write' },
  ]);
});

test('Discard Edits keeps the keyboard’s place, and loops follow the coder', async () => {
  const loops = () => stepsIn(override).map(({ id, loopTo }) => loopTo ?? id);
  await button('Discard Edits').press('Enter');
  await expectFocus(button('Add Step'));

  await button('Remove write').click();
  await button('Add Step').click();
  await button(/^Coder Writes/).click();
  await poll(loops).toEqual(['code', 'code', 'code']);
  await field('Name').fill('review');
  await field('Name').press('Tab');
  await editor.webview().getByText('Another step is named “review”').waitFor();
  await inspectPanel(editor, 'chain-name-taken');
  await field('Name').fill('build');
  await field('Name').press('Tab');
  await poll(loops).toEqual(['build', 'build', 'build']);
});

test('an edit does not overwrite what was saved elsewhere meanwhile', async () => {
  await field('Prompt').fill('Mind $pla');
  await button('Discard Edits').waitFor();
  writeFileSync(override, JSON.stringify({ maxRounds: 7, steps: stepsIn(override) }));
  await field('Prompt').fill('Mind $plan');
  await editor.webview().getByText('This chain was changed elsewhere').waitFor();
  await inspectPanel(editor, 'chain-conflict');
  expect(JSON.parse(readFileSync(override, 'utf8')).maxRounds).toBe(7);
  await button('Overwrite').click();
  await poll(() => stepsIn(override)[0].prompt).toBe('Mind $plan');
});

test('Reset brings the preset back', async () => {
  await button('Reset').click();
  await editor.confirm('Reset');
  await poll(chipTexts).toBe('Coder ollama:stand-in Reviewer ollama:stand-in');
  await button('Reset').waitFor({ state: 'detached' });
  expect(existsSync(override)).toBe(false);
});

test('a copy in the repository names an agent, is chosen for a job, and lights up as it runs', async () => {
  await button('Copy to New Chain…').click();
  await editor.type('Its name', 'Second Opinion');
  await editor.pick('In the Repository');
  await card(editor, 'Second opinion')
    .getByRole('button', { name: /^Reviewer/ })
    .click();
  await editor.pick('helper');
  await poll(() => stepsIn(path.join(shop.root, '.fixwright/chains/second opinion.json'))[1].model).toBe(
    'agent:helper',
  );
  await diagram()
    .getByRole('button', { name: /^review/ })
    .click();
  await editor.viewport(700);
  await inspectPanel(editor, 'chain-narrow');
  await editor.viewport(1400);

  await editor.palette('Fixwright: Fix Issue');
  await editor.webview().getByRole('combobox', { name: 'Chain' }).click();
  await editor.webview().getByRole('option', { name: 'Second opinion' }).click();
  await editor.webview().getByText('with no plan to approve').waitFor();
  await editor.look('chain-composer');
  await submit(editor, CART_ISSUE, 'Fix Issue');

  const timeline = card(editor, 'Timeline');
  await timeline.getByText('Changes were requested, so back to “code” for round 2 of 3.').waitFor();
  await poll(() => diagram().locator('[aria-current=step]').textContent()).toMatch(/code.*Running/s);
  await inspectPanel(editor, 'chain-running');
  secondRound.resolve(edit('src/cart.js', '  return items.length;', '  return items.length + 0;'));

  await editor.webview().getByText('No tests have run on this change.').waitFor();
  await timeline.getByText('Review, round 2').click();
  await timeline.getByText('Prompts and replies').click();
  const prompt = timeline.getByRole('group', { name: 'User text of call 1' });
  expect(await prompt.textContent()).toBe(agent.logged('prompt')[1].prompt);
  await inspectPanel(editor, 'chain-timeline');
});
