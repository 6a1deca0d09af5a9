import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cleanUp } from '../../src/app/jobs/clean-up';
import { openWorktree } from '../../src/app/jobs/open-worktree';
import { listCalls, viewJob } from '../../src/app/jobs/view';
import { openTestProject, SHOP } from '../support/project';

const inDays = (days: number) => Date.now() + days * 24 * 60 * 60_000;

test('worktrees are made when needed and kept within the cap, and no work is dropped', async () => {
  const { project, queue, approved } = await openTestProject({
    settings: { worktrees: { gigabytes: 1e-9 } },
  });
  const folderOf = (job) => project.worktreeOf(job).folder;
  const queued = await queue();
  const byHand = await approved();
  writeFileSync(path.join(folderOf(byHand.job), 'notes.txt'), 'mine');
  const [older, newest] = [await approved(), await approved()];

  const jobs = [queued, byHand.job, older.job, newest.job];
  await expect
    .poll(() => jobs.map((job) => existsSync(folderOf(job))), { timeout: 20_000 })
    .toEqual([false, true, false, true]);
  expect((await viewJob(project, older.job.id)).changes).toEqual(older.changes);
  const again = await openWorktree(project, older.job.id);
  expect(readFileSync(path.join(again, 'src/cart.js'), 'utf8')).toContain('item.quantity');
  // Worktrees are never indexed.
  expect(await project.codebase.update()).toMatchObject({ files: Object.keys(SHOP).length });
});

test('a hundred queued jobs have no worktree', { tags: 'slow' }, async () => {
  const { project, repository, queue } = await openTestProject();
  const first = await queue();
  for (let count = 1; count < 100; count++) await queue();
  expect(project.store.jobs.queued(first.checkout)).toHaveLength(100);
  expect(repository.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('a worktree goes after two weeks, and logs after a month, but only those of a job that is done', async () => {
  const { project, approved, act } = await openTestProject();
  const [waiting, offered] = [await approved(), await approved()];
  const decisions = { [offered.changes[0].hunks[0].id]: 'rejected' };
  const done = await act(offered, { type: 'decide', decisions });
  const replies = ({ attempts }) =>
    attempts.flatMap(({ id }) => listCalls(project, id)).filter(({ reply }) => reply);

  await cleanUp(project, inDays(13));
  expect(existsSync(project.worktreeOf(waiting.job).folder)).toBe(true);
  await cleanUp(project, inDays(15));
  expect(existsSync(project.worktreeOf(waiting.job).folder)).toBe(false);
  expect(replies(done)).not.toEqual([]);

  await cleanUp(project, inDays(31));
  expect(replies(done)).toEqual([]);
  expect(replies(waiting)).not.toEqual([]);
  expect((await viewJob(project, done.job.id)).usage).toEqual(done.usage);
});
