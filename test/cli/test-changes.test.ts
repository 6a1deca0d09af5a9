import { expect, test } from 'vitest';
import { AT_A_TERMINAL, runCli, spawnCli } from '../support/cli';
import { openOutdatedShop, REASON } from '../support/outdated-shop';
import { CART_ISSUE, commandLineFor } from '../support/project';

const SIDE_BY_SIDE = /- +assert\.equal\(.*, 5\); \| +\d+ \+ +assert\.equal\(.*, 10\);/;

test('--yes shows a test change and leaves it open; a flag accepts it', { tags: 'slow' }, async () => {
  const options = commandLineFor(await openOutdatedShop());
  const { json, stderr } = await runCli(['fix', '--issue', '-', '--yes'], { ...options, input: CART_ISSUE });
  expect(json).toMatchObject({ proof: { result: 'unverified' }, outdatedTests: [{ reason: REASON }] });
  expect(stderr).toMatch(SIDE_BY_SIDE);
  expect(stderr).toContain(`in the coder’s opinion: ${REASON}`);
  expect(stderr).toContain(`fixwright prove ${json.job} --accept-test-changes`);
  expect(stderr).toMatch(/^ {2}Running node --test/m);

  const accepted = await runCli(['prove', json.job, '--accept-test-changes'], options);
  expect([accepted.exitCode, accepted.json.proof.result]).toEqual([0, 'proven']);
  const again = await runCli(['prove', json.job, '--refuse-test-changes'], options);
  expect([again.exitCode, again.stderr]).toEqual([2, expect.stringContaining('no test changes waiting')]);
});

test('a terminal asks, and a flag refuses', { tags: 'slow' }, async () => {
  const shop = await openOutdatedShop();
  const { job } = await shop.finished();
  const { cwd, env } = commandLineFor(shop);
  const child = spawnCli(['resume', job.id], { cwd, env: { ...env, ...AT_A_TERMINAL }, stdin: 'pipe' });
  child.stderr.on('data', (text) => {
    if (String(text).includes('Decide later') && child.stdin.writable) child.stdin.end('3\n');
  });
  const { stderr } = await child;
  expect(stderr).toMatch(SIDE_BY_SIDE);
  expect(stderr).toMatch(/Is this change intended\?[^]*Not verified\./);

  const { exitCode, json } = await runCli(['prove', job.id, '--refuse-test-changes'], { cwd, env });
  expect([exitCode, json.proof.result]).toEqual([1, 'failed']);
  expect(json.diff).not.toContain('test/cart.test.js');
});
