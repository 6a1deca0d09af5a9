/** @module-tag slow */
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openTestStack } from '../app/stacks/support';
import { FIXED_CART, openShop } from '../delivery/support';
import { AT_A_TERMINAL, spawnCli } from '../support/cli';
import { checkoutState, commandLineFor } from '../support/project';

/** Runs the command line as at a terminal, and types `answer` if it asks. */
function answering(answer: string, args: string[], { cwd, env }) {
  const child = spawnCli(args, {
    cwd,
    env: { ...env, ...AT_A_TERMINAL },
    stdin: 'pipe',
  });
  child.stderr.on('data', (text) => {
    if (/anyway\?/.test(String(text)) && child.stdin.writable) child.stdin.end(`${answer}\n`);
  });
  return child;
}

describe('once the branch has moved on, a terminal is asked first, and Enter alone means no', () => {
  async function expectQuestion(opened, args: string[], question: string) {
    const { repository } = opened;
    repository.write({ 'src/later.js': 'export const later = 1;\n' });
    repository.commit();
    const before = checkoutState(repository);

    const declined = await answering('', args, commandLineFor(opened));
    expect(declined.stderr).toContain(question);
    expect(declined.stderr).toContain('Stopped. Nothing was changed.');
    expect(declined.exitCode).toBe(1);
    expect(checkoutState(repository)).toEqual(before);

    expect((await answering('y', args, commandLineFor(opened))).exitCode).toBe(0);
  }

  test('deliver', async () => {
    const shop = await openShop();
    const { job } = await shop.ready();
    await expectQuestion(shop, ['deliver', job.id, '--squash'], 'Deliver it anyway?');
    expect(shop.repository.read('src/cart.js')).toBe(FIXED_CART);
  });

  test('stack land', async () => {
    const stack = await openTestStack(['Add tax']);
    await stack.act('run');
    await expectQuestion(stack, ['stack', 'land', stack.id], 'Merge it anyway?');
    expect(stack.repository.read('src/tax.js')).toContain('function tax');
  });
});

test('a diff piped from a subfolder comes with the way to apply all of it', async () => {
  const shop = await openShop();
  const { job } = await shop.offered();
  const options = commandLineFor(shop);
  const atTop = await spawnCli(['diff', job.id], options);
  const below = await spawnCli(['diff', job.id], { ...options, cwd: path.join(options.cwd, 'src') });
  expect(atTop.stderr).toBe('');
  expect(below.stderr).toContain(`git -C "${shop.project.repository.root}" apply`);
  expect(below.stdout).toBe(atTop.stdout);
});
