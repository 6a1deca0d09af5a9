import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { CART_FIX, commandLineFor, openTestProject } from '../support/project';
import { edit } from '../support/script';
import { quantityTest, TESTED_SHOP } from '../support/tested-shop';

const openShop = () => openTestProject({ files: TESTED_SHOP, answers: { test: quantityTest() } });

test('approving a plan on the command line allows its test commands, for that job only', async () => {
  const shop = await openShop();
  const options = commandLineFor(shop);
  const { job } = await shop.start();
  const waiting = await runCli(['resume', job.id], options);
  expect(waiting.json.gate.message).toContain('node --test');
  const { json } = await runCli(['resume', job.id, '--approve'], options);
  expect(json).toMatchObject({ status: 'ready', proof: { result: 'proven' } });
  expect((await shop.approved()).job.cursor.stage).toBe('commands');
});

test('a command that the plan did not show still needs permission', async () => {
  const test = ['node --test', { folder: 'tools', command: 'node check.js' }];
  const { start, act } = await openTestProject({
    files: {
      ...TESTED_SHOP,
      '.fixwright.json': JSON.stringify({ test }),
      'tools/rate.js': 'let rate = 1;\n',
    },
    answers: {
      test: 'NO TEST: none is needed.',
      code: CART_FIX + edit('tools/rate.js', 'let rate = 1;', 'let rate = 2;'),
    },
  });
  const outsidePlan = await act(await start(), { type: 'approve', commands: 'job' });
  const { job } = await act(outsidePlan, { type: 'widen', paths: ['tools/rate.js'] });
  expect([job.cursor.stage, job.work.requestedCommands]).toEqual(['commands', ['node check.js  (in tools)']]);
});

test('an edited plan cannot bring its own test commands', async () => {
  const { start, act } = await openShop();
  const planned = await start();
  const { plan } = planned.job.work;
  const { job } = await act(planned, {
    type: 'editPlan',
    plan: { ...plan, testCommands: ['node other.js'] },
  });
  expect(job.work.plan.testCommands).toEqual(plan.testCommands);
});

test('a plan approved without its tests runs none, even if they are always allowed', async () => {
  const { start, act, project } = await openShop();
  const planned = await start();
  project.store.runs.allow(planned.job.work.plan.testCommands);
  const { job } = await act(planned, { type: 'approve', commands: 'never' });
  expect(job).toMatchObject({ status: 'ready', work: { proof: { result: 'unverified', runs: [] } } });
});
