import { cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { listSchedules } from '../../src/app/schedules/schedules';
import { actOnStack } from '../../src/app/stacks/act-on-stack';
import { storeFileOf } from '../../src/app/state/folders';
import { findState } from '../../src/app/state/follow';
import { Schedule } from '../../src/domain/schedule';
import { hasRunIn } from '../../src/git/moved';
import { findRepository } from '../../src/git/repository';
import { Database } from '../../src/platform/sqlite';
import { LocationStore } from '../../src/store/locations';
import { Store } from '../../src/store/store';
import { CART_FIX, openTestProject } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { openTestStack, settleStack } from './stacks/support';

const copy = (from: string, to: string) => cpSync(from, to, { recursive: true, preserveTimestamps: true });
const placesIn = (home: string) => path.join(home, 'repositories', 'places.sqlite');

test('after a rename, a job is delivered from its worktree, and a stack continues with what was done by hand', async () => {
  const { project, repository, open, approved, id, act } = await openTestStack(['pause'], {
    answers: { plan: undefined, code: CART_FIX },
    settings: { memory: { backend: 'local' } },
  });
  const { job } = await approved();
  const { worktree } = await act('run');
  writeFiles(worktree, { 'mine.txt': 'by hand' });
  const schedule = Schedule.parse({ id: 's', name: 'Nightly', work: { kind: 'task', text: 'Tidy' } });
  project.store.schedules.save(repository.root, schedule);
  await project.knowledge.memory.write({
    kind: 'note',
    text: 'In cents',
    scope: 'project',
    author: 'user',
  });
  const { folder } = project.worktreeOf(job);
  await project.close();

  const root = `${repository.root}-renamed`;
  renameSync(repository.root, root);
  const [{ project: moved }, other] = await Promise.all([open({}, root), open({}, root)]);
  const { git, read } = makeRepository({}, { root, commit: false });

  expect(other.project.store.jobs.summaries(root)).toMatchObject([{ id: job.id, status: 'ready' }]);
  expect(listSchedules(moved)).toMatchObject([{ name: 'Nightly' }]);
  expect(await moved.knowledge.memory.list()).toMatchObject([{ text: 'In cents' }]);
  expect(await moved.worktreeOf(moved.store.jobs.get(job.id)).head()).toBe(job.work.head);

  await actOnStack(moved, id, { type: 'run' });
  const [{ run }] = (await settleStack(moved, id)).entries;
  expect(git('show', `${run.branch}:mine.txt`)).toBe('by hand');

  await actOnJob(moved, job.id, { type: 'deliver', request: { way: 'squash' } });
  expect([read('src/cart.js'), existsSync(folder)]).toEqual([expect.stringContaining('quantity'), false]);
});

test('with only what version 0.1.0 stored, a job follows the original and not a copy, even through a crash', async () => {
  const { project, repository, home, open, start } = await openTestProject();
  const { job } = await start();
  const running = project.store.jobs.update(job, {
    status: 'running',
    cursor: { ...job.cursor, stage: 'plan' },
  });
  project.store.leases.take(job.id, 'a window at the old path');
  await project.close();
  rmSync(placesIn(home));
  const [copied, first, second] = ['copy', 'first', 'second'].map((name) => path.join(scratchFolder(), name));
  copy(repository.root, copied);
  renameSync(repository.root, first);
  expect((await open({}, copied)).project.store.issues.list()).toEqual([]);

  // It fails once the move is noted, and before any row has changed.
  const store = path.join(project.stateFolder, 'store.sqlite');
  const database = new Database(store);
  database.exec("CREATE TRIGGER crash BEFORE UPDATE ON jobs BEGIN SELECT raise(ABORT, 'crash'); END");
  await expect(open({}, first)).rejects.toThrow('crash');
  database.exec('DROP TRIGGER crash');
  database.close();

  renameSync(first, second);
  const moved = await open({}, second);
  const { jobs } = moved.project.store;
  expect(jobs.update(running, { status: 'failed' })).toBeUndefined();
  const interrupted = jobs.get(job.id);
  expect(interrupted).toMatchObject({ checkout: second, status: 'interrupted' });
  const waiting = jobs.update(interrupted, { status: job.status, cursor: job.cursor });
  expect((await moved.act({ job: waiting }, { type: 'approve' })).job.status).toBe('ready');
});

test('once git has packed a job’s refs, its worktree still tells the original from a copy', async () => {
  const { root, git } = makeRepository({ 'a.txt': 'a' });
  git('worktree', 'add', '-q', '--detach', path.join(scratchFolder(), 'shop-1a2b'));
  await setTimeout(300);
  copy(root, `${root}-copy`);
  renameSync(root, `${root}-moved`);
  const hasRun = (name: string) =>
    hasRunIn(path.join(`${root}-${name}`, '.git'), { id: '1a2b', startedAt: 0 });
  expect([await hasRun('moved'), await hasRun('copy')]).toEqual([true, false]);
});

/** A repository with one issue, in a folder of its own. */
async function withState() {
  const [home, parent] = [scratchFolder('home-'), scratchFolder()];
  const repository = makeRepository({ 'a.txt': 'a' }, { root: path.join(parent, 'shop') });
  const keyAt = async (folder: string) => findState(home, await findRepository(folder));
  const key = await keyAt(repository.root);
  const store = new Store(storeFileOf(home, key));
  store.issues.add({ title: 'Crash', body: '' });
  store.close();
  /** As if `parent` were the top of a disk. */
  function ownDisk() {
    const places = new LocationStore(placesIn(home));
    for (const place of places.list()) places.save({ ...place, above: place.above.slice(0, 2) });
    places.close();
  }
  const hasState = async (folder: string) => (await keyAt(folder)) === key;
  return { ...repository, home, key, parent, hasState, ownDisk, away: path.join(scratchFolder(), 'away') };
}

test('a repository with no job follows too, with a link left behind', async () => {
  const { root, away, hasState } = await withState();
  renameSync(root, away);
  symlinkSync(away, root, 'junction');
  expect(await hasState(away)).toBe(true);
});

test('a copy gets nothing, until it is put in the place of an original that is gone', async () => {
  const { root, away, hasState } = await withState();
  copy(root, away);
  expect([await hasState(away), await hasState(root)]).toEqual([false, true]);
  rmSync(root, { recursive: true });
  renameSync(away, root);
  expect(await hasState(root)).toBe(true);
  renameSync(root, away);
  expect(await hasState(away)).toBe(true);
});

test('a new clone at the old path does not keep the state of one that made room', async () => {
  const { root, away, git, hasState } = await withState();
  renameSync(root, `${root}-old`);
  mkdirSync(root);
  git('clone', '-q', `${root}-old`, '.');
  expect([await hasState(root), await hasState(`${root}-old`)]).toEqual([false, true]);

  // One that was moved out of sight cannot be told from a deleted one, until it is opened.
  renameSync(`${root}-old`, away);
  git('clone', '-q', away, `${root}-old`);
  expect(await hasState(`${root}-old`)).toBe(true);
  expect([await hasState(away), await hasState(`${root}-old`)]).toEqual([true, false]);
});

test.for([
  ['deleted', true, ({ root }) => rmSync(root, { recursive: true })],
  ['renamed', false, ({ root }) => renameSync(root, `${root}-old`)],
  ['unplugged', false, ({ parent }) => (renameSync(parent, `${parent}-unplugged`), mkdirSync(parent))],
])('a copy on another disk, with the original %s, has the state: %s', async ([, follows, change]) => {
  const state = await withState();
  state.ownDisk();
  copy(state.root, state.away);
  change(state);
  expect(await state.hasState(state.away)).toBe(follows);
});

test('a linked worktree that is moved takes along its own rows, and no others', async () => {
  const { root, home, key, away, git, hasState } = await withState();
  const linked = `${root}-linked`;
  git('worktree', 'add', '-q', linked);
  await hasState(linked);
  const store = new Store(storeFileOf(home, key));
  for (const [id, checkout] of Object.entries({ root, linked }))
    store.schedules.save(checkout, Schedule.parse({ id, name: id, work: { kind: 'task', text: 'Tidy' } }));
  git('worktree', 'move', linked, away);
  await hasState(away);
  const names = [root, away].map((checkout) => store.schedules.list(checkout).map(({ name }) => name));
  store.close();
  expect(names).toEqual([['root'], ['linked']]);
});
