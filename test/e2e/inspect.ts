import axe from 'axe-core';
import type { Frame } from 'playwright-core';
import { expect } from 'vitest';
import { isContrast, type Editor } from './editor';

const KINDS = {
  light: isContrast ? 'high-contrast-light' : 'light',
  dark: isContrast ? 'high-contrast' : 'dark',
  forced: 'high-contrast',
};
const NARROW = 1000;

async function check(frame: Frame, name: string) {
  const findings = await frame.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ['violations'] });
    const found = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id} ${html} ${failureSummary}`));
    if (document.documentElement.scrollWidth > window.innerWidth) found.push('It is wider than the panel.');
    const madeOfText = [...document.querySelectorAll('main :is(img:not([src^="data:"]), a, script)')];
    return [...found, ...madeOfText.map(({ outerHTML }) => outerHTML)];
  });
  expect.soft(findings, name).toEqual([]);
}

/**
 * Nothing serious for axe, nothing wider than the panel, and no element that text could have made.
 * In high contrast or with FIXWRIGHT_SHOTS, light and dark. The second adds a narrow window and screenshots, and
 * forced colours for a file's `last`: once Chromium has emulated those, it keeps painting the panel black.
 */
export async function inspectPanel(editor: Editor, name: string, { last = false } = {}) {
  const frame = await (await editor.webview().locator('main').elementHandle()).ownerFrame();
  if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(axe.source);
  const takesShots = process.env.FIXWRIGHT_SHOTS;
  if (!takesShots && !isContrast) return check(frame, name);
  const { width } = editor.page.viewportSize();
  const sweep = [
    !isContrast && width > NARROW && { theme: 'light', width: NARROW },
    { theme: 'light', width },
    { theme: 'dark', width },
    last && { theme: 'forced', width },
  ];
  for (const { theme, width } of sweep.filter(Boolean)) {
    await editor.viewport(width);
    await editor.theme(theme);
    await frame.locator(`body[data-vscode-theme-kind=vscode-${KINDS[theme]}]`).waitFor();
    await check(frame, `${name}, ${theme}`);
    if (takesShots) await editor.screenshot(`${name}-${theme}-${width}`);
  }
}
