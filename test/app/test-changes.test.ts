import { expect, test } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { deliverUnattended } from '../../src/app/delivery/deliver';
import { advanceScheduledJobs, finishJob } from '../../src/app/schedules/advance';
import { runNow } from '../../src/app/schedules/run';
import { saveSchedule } from '../../src/app/schedules/schedules';
import { actOnStack } from '../../src/app/stacks/act-on-stack';
import { createStack } from '../../src/app/stacks/stacks';
import { viewTestChange } from '../../src/app/jobs/view-test-change';
import { openTestChanges } from '../../src/domain/proof/verdict';
import { servePulls } from '../support/github/pulls';
import { useGitHub } from '../support/github/server';
import { NEW_ASSERTION, OLD_TEST, OLD_TESTS, openOutdatedShop } from '../support/outdated-shop';
import { CART_FIX, CART_ISSUE } from '../support/project';
import { edit } from '../support/script';
import { check, HEADER, newFile } from '../support/tested-shop';
import { settleStack, statesOf } from './stacks/support';

const idsOf = ({ work }) => openTestChanges(work.proof).map(({ id }) => id);
const REPRODUCTION = check('counts quantities', '[{ price: 2, quantity: 3 }]', 6);
const SHORT = { 'test/cart.test.js': HEADER + OLD_TEST };

test(
  'an outdated test beside the reproduction opens no pull request unasked, and accepting it proves the change',
  { tags: 'slow' },
  async () => {
    const github = await useGitHub();
    const { start, act, project, repository } = await openOutdatedShop({
      files: SHORT,
      answers: { test: newFile('test/cart.test.js', HEADER + OLD_TEST + REPRODUCTION) },
    });
    const { pulls } = servePulls(github, repository, {});
    const asking = await act(await start(), { type: 'approveAndDeliver' });
    const view = await act(asking, { type: 'allowCommands', allow: 'job' });
    await deliverUnattended(project, view.job.id);
    expect([view.job.work.proof.result, pulls]).toEqual(['unverified', []]);

    const ids = idsOf(view.job);
    const [{ rows }] = await viewTestChange(project, view.job.id, ids[0]);
    expect(rows.find(({ changed }) => changed).after.text).toBe(NEW_ASSERTION);
    await expect(act(view, { type: 'acceptTestChanges', ids: ['another'] })).rejects.toThrow('out of date');
    const accepted = await act(view, { type: 'acceptTestChanges', ids });
    expect(accepted.job.work.proof.result).toBe('proven');
    expect(accepted.attempts).toHaveLength(view.attempts.length);
    // The coder's edit to that file must not pass for the user's own version of the reproduction.
    expect((await act(accepted, { type: 'reprove' })).job.work).toMatchObject({
      proof: { result: 'proven' },
      reproduction: { commit: view.job.work.reproduction.commit },
    });
  },
);

test(
  'a refused test is put back, and the coder cannot call it outdated again',
  { tags: 'slow' },
  async () => {
    const { finished, act, prompts, textOf } = await openOutdatedShop();
    const view = await finished();
    const refused = await act(view, { type: 'refuseTestChanges', ids: idsOf(view.job) });
    expect(prompts('code')[2]).toContain(OLD_TEST.trim());
    expect(prompts('code')[2]).toContain('The test stands');
    expect(prompts('code')[2]).not.toContain('OUTDATED TEST');
    expect(textOf(refused, 'test/cart.test.js')).toBe(OLD_TESTS);
    expect(refused.job).toMatchObject({
      status: 'ready',
      work: { outdatedTests: [], proof: { result: 'failed' } },
    });
  },
);

test(
  'refusing what the tester altered keeps the reproduction that it added to the same file',
  { tags: 'slow' },
  async () => {
    const altered = HEADER + OLD_TEST.replace('5);', '10);') + REPRODUCTION;
    const suitsBoth = edit(
      'src/cart.js',
      'item.price * item.quantity;',
      'item.price * (item.quantity > 2 ? item.quantity : 1);',
    );
    const { finished, act, textOf } = await openOutdatedShop({
      files: SHORT,
      answers: { test: newFile('test/cart.test.js', altered), code: [CART_FIX, suitsBoth] },
    });
    const view = await finished();
    expect(view.job.work.proof.result).toBe('unverified');
    const refused = await act(view, { type: 'refuseTestChanges', ids: idsOf(view.job) });
    expect(textOf(refused, 'test/cart.test.js')).toBe(HEADER + OLD_TEST + REPRODUCTION);
    expect(refused.job.work.proof.result).toBe('proven');
  },
);

test('a schedule never accepts', async () => {
  const { project } = await openOutdatedShop({ files: SHORT });
  const work = { kind: 'task', text: CART_ISSUE } as const;
  const schedule = await saveSchedule(project, { name: 'Nightly', cron: '0 3 * * *', timeZone: 'UTC', work });
  const [jobId] = (await runNow(project, schedule)).jobIds;
  const job = await finishJob(project, jobId, { allowCommands: true });
  await advanceScheduledJobs(project, { allowCommands: true });
  const accepting = actOnJob(project, jobId, { type: 'acceptTestChanges', ids: idsOf(job) }, 'schedule');
  await expect(accepting).rejects.toThrow('cannot decide');
  expect(project.store.jobs.get(jobId).work).toMatchObject({
    acceptedTestChanges: [],
    proof: { result: 'unverified' },
  });
});

test(
  'a stack holds a task that changes a test, and continues once the user accepts',
  { tags: 'slow' },
  async () => {
    const { project } = await openOutdatedShop({ files: SHORT });
    const { id } = createStack(project, [
      { type: 'configure', name: 'Quantities', approvesPlans: true },
      { type: 'import', text: CART_ISSUE },
    ]);
    await actOnStack(project, id, { type: 'run' });
    const jobId = (await settleStack(project, id)).entries[0].job.id;
    await actOnJob(project, jobId, { type: 'allowCommands', allow: 'job' });
    const held = await settleStack(project, id);
    expect(held.entries).toMatchObject([
      { state: 'held', reason: expect.stringContaining('needs your decision') },
    ]);

    await actOnJob(project, jobId, { type: 'acceptTestChanges', ids: idsOf(project.store.jobs.get(jobId)) });
    const done = await settleStack(project, id);
    expect([statesOf(done), done.entries[0].job.proof]).toEqual([['done'], 'proven']);
  },
);
