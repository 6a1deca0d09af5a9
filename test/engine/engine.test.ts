import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { viewJob } from '../../src/app/jobs/view';
import { CART_FIX, CART_ISSUE, checkoutState, openTestProject } from '../support/project';
import { makeRepository, writeFiles } from '../support/repository';
import { edit, nameOf } from '../support/script';

const SILENCE = { text: '', delayMilliseconds: 600_000 };
const until = (check) => vi.waitFor(check, { timeout: 40_000 });

test('a gate survives closing, and a step that is cut off resumes without repeating the others', async () => {
  const first = await openTestProject({ answers: { code: [SILENCE, CART_FIX] } });
  const planned = await first.start();
  await first.project.close();

  const second = await first.open();
  expect(await viewJob(second.project, planned.job.id)).toEqual(planned);
  second.project.engine.serve();
  await actOnJob(second.project, planned.job.id, { type: 'approve' });
  await until(() => expect(first.requestsFor('code')).toHaveLength(1));
  await second.project.close();

  const third = await first.open();
  const interrupted = await viewJob(third.project, planned.job.id);
  expect(interrupted.job.status).toBe('interrupted');
  expect(interrupted.actions).toEqual(['resume', 'retry', 'discard']);
  expect((await third.act(interrupted, { type: 'resume' })).job.status).toBe('ready');
  expect(first.server.requests.map(nameOf)).toEqual([
    'summarise',
    'diagnose',
    'plan',
    'code',
    'code',
    'review',
  ]);
});

test('cancelling from another window closes the request', async () => {
  const { queue, project, server, open } = await openTestProject({ answers: { summarise: SILENCE } });
  const { id } = await queue();
  const running = project.engine.run(id);
  await until(() => expect(server.requests).toHaveLength(1));
  await actOnJob((await open()).project, id, { type: 'cancel' });
  await server.requests[0].closed;
  expect((await running).status).toBe('cancelled');
});

test(
  'a holder whose lease has run out stops without writing, although its reply still comes',
  { tags: 'slow' },
  async () => {
    const late = Promise.withResolvers();
    const { start, project, open, requestsFor, repository } = await openTestProject({
      answers: { code: [() => late.promise, CART_FIX] },
    });
    const { job } = await start();
    await actOnJob(project, job.id, { type: 'approve' });
    const running = project.engine.run(job.id);
    await until(() => expect(requestsFor('code')).toHaveLength(1));

    // This window sleeps on, while the other wakes and takes the job.
    clearInterval(project.engine.timer);
    const other = await open();
    const awake = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
    other.project.engine.tick();
    awake.mockRestore();
    expect(project.store.jobs.get(job.id).status).toBe('interrupted');
    const taken = await other.act({ job }, { type: 'resume' });
    late.resolve(edit('src/cart.js', '  return items.length;', '  return 0;'));

    expect(await running).toEqual(taken.job);
    expect(taken.job.status).toBe('ready');
    expect(repository.git('rev-parse', job.branch)).toBe(taken.job.work.head);
    expect(repository.git('-C', project.worktreeOf(job).folder, 'status', '--porcelain')).toBe('');
  },
);

test('an interrupted job can be removed after a commit was cut off and its worktree deleted', async () => {
  const { start, project, repository, requestsFor, open } = await openTestProject({
    answers: { code: SILENCE },
  });
  const { git } = repository;
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', makeRepository({ a: '' }).root, 'vendor');
  repository.commit();
  const state = () => [checkoutState(repository), git('for-each-ref'), git('worktree', 'list')];
  const before = state();
  const { job } = await start();
  project.engine.serve();
  await actOnJob(project, job.id, { type: 'approve' });
  await until(() => expect(requestsFor('code')).toHaveLength(1));
  await project.close();
  const { folder } = project.worktreeOf(job);
  writeFiles(git('-C', folder, 'rev-parse', '--absolute-git-dir'), { 'index.lock': '', 'HEAD.lock': '' });
  rmSync(folder, { recursive: true });

  const next = (await open()).project;
  expect((await viewJob(next, job.id)).job.status).toBe('interrupted');
  await actOnJob(next, job.id, { type: 'discard' });
  expect(state()).toEqual(before);
  expect(git('fsck', '--no-dangling')).toBe('');
});

test('jobs run by priority, once each across two windows, and only where their model can be reached', async () => {
  const { queue, project, open, prompts } = await openTestProject();
  const priorities = ['low', 'urgent', 'normal', 'high'];
  const jobs = [];
  for (const priority of priorities) jobs.push(await queue(`${priority} ${CART_ISSUE}`, {}, { priority }));
  const statuses = () => jobs.map(({ id }) => project.store.jobs.get(id).status);
  const order = () => prompts('summarise').map((prompt) => /<issue>\n(\w+)/.exec(prompt)[1]);

  const stranger = await open({ servers: [] });
  const canReach = vi.spyOn(stranger.project.host.models, 'canReach').mockResolvedValue(false);
  stranger.project.engine.serve();
  await until(() => expect(canReach).toHaveBeenCalledTimes(4));
  expect(statuses()).toEqual(Array(4).fill('queued'));

  project.engine.serve();
  await until(() => expect(order().length).toBeGreaterThan(1));
  expect(order().slice(0, 2)).toEqual(['urgent', 'high']);
  (await open()).project.engine.serve();
  await until(() => expect(statuses()).toEqual(Array(4).fill('waiting')));
  expect(order().sort()).toEqual(priorities.sort());
});

test('a cap on money is not passed, also across a reload, and the work is kept', async () => {
  const costly = (text) => ({ text, usage: { inputTokens: 200_000, outputTokens: 0 } });
  const objection = JSON.stringify({
    summary: 'No.',
    notes: [{ path: 'src/cart.js', line: 1, text: 'Again.' }],
  });
  const { approved, project, open } = await openTestProject({
    models: { 'stand-in': {}, paid: {} },
    settings: {
      caps: { dollars: 0.5 },
      roles: { coder: 'ollama:paid', reviewer: 'ollama:paid' },
      profiles: { 'ollama:paid': { price: { input: 1, output: 1 } } },
    },
    answers: {
      code: [costly(CART_FIX), costly(edit('src/cart.js', '  return items.length;', '  return 0;'))],
      review: costly(objection),
    },
  });
  const capped = await approved();
  expect(capped.usage.dollars).toBeCloseTo(0.4);
  expect(capped.job.problem.remedy).toEqual({ action: 'raiseCap', cap: 'dollars' });
  await project.close();

  const { act } = await open();
  expect((await act(capped, { type: 'resume' })).usage.dollars).toBeCloseTo(0.4);
  const raised = await act(capped, { type: 'resume', caps: { dollars: 0.7, minutes: 60 } });
  expect(raised.usage.dollars).toBeCloseTo(0.6);
  expect((await act(raised, { type: 'offer' })).changes[0].hunks).toHaveLength(2);
});

test('a call that is answered just as its job is cancelled keeps its real cost', async () => {
  const text = JSON.stringify({});
  const { queue, project, settle } = await openTestProject({
    answers: { summarise: { text, usage: { inputTokens: 123_456, outputTokens: 1 } } },
  });
  const { id } = await queue();
  const { calls, jobs } = project.store;
  const end = calls.end.bind(calls);
  vi.spyOn(calls, 'end').mockImplementationOnce((...given) => {
    jobs.update(jobs.get(id), { status: 'cancelled' });
    end(...given);
  });
  expect((await settle(id)).usage.inputTokens).toBe(123_456);
});

test('a cap on time ends a silent call', async () => {
  const { start } = await openTestProject({
    settings: { caps: { minutes: 0.005 } },
    answers: { summarise: SILENCE },
  });
  expect((await start()).job).toMatchObject({
    status: 'failed',
    problem: { remedy: { action: 'raiseCap', cap: 'minutes' } },
  });
});

test('a reply that never ends is cut off and never applied', async () => {
  const { approved, project } = await openTestProject({
    answers: { code: { text: CART_FIX, endless: true } },
  });
  const { job, attempts } = await approved();
  expect(job).toMatchObject({ status: 'failed', work: { head: job.base.commit } });
  for (const { reply } of project.store.calls.list(attempts.at(-1).id))
    expect(reply.length).toBeLessThan(100_000);
});

test('the reply streams to the hosts, and a missing model fails with the button that fixes it', async () => {
  const { start, project } = await openTestProject({ settings: { roles: { planner: 'ollama:absent' } } });
  const texts = [];
  project.events.on('activity', ({ text }) => texts.push(text));
  const { job, stages } = await start();
  expect(texts).toContainEqual(expect.stringContaining('Something is wrong.'));
  expect(job.problem.remedy).toEqual({ action: 'installModel', model: 'ollama:absent' });
  expect(stages.slice(0, 3).map(({ state }) => state)).toEqual(['done', 'stopped', 'ahead']);
});

test('a job that fills the disk says so at once, and can resume when there is room again', async () => {
  let isFull = false;
  const opened = await openTestProject({ answers: { plan: [() => ((isFull = true), {}), {}] } });
  const { project, queue, settle, act } = opened;
  const move = project.store.jobs.move.bind(project.store.jobs);
  vi.spyOn(project.store.jobs, 'move').mockImplementation((...given) => {
    if (isFull) throw new Error('database or disk is full');
    return move(...given);
  });
  const job = await queue();
  await expect(settle(job.id)).rejects.toThrow('Free some space');

  isFull = false;
  await expect.poll(() => project.store.jobs.get(job.id).status, { timeout: 10_000 }).toBe('interrupted');
  expect((await act({ job }, { type: 'resume' })).job.cursor.stage).toBe('approval');
});
