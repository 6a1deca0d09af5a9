import { afterAll, afterEach, beforeAll, test } from 'vitest';
import { makeRepository } from '../support/repository';
import { startEditor, type Editor } from './editor';

let editor: Editor;
beforeAll(async () => {
  editor = await startEditor({ folders: [makeRepository({ 'a.js': 'export {};\n' }).root] });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot('failed'));
afterAll(() => editor?.close());

test('shows its log', async () => {
  await editor.openFile('a.js');
  await editor.theme('contrast');
  await editor.theme('light');
  await editor.reload();
  await editor.palette('Fixwright: Show Log');
  await editor.page.locator('.part.panel .output-view').waitFor();
  await editor.screenshot('log');
});
