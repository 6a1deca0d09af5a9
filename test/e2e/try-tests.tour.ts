import { afterAll, beforeAll, expect, test } from 'vitest';
import { nodeProject, nodeTest } from '../checks/support';
import { makeRepository, writeFiles } from '../support/repository';
import { startEditor, type Editor } from './editor';

let repository: ReturnType<typeof makeRepository>;
let editor: Editor;

beforeAll(async () => {
  repository = makeRepository({
    ...nodeProject(),
    '.gitignore': 'rates.bin\n',
    'cart.test.js': nodeTest(
      "test('reads', () => assert.ok(rates));",
      "import fs from 'node:fs';\nconst rates = fs.readFileSync('rates.bin');",
    ),
  });
  writeFiles(repository.root, { 'rates.bin': '1' });
  editor = await startEditor({ folders: [repository.root] });
});
afterAll(() => editor?.close());

test('Check Setup tries the tests, and saves the settings that worked', async () => {
  const { keyboard } = editor.page;
  await editor.palette('Fixwright: Check Setup');
  await editor.page.locator('.quick-input-list').getByText('git version').waitFor({ timeout: 120_000 });
  await editor.look('try tests row');
  await editor.input.fill('Try the Tests');
  await keyboard.press('Enter');
  await editor.dialog().getByText('node --test').waitFor();
  await editor.look('try tests permission');
  await editor.confirm('Allow Once');
  await editor.dialog().getByText('Copy rates.bin from your checkout').waitFor();
  await editor.confirm('Allow Once');
  await editor.dialog().getByText('1 test passed in a worktree').waitFor();
  await editor.look('try tests result');
  await editor.viewport(640);
  await editor.look('try tests result narrow');
  expect(repository.git('status', '--porcelain')).toBe('');
  await editor.confirm('Save .fixwright.json');
  await editor.page.locator('.tab.active').filter({ hasText: '.fixwright.json' }).waitFor();
  expect(JSON.parse(repository.read('.fixwright.json'))).toMatchObject({ copy: ['rates.bin'] });
});
