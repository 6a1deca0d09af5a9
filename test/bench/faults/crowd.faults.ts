import { expect, test } from 'vitest';
import { draftFromText } from '../../../src/domain/issues/issue';
import { runCli } from '../../support/cli';
import { CART_ISSUE, commandLineFor, openTestProject } from '../../support/project';
import { scratchFolder } from '../../support/repository';
import { figure } from './support';

const JOBS = 100;

test('two windows and the command line run each of 100 queued jobs exactly once', async () => {
  const opened = await openTestProject({ settings: { jobsAtOnce: 2 } });
  const windows = [opened.project, (await opened.open()).project];
  const { store, repository } = opened.project;
  const options = commandLineFor(opened);
  const jobs = [];
  for (let number = 0; number < JOBS; number++)
    jobs.push(await opened.queue(CART_ISSUE, { chain: 'duet' }, draftFromText(`${CART_ISSUE} (${number})`)));

  const stopped = windows.map(() => 0);
  windows.forEach(({ events, engine }, at) => (events.on('stopped', () => stopped[at]++), engine.serve()));
  const statuses = () => store.jobs.summaries(repository.root).map(({ status }) => status);
  // The command line asks for the jobs that the windows are about to take, while files change under the index.
  for (let next; (next = store.jobs.queued(repository.root)[4]);) {
    opened.repository.write({ [`src/more-${next.id}.js`]: `export const id = '${next.id}';\n` });
    expect((await runCli(['resume', next.id, '--yes'], options)).json.status).toBe('ready');
  }
  await expect.poll(statuses, { timeout: 300_000, interval: 500 }).toEqual(jobs.map(() => 'ready'));

  for (const { id } of jobs)
    expect(store.attempts.list(id).map(({ cursor }) => cursor.stage)).toEqual([
      'intake',
      'locate',
      'code',
      'review',
    ]);
  expect(opened.requestsFor('code')).toHaveLength(JOBS);
  const shared = await runCli(['index'], options);
  const fresh = await runCli(['index'], { ...options, env: { FIXWRIGHT_HOME: scratchFolder() } });
  expect(shared.json).toEqual(fresh.json);
  figure(
    `${JOBS} jobs: ${stopped.join(' and ')} by the windows, ${JOBS - stopped[0] - stopped[1]} by the command line`,
  );
});
