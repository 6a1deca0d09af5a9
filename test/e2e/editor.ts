import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { scratchFolder } from '../support/repository';
import { startCodeServer, type ServerOptions } from './code-server';

/** With it, light and dark are the two high-contrast themes. */
export const isContrast = Boolean(process.env.FIXWRIGHT_CONTRAST);
const [LIGHT, DARK] = isContrast ? ['hc-light', 'hc-black'] : ['vs', 'vs-dark'];

const THEMES = {
  light: { media: { colorScheme: 'light', forcedColors: 'none' }, className: LIGHT },
  dark: { media: { colorScheme: 'dark', forcedColors: 'none' }, className: DARK },
  forced: { media: { colorScheme: 'dark', forcedColors: 'active' }, className: 'hc-black' },
} as const;

const QUIET_EDITOR = {
  'workbench.startupEditor': 'none',
  'window.autoDetectColorScheme': true,
  'workbench.preferredLightColorTheme': isContrast ? 'Default High Contrast Light' : 'Light Modern',
  'workbench.preferredDarkColorTheme': isContrast ? 'Default High Contrast' : 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoUpdate': false,
  'extensions.autoCheckUpdates': false,
  'chat.disableAIFeatures': true,
  'comments.openView': 'never',
  'files.autoSave': 'off',
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  // Colours without a language server, which takes seconds to start.
  'files.associations': { '*.js': 'java' },
  'typescript.disableAutomaticTypeAcquisition': true,
  'typescript.tsserver.useSyntaxServer': 'always',
  'fixwright.embedder': 'none',
  // Most scripted models do not expect to be asked for more tests.
  'fixwright.strength': false,
};

const CHROMIUM_FLAGS = [
  ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking'],
  ...['--disable-component-update', '--disable-sync'],
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

function addressOf(folders: string[], scratch: string) {
  if (folders.length === 1) return `?folder=${encodeURIComponent(folders[0])}`;
  const file = path.join(scratch, 'test.code-workspace');
  writeFileSync(file, JSON.stringify({ folders: folders.map((folder) => ({ path: folder })) }));
  return `?workspace=${encodeURIComponent(file)}`;
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;

/** A real VS Code with Fixwright installed, showing `folders`. It takes a while to start, so share it. */
export async function startEditor(
  options: ServerOptions & { folders: string[]; settings?: Record<string, unknown> },
) {
  const scratch = scratchFolder('editor-');
  let settings = { ...QUIET_EDITOR, ...options.settings };
  // In a remote window, which code-server's is, machine-scoped settings come from the second file,
  // and only changes to that one are noticed.
  const settingsFiles = ['User', 'Machine'].map((name) => path.join(scratch, 'data', name, 'settings.json'));
  const writeSettings = (file: string, values: object) => {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify(values, null, 2));
  };
  const saveSettings = () => {
    const entries = Object.entries(settings);
    const isOurs = ([key]) => /^(fixwright|github-enterprise)\./.test(key);
    writeSettings(settingsFiles[0], Object.fromEntries(entries.filter((entry) => !isOurs(entry))));
    writeSettings(settingsFiles[1], Object.fromEntries(entries.filter(isOurs)));
  };
  saveSettings();

  const [server, browser] = await Promise.all([
    startCodeServer(scratch, options),
    chromium.launch({ executablePath: process.env.CHROMIUM ?? which.sync('chromium'), args: CHROMIUM_FLAGS }),
  ]);
  const page = await browser.newPage({
    viewport: { width: 1400, height: 900 },
    colorScheme: 'dark',
    // Compressing the editor's scripts costs its server seconds at every load.
    extraHTTPHeaders: { 'accept-encoding': 'identity' },
  });
  page.setDefaultTimeout(45_000);
  page.on('dialog', (dialog) => dialog.accept());
  const loaded = () => page.locator('.statusbar-item').first().waitFor({ timeout: 120_000 });
  const input = page.locator('.quick-input-widget .quick-input-box input');
  const row = (text: string | RegExp) =>
    page.locator('.quick-input-list .monaco-list-row:visible').filter({ hasText: text }).first();
  // The palette lists what there is when it opens, and extensions arrive after the page has loaded.
  async function quickOpen(typed: string, text: string) {
    for (let tries = 15; ; tries--) {
      try {
        await page.locator('.part.statusbar').focus();
        await page.keyboard.press('F1');
        await input.fill(typed, { timeout: 3000 });
        await row(text).waitFor({ timeout: 3000 });
        break;
      } catch (error) {
        if (tries === 0) throw error;
        await page.keyboard.press('Escape');
      }
    }
    await row(text).click();
  }

  const editor = {
    page,
    /** The quick pick's or input box's text field. */
    input,
    statusBar: page.locator('.statusbar-item[id^="fixwright."]'),

    /** Runs a command by its title in the palette. */
    palette: (title: string) => quickOpen(`>${title}`, title),
    /** Chooses a row of the open quick pick. */
    async pick(text: string | RegExp) {
      // A pointer left over one row opens its tooltip, which covers the next.
      await page.mouse.move(0, 0);
      await row(text).click();
    },
    async openFile(name: string) {
      await quickOpen(name, path.basename(name));
      await page
        .locator('.tab.active')
        .filter({ hasText: path.basename(name) })
        .first()
        .waitFor();
    },
    webview: () => page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),
    notification: (text: string | RegExp) =>
      page.locator('.notification-toast').filter({ hasText: text }).first(),
    /** Clicks a button of the modal dialog. */
    confirm: (name: string) => editor.dialog().getByRole('button', { name, exact: true }).click(),
    /** Fills the input box whose title or prompt holds `prompt`, and accepts. */
    async type(prompt: string, text: string) {
      await page.locator('.quick-input-widget:visible').filter({ hasText: prompt }).waitFor();
      await input.fill(text);
      await page.keyboard.press('Enter');
    },
    dialog: () => page.locator('.monaco-dialog-box'),

    /** Changes settings; `undefined` removes one. The editor notices within a second or so. */
    settings(changes: Record<string, unknown>) {
      const stored = settingsFiles.map((file) => JSON.parse(readFileSync(file, 'utf8')));
      settings = Object.assign({}, ...stored, changes);
      saveSettings();
    },
    /** The settings as they are on disk, with what the extension wrote. */
    storedSettings: () =>
      Object.assign({}, ...settingsFiles.map((file) => JSON.parse(readFileSync(file, 'utf8')))),
    async theme(theme: keyof typeof THEMES) {
      await page.emulateMedia(THEMES[theme].media);
      await page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
    },
    viewport: (width: number, height = 900) => page.setViewportSize({ width, height }),
    async open(folders: string[]) {
      await page.goto(server.url + addressOf(folders, scratch));
      await loaded();
      if (folders.length === 1) return;
      // On its first load, the editor sometimes shows a workspace file as empty.
      const root = page.getByRole('treeitem', { name: path.basename(folders[0]) }).first();
      await root.waitFor({ timeout: 20_000 }).catch(() => page.reload().then(() => root.waitFor()));
    },
    /** Reloads the window, which ends the extension host. */
    async reload() {
      await Promise.all([page.waitForEvent('load'), editor.palette('Developer: Reload Window')]);
      await loaded();
    },
    screenshot: (name: string) =>
      page.screenshot({
        path: path.join(import.meta.dirname, 'shots', isContrast ? 'contrast' : '', `${name}.png`),
      }),
    /** A screenshot in each theme, if FIXWRIGHT_SHOTS is set. */
    async look(name: string) {
      if (!process.env.FIXWRIGHT_SHOTS) return;
      for (const theme of ['light', 'dark'] as const) {
        await editor.theme(theme);
        await page.waitForTimeout(400);
        await editor.screenshot(`${name}-${theme}`);
      }
    },
    /** What the log files whose names match hold; by default, Fixwright's output channel. */
    log(name = /Fixwright\.log$/) {
      const logs = path.join(scratch, 'data', 'logs');
      const files = readdirSync(logs, { recursive: true, encoding: 'utf8' }).filter((file) =>
        name.test(file),
      );
      return files.map((file) => readFileSync(path.join(logs, file), 'utf8')).join('');
    },
    async close() {
      await browser.close();
      await server.stop();
    },
  };
  await editor.open(options.folders).catch(async (error) => {
    await editor.close();
    throw error;
  });
  return editor;
}
