// Times the sidebar and the panel in a real editor, on a small store and a large one; docs/benchmarks.md has the method.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { onTestFinished, test } from 'vitest';
import { startEditor, type Editor } from '../../e2e/editor';
import { showSidebar, sidebar } from '../../e2e/steps';
import { openTestProject, SHOP } from '../../support/project';
import { makeRepository } from '../../support/repository';
import { fill } from './fill';

const ROUNDS = 5;

/** Asks at a steady rate, where Playwright's own wait backs off to half a second. */
async function timeUntil(shown: Locator, act: () => Promise<unknown>) {
  const start = performance.now();
  await act();
  while ((await shown.count()) === 0) {
    if (performance.now() - start > 60_000) throw new Error(`${shown} never showed.`);
    await sleep(15);
  }
  return performance.now() - start;
}

async function visit(editor: Editor, root: string) {
  const { page } = editor;
  const panel = editor.webview();
  const enter = () => page.keyboard.press('Enter');
  const listed = (rest = '') => sidebar(editor).locator(`[role=treeitem][aria-label^="Report"]${rest}`);
  const times = {};

  await editor.open([root]);
  times['Sidebar: rows show after the window opens'] = await timeUntil(listed(), () => showSidebar(editor));
  await editor.statusBar.getByText('Fixwright: ready').waitFor();

  await editor.palette('Fixwright: Search Issues');
  await page.locator('.quick-input-title', { hasText: 'Search Issues' }).waitFor();
  await editor.input.fill('area-7 87.');
  times['Sidebar: a search answers'] = await timeUntil(
    listed('[aria-label*="87."][aria-posinset="1"]'),
    enter,
  );
  await editor.palette('Fixwright: Clear Issue Filter');

  await page.keyboard.press('F1');
  await editor.input.fill('>Fixwright: Show Issue Table');
  await page.locator('.quick-input-list .focused', { hasText: 'Show Issue Table' }).waitFor();
  times['Table: rows show'] = await timeUntil(panel.locator('tbody .name'), enter);

  const first = (title: string) => panel.locator('tbody tr:first-child .name', { hasText: title });
  const [byTitle, search] = [
    panel.locator('th.title button'),
    panel.getByRole('textbox', { name: 'Search' }),
  ];
  times['Table: a sort answers'] = await timeUntil(first('Report 0.'), () => byTitle.dispatchEvent('click'));
  times['Table: a search answers'] = await timeUntil(
    panel.locator('tbody:not(:has(tr:nth-child(100)))'),
    () => search.fill('area-7 87.'),
  );
  await search.fill('');
  await first('Report 0.').waitFor();

  const hunkButton = (name: string) => panel.locator(`button[aria-label^="${name} hunk"]`);
  times['Job: it opens'] = await timeUntil(hunkButton('Reject'), () =>
    first('Report 0.').dispatchEvent('click'),
  );
  times['Job: a decision shows'] = await timeUntil(hunkButton('Reopen'), () =>
    hunkButton('Reject').dispatchEvent('click'),
  );
  times['Job: the next one shows'] = await timeUntil(hunkButton('Reject'), () =>
    hunkButton('Reopen').dispatchEvent('click'),
  );

  await editor.palette('View: Close All Editors');
  await editor.palette('View: Show Explorer');
  return times;
}

test('10,000 issues and 1,000 jobs against 100 and 10', async () => {
  const opened = await openTestProject();
  const [small, large] = [opened.repository, makeRepository(SHOP)];
  await fill(opened, small, 100);
  await fill(await opened.open({}, large.root), large, 10_000);
  const editor = await startEditor({
    folders: [makeRepository(SHOP).root],
    env: { FIXWRIGHT_HOME: opened.home },
  });
  onTestFinished(() => editor.close());

  const [ofSmall, ofLarge] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ofSmall.push(await visit(editor, small.root));
    ofLarge.push(await visit(editor, large.root));
  }
  const lines = Object.keys(ofSmall[0]).map((name) => {
    const [few, many] = [ofSmall, ofLarge].map((visits) =>
      visits.map((times) => Math.round(times[name])).sort((a, b) => a - b),
    );
    const text = (times) => `${times[ROUNDS >> 1]} ms (${times[0]}–${times.at(-1)})`;
    return `${name}: ${text(few)}, ${text(many)}, ${(many[ROUNDS >> 1] / few[ROUNDS >> 1]).toFixed(2)} ×`;
  });
  console.log(['Median (range) with 100 issues, with 10,000, and their ratio', ...lines].join('\n'));
});
