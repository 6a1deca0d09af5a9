import { expect, test } from 'vitest';
import { describeDependents } from '../../src/app/chains/dependents';
import { actOnJob } from '../../src/app/jobs/act';
import { discardJob } from '../../src/app/jobs/discard';
import { createIssue } from '../../src/app/tracker/issues';
import { advanceScheduledJobs, finishJob, continuesUnattended } from '../../src/app/schedules/advance';
import { nextTime } from '../../src/app/schedules/cron';
import { planRun } from '../../src/app/schedules/plan-run';
import { runDue, runNow } from '../../src/app/schedules/run';
import {
  updateSchedule,
  editSchedule,
  listSchedules,
  removeSchedule,
  saveSchedule,
  setPaused,
} from '../../src/app/schedules/schedules';
import { loadIssues } from '../../src/app/tracker/forge';
import { NO_FILTER } from '../../src/domain/issues/list';
import { describeLastRun } from '../../src/domain/schedule';
import { runCli } from '../support/cli';
import { serveIssues } from '../support/github/issues';
import { addGitHubRemote } from '../support/github/remote';
import { useGitHub } from '../support/github/server';
import { CART_ISSUE, checkoutState, openTestProject, SHOP } from '../support/project';

const HOUR = 3_600_000;
const TASK = {
  name: 'Nightly',
  cron: '0 3 * * *',
  timeZone: 'UTC',
  work: { kind: 'task', text: CART_ISSUE },
} as const;
const forIssues = (filter = {}, most = 5) => ({ ...TASK, work: { kind: 'issues', filter, most } }) as const;
const jobsOf = ({ store, repository }) =>
  store.jobs.summaries(repository.root).map(({ id }) => store.jobs.get(id));

test('cron lines keep their zone’s time, once, when its clocks change', () => {
  const after = (cron: string, time: string | number) =>
    nextTime(cron, 'Europe/Berlin', new Date(time).getTime());
  const day = (time: number) => new Date(time).toISOString().slice(0, 10);
  const doubled = after('30 2 * * *', '2026-10-24T12:00Z');
  expect([day(doubled), day(after('30 2 * * *', doubled))]).toEqual(['2026-10-25', '2026-10-26']);
  expect(day(after('30 2 * * *', '2026-03-28T12:00Z'))).toBe('2026-03-29');
  expect(after('*/20 * * * *', '2026-10-25T01:10Z')).toBeGreaterThan(Date.parse('2026-10-25T01:10Z'));
  expect(after('0 7 * * MON', '2026-12-26T00:00Z')).toBe(Date.parse('2026-12-28T06:00Z'));
});

test('a schedule that could never run is refused when it is saved', async () => {
  const { project } = await openTestProject();
  // Its key may be set only where it runs.
  await saveSchedule(project, { ...TASK, model: 'anthropic:claude' });
  for (const [changes, message] of [
    [{ name: 'NIGHTLY' }, 'exists'],
    [{ cron: '* * * * * *' }, 'no cron line'],
    [{ cron: '61 * * * *' }, 'no cron line'],
    [{ cron: '0 0 31 2 *' }, 'never comes'],
    [{ timeZone: 'Mars/Olympus' }, 'no time zone'],
    [{ chain: 'absent' }, 'no chain named'],
    [{ model: 'nobody:x' }, 'no provider named'],
    [{ work: { kind: 'task', text: ' ' } }, 'Enter a task'],
  ] as const)
    await expect(saveSchedule(project, { ...TASK, name: 'Other', ...changes })).rejects.toThrow(message);
  expect(listSchedules(project)).toHaveLength(1);
});

test('an edit keeps what was changed meanwhile, and does not bring a deleted schedule back', async () => {
  const { project } = await openTestProject();
  const { id } = await saveSchedule(project, TASK);
  const saving = editSchedule(project, id, { name: 'Weekly', chain: 'quick' });
  setPaused(project, id, true);
  await saving;
  expect(listSchedules(project)).toMatchObject([{ name: 'Weekly', paused: true }]);
  expect(listSchedules(project)[0].dueAt).toBeUndefined();
  expect(['Quick', 'duet'].map((name) => describeDependents(project, name))).toEqual([
    [expect.stringContaining('The schedule "Weekly" uses this chain')],
    [],
  ]);
  removeSchedule(project, id);
  await expect(editSchedule(project, id, { name: 'Daily' })).rejects.toThrow('has been deleted');
});

test('the last run is described by what became of its jobs', () => {
  const lastRun = { at: 0, summary: '4 jobs queued. Stored issues were used.' };
  const jobs = [['ready', 'proven'], ['failed'], ['ready', 'failed'], ['ready']].map(([status, result]) => ({
    status,
    work: { proof: result && { result } },
  }));
  expect(describeLastRun({ ...TASK, lastRun }, jobs)).toMatch(
    /: 1 job with failing tests, 1 job failed, 2 jobs ready for review\. Stored issues were used\.$/,
  );
});

test('a due time runs once across windows, and a week of missed ones is caught up once', async () => {
  const { project, open } = await openTestProject();
  const other = (await open()).project;
  for (const title of 'abcd') createIssue(project, { title, body: '' });
  const { id, dueAt } = await saveSchedule(project, forIssues({}, 1));
  const both = async (now: number) =>
    (await Promise.all([runDue(project, now), runDue(other, now)])).flat().length;
  const late = dueAt + 7.5 * 24 * HOUR;
  expect([
    await both(dueAt - 1),
    await both(dueAt),
    await both(dueAt),
    await both(late),
    await both(late),
  ]).toEqual([0, 1, 0, 1, 0]);
  expect(jobsOf(project).map(({ issue }) => issue.title)).toEqual(['d', 'c']);
  expect(listSchedules(other)[0].dueAt).toBe(dueAt + 8 * 24 * HOUR);
  setPaused(project, id, true);
  expect(await both(late + 48 * HOUR)).toBe(0);
});

test('a host that cannot run it leaves it due, and a run that was cut short is completed once', async () => {
  const { project, open } = await openTestProject();
  const schedule = await saveSchedule(project, TASK);
  const stranger = (await open({ model: 'nobody:x' })).project;
  expect(await runDue(stranger, schedule.dueAt)).toMatchObject([
    { problem: expect.stringContaining('nobody') },
  ]);
  expect(listSchedules(project)[0].dueAt).toBe(schedule.dueAt);

  const began = schedule.dueAt - HOUR;
  planRun(project, schedule, began);
  await runDue(project, began + 1000);
  expect(jobsOf(project)).toEqual([]);
  const other = (await open()).project;
  await Promise.all([runDue(project, began + HOUR / 2), runDue(other, began + HOUR / 2)]);
  expect(jobsOf(project)).toHaveLength(1);
  expect(await runDue(project, schedule.dueAt)).toMatchObject([
    { summary: expect.stringContaining('in progress') },
  ]);
  expect(listSchedules(project)[0].problem).toBeUndefined();
});

test('the day’s cap is shared among its jobs, and only what they did not spend comes back', async () => {
  const price = { input: 20, output: 20 };
  const { project } = await openTestProject({ settings: { profiles: { 'ollama:stand-in': { price } } } });
  for (const title of 'abcdef') createIssue(project, { title: `Total ${title}`, body: CART_ISSUE });
  const schedule = await saveSchedule(project, { ...forIssues({}, 2), dollarsADay: 1 });
  const now = Date.now();
  const { jobIds } = await runNow(project, schedule, now);
  expect(jobsOf(project).map(({ caps }) => caps.dollars)).toEqual([0.5, 0.5]);
  expect((await runNow(project, schedule, now)).summary).toContain('$1.00 is spent');

  await finishJob(project, jobIds[0], {});
  const spent = project.store.calls.spend(jobIds[0], 'ollama:stand-in').total;
  expect(spent).toBeGreaterThan(0);
  for (const id of jobIds) await discardJob(project, id);
  await advanceScheduledJobs(project);
  await runNow(project, schedule, now);
  expect(jobsOf(project)).toMatchObject([
    { issue: { title: 'Total d' }, caps: { dollars: expect.closeTo(0.5 - spent, 6) } },
  ]);
  expect((await runNow(project, schedule, now + 24 * HOUR)).jobIds).toHaveLength(2);
});

test('a plan that runs a command waits for the user; any other is approved in the schedule’s name', async () => {
  const commands = [{ purpose: 'generate', command: 'node --version' }];
  const { project } = await openTestProject({ answers: { plan: [{ commands }, {}] } });
  const [jobId] = (await runNow(project, await saveSchedule(project, TASK))).jobIds;
  const waiting = await finishJob(project, jobId, {});
  expect([waiting.cursor.stage, continuesUnattended(project, waiting)]).toEqual(['approval', false]);

  await actOnJob(project, jobId, { type: 'replan', instruction: 'Run nothing.' });
  expect((await finishJob(project, jobId, {})).status).toBe('ready');
  const atApproval = project.store.attempts.list(jobId).filter(({ cursor }) => cursor.stage === 'approval');
  expect(atApproval.map(({ outcome }) => outcome.by)).toEqual([undefined, 'schedule']);
});

test('a filter takes new GitHub issues, the most urgent first, and never one that was tried', async () => {
  const issues = serveIssues(await useGitHub(), [{ number: 1, title: 'Unlabelled' }]);
  const { project, repository } = await openTestProject();
  addGitHubRemote(repository);
  await loadIssues(project, { filter: NO_FILTER, page: 1, signIn: 'silent' });
  issues.push(
    { number: 2, title: 'Urgent', labels: ['auto', 'P0'] },
    { number: 3, title: 'Later', labels: ['auto'] },
  );
  const schedule = await saveSchedule(project, { ...forIssues({ labels: ['auto'] }, 1), chain: 'quick' });
  await actOnJob(project, (await runNow(project, schedule)).jobIds[0], { type: 'cancel' });
  await runNow(project, schedule);
  expect((await runNow(project, schedule)).summary).toBe('No new issue matches.');
  expect(jobsOf(project).map(({ issue, chain }) => `${issue.title} ${chain.name}`)).toEqual([
    'Urgent quick',
    'Later quick',
  ]);
});

test(
  'two `schedule run` processes make one job, which runs no command unasked and stops at delivery',
  { tags: 'slow' },
  async () => {
    const files = {
      ...SHOP,
      'package.json': '{"type":"module","scripts":{"test":"node --test"}}',
      'test/a.test.js': '',
    };
    const { project, repository, server, home } = await openTestProject({ files });
    const env = { OLLAMA_HOST: server.url, FIXWRIGHT_HOME: home };
    const cli = (...args: string[]) => runCli(['schedule', ...args], { cwd: repository.root, env });
    const before = checkoutState(repository);
    const added = await cli(
      'add',
      'Nightly',
      '--task',
      CART_ISSUE,
      '--cron',
      '0 3 29 2 *',
      '--chain',
      'quick',
      '--model',
      'ollama:stand-in',
    );
    updateSchedule(project, added.json[0].id, () => ({ dueAt: Date.now() - HOUR }));
    const results = await Promise.all([cli('run'), cli('run')]);
    expect(results.flatMap(({ json }) => json.runs)).toHaveLength(1);
    expect(results.find(({ json }) => json.runs.length > 0).exitCode).toBe(3);
    expect(jobsOf(project)).toMatchObject([{ status: 'waiting', cursor: { stage: 'commands' } }]);
    expect(await cli('run', '--yes')).toMatchObject({
      exitCode: 0,
      json: { runs: [], jobs: [{ status: 'ready' }] },
    });
    expect(checkoutState(repository)).toEqual(before);
    await runNow(project, added.json[0]);
    expect((await cli('list')).json).toMatchObject([
      {
        lastRun: { summary: expect.stringContaining('Skipped') },
        jobs: [{ status: 'ready', proof: expect.any(String) }],
      },
    ]);
  },
);
