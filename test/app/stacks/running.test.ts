import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { actOnJob } from '../../../src/app/jobs/act';
import { deleteIssue } from '../../../src/app/tracker/issues';
import { actOnStack } from '../../../src/app/stacks/act-on-stack';
import { advanceStack, serveStacks } from '../../../src/app/stacks/advance';
import { previewStackMerge } from '../../../src/app/stacks/merge';
import { editStack } from '../../../src/app/stacks/stacks';
import { listStacks, viewStack } from '../../../src/app/stacks/view-stack';
import { viewJob } from '../../../src/app/jobs/view';
import { edit } from '../../support/script';
import { ADDING, openTestStack, settleStack, statesOf } from './support';

test('a stack continues after a reload, and two windows start each entry once', async () => {
  const asked = Promise.withResolvers<void>();
  const hang = () => (asked.resolve(), { text: '', delayMilliseconds: 60_000 });
  const { project, id, open, prompts } = await openTestStack(['Add invoice', 'Add payment'], {
    answers: { plan: [hang, ADDING.plan] },
  });
  project.engine.serve();
  serveStacks(project);
  await actOnStack(project, id, { type: 'run' });
  await asked.promise;
  await project.close();

  const windows = [(await open()).project, (await open()).project];
  for (const window of windows) {
    window.engine.serve();
    serveStacks(window);
  }
  await expect.poll(() => listStacks(windows[0])[0].state, { timeout: 80_000 }).toBe('ready');
  expect(windows[0].store.jobs.summaries(project.repository.root)).toHaveLength(2);
  expect(windows[0].store.issues.list()).toHaveLength(2);
  expect(prompts('code')).toHaveLength(2);
});

test('windows that advance at the same moment make one job', async () => {
  const { project, id, open } = await openTestStack(['Add invoice']);
  const other = (await open()).project;
  await actOnStack(project, id, { type: 'run' });
  await Promise.all([project, other, project, other].map((window) => advanceStack(window, id)));
  const jobs = other.store.jobs.summaries(project.repository.root);
  expect(jobs).toHaveLength(1);
  expect(await viewStack(other, id)).toMatchObject({ entries: [{ job: { id: jobs[0].id } }] });
  expect(other.store.stacks.get(id).problem).toBeUndefined();

  await deleteIssue(project, jobs[0].issueId);
  await advanceStack(project, id);
  expect(await viewStack(other, id)).toMatchObject({ state: 'draft', entries: [{ state: 'ahead' }] });
});

test('a change that its reviewer rejects holds the stack; a large one is flagged; a revision reaches the branch', async () => {
  const lines = Array.from({ length: 401 }, (_, index) => `export const n${index} = ${index};`);
  const revision = edit('src/invoice.js', 'export const n0 = 0;', 'export const n0 = -1;');
  const large = `src/invoice.js\n\`\`\`js\n${lines.join('\n')}\n\`\`\`\n`;
  const { project, id, act, repository } = await openTestStack(['Add invoice', 'pause'], {
    models: { 'stand-in': { window: 32_768, parameters: 32e9 } },
    answers: { code: [large, revision] },
  });
  await actOnStack(project, id, { type: 'run' });
  await advanceStack(project, id);
  const jobId = project.store.stacks.get(id).entries[0].run.jobId;
  await project.engine.run(jobId);
  await advanceStack(project, id);
  const job = await project.engine.run(jobId);
  const review = { verdict: 'changes-requested', summary: 'Too many.' };
  project.store.jobs.update(job, { work: { ...job.work, review } });

  const held = await settleStack(project, id);
  expect(held).toMatchObject({
    state: 'waiting',
    entries: [
      { state: 'held', isTooLarge: true, reason: expect.stringContaining('reviewer') },
      { state: 'ahead' },
    ],
  });
  expect((await viewJob(project, jobId)).actions).not.toContain('decide');
  await expect(actOnJob(project, jobId, { type: 'rebase' })).rejects.toThrow('not possible');

  expect(statesOf(await act('keep', 1))).toEqual(['done', 'by-hand']);
  await actOnJob(project, jobId, { type: 'requestChanges', instruction: 'Start at -1.' });
  expect((await settleStack(project, id)).entries[0]).toMatchObject({
    state: 'done',
    isAhead: true,
    isEditedByHand: false,
  });
  expect(repository.git('show', 'charge-customer-1:src/invoice.js')).toContain('n0 = -1');

  await act('run');
  const revised = project.store.jobs.get(jobId);
  const proof = { ...revised.work.proof, result: 'failed' };
  project.store.jobs.update(revised, { work: { ...revised.work, proof } });
  expect((await previewStackMerge(project, id)).warnings).toContain('The tests failed on charge-customer-1.');
  expect(statesOf(await act('rerunAfter', 1))).toEqual(['done', 'by-hand']);
  expect(repository.git('show', 'charge-customer-2:src/invoice.js')).toContain('n0 = -1');
});

test('a plan that runs a command waits for the user even where plans are approved for them', async () => {
  const commands = [{ purpose: 'install', command: 'npm install left-pad' }];
  const { act } = await openTestStack(['Add invoice'], {
    answers: { plan: (request) => ({ ...ADDING.plan(request), commands }) },
  });
  expect((await act('run')).entries).toMatchObject([{ state: 'waiting', job: { stage: 'approval' } }]);
});

test('the user’s branches are never taken over, and a deleted worktree loses no commit', async () => {
  const { project, id, entries, act, repository } = await openTestStack(['pause', 'pause']);
  repository.git('branch', 'charge-customer-2');
  const paused = await act('run');
  const stem = `charge-customer-${id}`;
  expect(paused.entries[0].run.branch).toBe(`${stem}-1`);
  expect(() => editStack(project, id, { type: 'move', entryId: entries[1].id, by: -1 })).toThrow(
    'has started',
  );

  repository.git('-C', paused.worktree, 'commit', '--allow-empty', '-m', 'Mine');
  rmSync(paused.worktree, { recursive: true });
  repository.git('branch', `${stem}-2`);
  const stopped = await act('run');
  expect(stopped.problem.message).toContain(`${stem}-2, which already exists`);
  expect(repository.git('log', '-1', '--format=%s', `${stem}-1`)).toBe('Mine');

  repository.git('branch', '-m', `${stem}-2`, 'mine');
  expect(statesOf(await act('run'))).toEqual(['done', 'by-hand']);
  repository.git('switch', '-q', `${stem}-1`);
  await expect(act('goBack', 1)).rejects.toThrow('is checked out in');
  expect(repository.git('branch', '--list', `${stem}-*`).split('\n')).toHaveLength(2);
});
