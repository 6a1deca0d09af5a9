import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Store } from '../../../src/store/store';
import { spawnCli } from '../../support/cli';
import { servePulls } from '../../support/github/pulls';
import { useGitHub } from '../../support/github/server';
import { CART_FIX, checkoutState, commandLineFor, openTestProject } from '../../support/project';
import { quantityTest, TESTED_SHOP } from '../../support/tested-shop';
import { figure, processesOf, SEED } from './support';

const KILLS = Number(process.env.FIXWRIGHT_KILLS ?? 200);
const STAGES = ['intake', 'locate', 'plan', 'reproduce', 'code', 'verify', 'review'];
const WAYS = { '--squash': 1, '--merge': 2, '--pr': 0 };
const DELIVERY_KILLS = 3;

const fractions = fc.sample(fc.noBias(fc.nat(999)), { seed: SEED, numRuns: KILLS * 20 });
const random = () => fractions.pop() / 1000;
const slowly = (answer) => () => sleep(60, answer);

/** A queued job, in a repository whose owner has work of every kind lying about. */
async function prepare(way: string) {
  const answers = { summarise: {}, diagnose: {}, plan: {}, test: quantityTest(), code: CART_FIX, review: {} };
  const opened = await openTestProject({
    files: { ...TESTED_SHOP, 'README.md': 'Shop\n', 'TODO.md': 'Nothing\n' },
    answers: Object.fromEntries(Object.entries(answers).map(([name, answer]) => [name, slowly(answer)])),
  });
  const { repository, project } = opened;
  const forge = servePulls(await useGitHub(), repository);
  repository.write({ 'README.md': 'Stashed\n' });
  repository.git('stash');
  repository.write({ 'README.md': 'Unstaged\n', 'TODO.md': 'Mine\n', 'notes.txt': 'Untracked\n' });
  // A commit in the checkout is refused while the user has staged changes.
  if (way === '--pr') repository.git('add', 'TODO.md');
  const { id, branch } = await opened.queue();
  await project.close();

  const withStore = (read) => {
    const store = new Store(path.join(project.stateFolder, 'store.sqlite'));
    try {
      return read(store);
    } finally {
      store.close();
    }
  };
  const options = { ...commandLineFor(opened), detached: true };
  return { ...opened, forge, id, branch, withStore, run: (...args) => spawnCli(args, options) };
}

const ownWork = (repository) => ({
  files: ['README.md', 'TODO.md', 'notes.txt'].map(repository.read),
  index: repository.git('ls-files', '--stage', '*.md', '*.txt'),
  stashes: repository.git('stash', 'list'),
});

function signalIfAlive(target: number) {
  try {
    process.kill(target, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Kills the command some time after the job is first seen as `isThere` wants it. Returns where the job was. */
async function kill({ id, withStore, home }, child, isThere, milliseconds: number) {
  let ended = false;
  void child.then(() => (ended = true));
  const job = () => withStore((store) => store.jobs.get(id));
  while (!ended && !isThere(job())) await sleep(10);
  await Promise.race([sleep(milliseconds), child]);
  // Half of the kills take the children too, as a power cut would.
  const target = random() < 0.5 ? -child.pid : child.pid;
  if (!ended) signalIfAlive(target);
  const { signal, exitCode, stderr } = await child;
  expect(signal ?? exitCode, stderr).toBeOneOf(['SIGKILL', 0]);
  await expect.poll(() => processesOf(home), { timeout: 15_000 }).toEqual([]);
  return signal && job().cursor.stage;
}

const kills: Record<string, number> = {};
const total = () => Object.values(kills).reduce((sum, count) => sum + count, 0);
const durations: Record<string, number> = {};

/** The first job of each way runs undisturbed, to learn how long its stages take. */
async function runJob(way: string) {
  const setting = await prepare(way);
  const { repository, id, run, withStore, forge, branch } = setting;
  const [before, own] = [checkoutState(repository), ownWork(repository)];
  const start = repository.git('rev-parse', 'HEAD');
  const note = (stage) => stage && (kills[stage] = (kills[stage] ?? 0) + 1);
  const mayKill = () => way in durations && total() < KILLS;
  const finish = async (...args) => {
    const { exitCode, stderr } = await run(...args);
    expect(exitCode, stderr).toBe(0);
  };

  for (const stage of STAGES) {
    const stored = withStore((store) => store.jobs.get(id));
    if (!mayKill() || !STAGES.slice(0, STAGES.indexOf(stage) + 1).includes(stored.cursor.stage)) continue;
    const isThere = (job) =>
      job.revision > stored.revision && job.status === 'running' && job.cursor.stage === stage;
    note(await kill(setting, run('resume', id, '--yes'), isThere, random() * durations[stage]));
    expect(checkoutState(repository)).toEqual(before);
    expect(ownWork(repository)).toEqual(own);
  }
  await finish('resume', id, '--yes');
  const passed = withStore((store) => store.attempts.list(id)).filter(
    ({ outcome }) => outcome?.kind === 'passed',
  );
  const work = passed.filter(({ cursor }) => STAGES.includes(cursor.stage));
  expect(work.map(({ cursor }) => cursor.stage)).toEqual(STAGES);
  expect(withStore((store) => store.jobs.get(id)).work.proof.result).toBe('proven');
  for (const { cursor, startedAt, endedAt } of work) durations[cursor.stage] ??= endedAt - startedAt;

  for (let turn = 0; turn < DELIVERY_KILLS && mayKill(); turn++) {
    const stored = withStore((store) => store.jobs.get(id));
    if (stored.status === 'done') break;
    const isThere = (job) => job.revision > stored.revision && job.status === 'running';
    note(await kill(setting, run('deliver', id, way), isThere, (random() * durations[way]) / 2));
    expect(ownWork(repository)).toEqual(own);
  }
  const began = Date.now();
  await finish('deliver', id, way);
  durations[way] ??= Date.now() - began;

  expect(ownWork(repository)).toEqual(own);
  expect(checkoutState(repository).status).toBe(before.status);
  expect(Number(repository.git('rev-list', '--count', `${start}..HEAD`))).toBe(WAYS[way]);
  expect(forge.pulls).toHaveLength(way === '--pr' ? 1 : 0);
  if (way === '--pr') expect(forge.remote.git('rev-list', '--count', `main..${branch}`)).toBe('1');
  else expect(repository.read('src/cart.js')).toContain('item.quantity');
  repository.git('fsck', '--no-dangling');
}

test('kills at random moments lose nothing, repeat nothing and leave no process', async () => {
  let jobs = 0;
  while (total() < KILLS) await runJob(Object.keys(WAYS)[jobs++ % 3]);
  const byStage = Object.entries(kills).map(([stage, count]) => `${stage} ${count}`);
  figure(`${total()} kills in ${jobs} jobs, seed ${SEED}: ${byStage.join(', ')}`);
});
