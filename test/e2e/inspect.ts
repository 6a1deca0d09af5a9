import axe from 'axe-core';
import { expect } from 'vitest';
import type { Editor } from './editor';

/** Nothing serious for axe, nothing wider than the panel, and no element that text could have made. */
export async function inspectPanel(editor: Editor, name: string) {
  const frame = await (await editor.webview().locator('main').elementHandle()).ownerFrame();
  if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(axe.source);
  const findings = await frame.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ['violations'] });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id} ${html} ${failureSummary}`));
  });
  await editor.look(name);
  expect.soft(findings).toEqual([]);
  expect
    .soft(await frame.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth))
    .toBe(true);
  expect.soft(await editor.webview().locator('main :is(img, a, script)').count()).toBe(0);
}
