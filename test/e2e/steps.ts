import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import type { Editor } from './editor';

export const poll = <Value>(read: () => Value) => expect.poll(read, { timeout: 45_000 });

export const expectFocus = (control: Locator) =>
  poll(() => control.evaluate((element) => document.hasFocus() && element.matches(':focus'))).toBe(true);

/** The panel's card that says what to do now. */
export const card = (editor: Editor, name: string) => editor.webview().getByRole('region', { name });

export const press = (editor: Editor, cardName: string, name: string) =>
  card(editor, cardName).getByRole('button', { name, exact: true }).click();

/** Chooses an item of one of the panel's menus. */
export async function choose(editor: Editor, name: string, menu = 'More Actions') {
  const opener = editor.webview().getByRole('button', { name: menu, exact: true });
  const item = editor.webview().getByRole('menuitem', { name, exact: true });
  // The menu is replaced with its card when the job moves on.
  await poll(async () => {
    if ((await opener.getAttribute('aria-expanded')) === 'false') await opener.click();
    return item.count();
  }).toBe(1);
  await item.click();
}

export async function submit(editor: Editor, text: string, button: string) {
  await editor.webview().getByRole('textbox', { name: 'Issue' }).fill(text);
  await editor.webview().getByRole('button', { name: button, exact: true }).click();
}

export async function fixIssue(editor: Editor, text: string) {
  await editor.palette('Fixwright: Fix Issue');
  await submit(editor, text, 'Fix Issue');
}

/** A hunk as it is drawn in its file. */
export const hunkThread = (editor: Editor, text: string) =>
  editor.page.locator('.review-widget:visible').filter({ hasText: text });

/** Clicks the item and not its link, which a badge may cover. */
export const showSidebar = (editor: Editor) =>
  editor.page.locator('.activitybar .action-item:has(> a[aria-label^="Fixwright"])').click();

export const sidebar = (editor: Editor) => editor.page.locator('.part.sidebar');

export const issueRow = (editor: Editor, name: string | RegExp) =>
  sidebar(editor).getByRole('treeitem', { name });

export async function chooseFromMenu(editor: Editor, issue: string, name: string) {
  const item = editor.page.getByRole('menuitem', { name });
  // A menu keeps the items that it opened with, and the row may lag behind its job.
  await poll(async () => {
    if (await editor.page.locator('.monaco-menu').isVisible()) await editor.page.keyboard.press('Escape');
    await issueRow(editor, issue).click({ button: 'right', position: { x: 60, y: 10 } });
    await editor.page.locator('.monaco-menu').waitFor();
    return item.count();
  }).toBeGreaterThan(0);
  // A menu ignores clicks for a moment after it has opened.
  await item.click({ delay: 200 });
}
