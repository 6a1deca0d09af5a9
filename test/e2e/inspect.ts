import axe from 'axe-core';
import type { Frame } from 'playwright-core';
import { expect } from 'vitest';
import type { Editor } from './editor';

const SWEEP = [
  { theme: 'light', bodyClass: 'vscode-light', width: 1400 },
  { theme: 'light', bodyClass: 'vscode-light', width: 1000 },
  { theme: 'dark', bodyClass: 'vscode-dark', width: 1400 },
] as const;
/** Once Chromium has emulated forced colours, it keeps painting the panel's background black. */
const LAST_OF_ALL = { theme: 'contrast', bodyClass: 'vscode-high-contrast', width: 1000 } as const;

async function check(frame: Frame, name: string) {
  const findings = await frame.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ['violations'] });
    const found = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id} ${html} ${failureSummary}`));
    if (document.documentElement.scrollWidth > window.innerWidth) found.push('It is wider than the panel.');
    const madeOfText = [...document.querySelectorAll('main :is(img, a, script)')];
    return [...found, ...madeOfText.map(({ outerHTML }) => outerHTML)];
  });
  expect.soft(findings, name).toEqual([]);
}

/**
 * Nothing serious for axe, nothing wider than the panel, and no element that text could have made.
 * With FIXWRIGHT_SHOTS, light, narrow and dark, with a screenshot of each; a file's `last` also in high contrast.
 */
export async function inspectPanel(editor: Editor, name: string, { last = false } = {}) {
  const frame = await (await editor.webview().locator('main').elementHandle()).ownerFrame();
  if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(axe.source);
  if (!process.env.FIXWRIGHT_SHOTS) return check(frame, name);
  for (const { theme, bodyClass, width } of last ? [...SWEEP, LAST_OF_ALL] : SWEEP) {
    await editor.viewport(width);
    await editor.theme(theme);
    await frame.locator(`body.${bodyClass}`).waitFor();
    await check(frame, `${name}, ${theme}`);
    await editor.screenshot(`${name}-${theme}-${width}`);
  }
}
