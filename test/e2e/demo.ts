// Records docs/demo.gif in the real editor, with the scripted model. It needs ffmpeg.
import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import type { Locator } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { scratchFolder } from '../support/repository';
import { task } from '../support/script';
import { startEditor, type Editor } from './editor';
import { startScriptedModel } from './scripted-model';
import { card, hunkThread, poll } from './steps';
import { ANSWERS, makeStorefront, MULTIPLIES } from './storefront';

const GIF = path.resolve('docs/demo.gif');
const ISSUE = 'Three mugs in the cart cost the same as one';

/** Each frame is a screenshot with its own duration, so the result does not depend on the machine's speed. */
function startRecording({ page }: Editor) {
  const folder = scratchFolder('frames-');
  const frames: string[] = [];

  async function show(seconds: number) {
    const name = `${frames.length}.png`;
    await page.screenshot({ path: path.join(folder, name) });
    frames.push(`file ${name}\nduration ${seconds}\n`);
  }

  /** A screenshot has no pointer, so a ring marks the click. */
  async function click(target: Locator) {
    const { x, y, width, height } = await target.boundingBox();
    const ring = await page.evaluateHandle((box) => {
      const element = document.body.appendChild(document.createElement('div'));
      element.style.cssText = `position: fixed; z-index: 9999; border-radius: 4px; outline: 3px solid #ffcc00; outline-offset: 3px; ${box}`;
      return element;
    }, `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`);
    await show(0.7);
    await ring.evaluate((element) => element.remove());
    await target.click();
    await page.mouse.move(0, 0);
  }

  async function save(ffmpeg: string) {
    writeFileSync(path.join(folder, 'frames.txt'), frames.join(''));
    const palette = 'split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none';
    const output = ['-filter_complex', palette, '-fps_mode', 'vfr', '-final_delay', '250', GIF];
    await execa(ffmpeg, ['-y', '-f', 'concat', '-i', 'frames.txt', ...output], { cwd: folder });
  }
  return { show, click, save };
}

test('an issue becomes a plan, a proof and an accepted change', async () => {
  const ffmpeg = which.sync('ffmpeg');
  const shop = makeStorefront();
  const server = await startScriptedModel();
  onTestFinished(() => server.close());
  const coderMayReply = Promise.withResolvers<string>();
  const details = {
    detail: '`cartTotal` adds each price once. Multiply it by `item.quantity`.',
    doneWhen: 'Three mugs at 450 cost 1350.',
  };
  server.play(['src/cart.js'], {
    ...ANSWERS,
    plan: {
      ...ANSWERS.plan,
      tasks: [task('Multiply by the quantity', { 'src/cart.js': ['cartTotal'] }, details)],
    },
    code: () => coderMayReply.promise,
  });
  const editor = await startEditor({
    folders: [shop.root],
    env: { OLLAMA_HOST: server.url },
    settings: { 'fixwright.model': 'ollama:stand-in', 'files.associations': {} },
  });
  onTestFinished(() => editor.close());
  editor.page.setDefaultTimeout(180_000);
  const panel = editor.webview();
  const button = (name: string) => panel.getByRole('button', { name, exact: true });
  const { show, click, save } = startRecording(editor);

  await editor.viewport(1280, 800);
  await editor.openFile('cart.js');
  await editor.page.keyboard.press('Control+b');
  await editor.palette('Fixwright: Fix Issue');
  await editor.statusBar.getByText('Fixwright: ready').waitFor();
  await editor.page.mouse.move(0, 0);
  const words = ISSUE.split(' ');
  for (const index of words.keys()) {
    await panel.getByRole('textbox', { name: 'Issue' }).fill(words.slice(0, index + 1).join(' '));
    await show(0.15);
  }
  await click(button('Fix Issue'));

  await card(editor, 'Approve the plan').waitFor();
  await show(2.5);
  await click(button('Approve'));
  await card(editor, 'Writing the change').waitFor();
  await show(1);
  coderMayReply.resolve(ANSWERS.code);

  await card(editor, 'Review the change').getByRole('heading', { name: 'Proven' }).waitFor();
  await hunkThread(editor, 'item.quantity').waitFor();
  await editor.page.getByText('Activating Extensions').waitFor({ state: 'hidden' });
  await show(3);
  await panel
    .getByRole('group', { name: 'test/quantity.test.js' })
    .evaluate((file) => file.scrollIntoView(false));
  await show(2.2);
  await panel.locator('main').evaluate(() => scrollTo(0, 0));
  await click(button('Accept All'));

  await button('Commit…').waitFor();
  await hunkThread(editor, 'item.quantity').waitFor({ state: 'hidden' });
  await poll(() => shop.read('src/cart.js')).toContain(MULTIPLIES);
  await show(2.5);

  await save(ffmpeg);
  expect(statSync(GIF).size).toBeLessThan(2_000_000);
});
