import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readChainFile } from '../../src/app/chains/file';
import { Settings } from '../../src/domain/settings';
import { Memory } from '../../src/memory/memory';
import { Store } from '../../src/store/store';
import { scratchFolder } from '../support/repository';

// Each version wrote its own files, for a checkout at /shop. They never change: later releases must open them.
function copyOfVersion(version: number) {
  const home = scratchFolder();
  cpSync(`test/fixtures/version-${version}`, home, { recursive: true });
  return home;
}

test('issues, jobs, stacks and schedules of version 1 open whole', () => {
  const store = new Store(path.join(copyOfVersion(1), 'store.sqlite'));
  onTestFinished(() => store.close());
  const jobs = store.jobs.summaries('/shop').map(({ id }) => store.jobs.get(id));
  const [applied] = jobs;
  const attempts = store.attempts.list(applied.id);

  expect(store.issues.list()).toContainEqual(
    expect.objectContaining({ title: '合計が違います', priority: 'high', labels: ['cart'] }),
  );
  expect(jobs.map(({ status, cursor }) => `${status} ${cursor.stage}`)).toEqual([
    'done delivery',
    'waiting approval',
  ]);
  expect(applied).toMatchObject({
    work: { proof: { result: 'proven' } },
    delivery: { applied: { branch: 'main' } },
  });
  expect(attempts.map(({ id }) => store.attempts.startOf(applied.id, id).cursor.stage)).toContain('review');
  expect(attempts.flatMap(({ id }) => store.calls.list(id)).map(({ reply }) => reply)).toContainEqual(
    expect.stringContaining('item.quantity'),
  );
  expect(attempts.flatMap(({ id }) => store.calls.list(id))[0]).toMatchObject({
    messages: [{ role: 'system' }, { role: 'user', text: expect.stringContaining('<issue>') }],
    uses: [],
  });
  expect(store.runs.get(applied.id, applied.work.proof.runs[0].id).command).toContain('node --test');
  expect(store.resolutions.latest('', 5)).toHaveLength(1);
  expect(store.stacks.list('/shop')).toMatchObject([{ entries: [{ kind: 'task' }, { kind: 'pause' }] }]);
  expect(store.schedules.list('/shop')).toMatchObject([{ name: 'Nightly', cron: '0 3 * * *' }]);
});

test('chains and memory of version 1 open whole', async () => {
  const home = copyOfVersion(1);
  const settings = () => Settings.parse({ memory: { backend: 'local' } }).memory;
  const memory = new Memory({ home, project: 'shop', settings });
  onTestFinished(() => memory.close());

  expect((await memory.search('cents')).map(({ text }) => text)).toEqual([
    'Prices are in cents',
    'Round half up',
  ]);
  expect(await readChainFile(path.join(home, 'chains/careful.json'), 'careful')).toMatchObject({
    maxRounds: 2,
    steps: [
      { role: 'coder' },
      { role: 'reviewer', loopTo: 'code', timeoutMinutes: 5, prompt: 'Check $task' },
    ],
  });
});

test('a job of version 2 opens with its ledger, its tool calls and what the user said', () => {
  const store = new Store(path.join(copyOfVersion(2), 'store.sqlite'));
  onTestFinished(() => store.close());
  const [{ id, work }] = store.jobs.summaries('/shop').map((job) => store.jobs.get(job.id));
  const calls = store.attempts.list(id).flatMap((attempt) => store.calls.list(attempt.id));

  expect(calls.flatMap(({ uses }) => uses)[0]).toMatchObject({
    title: 'Edit src/cart.js',
    result: { diff: expect.stringContaining('item.quantity') },
  });
  expect(store.instructions.list(id)).toMatchObject([{ text: 'Keep it in cents.' }]);
  expect(work.outdatedTests).toMatchObject([{ name: 'charges a line once' }]);
  expect(work.proof).toMatchObject({
    result: 'proven',
    ledger: {
      reproduction: { state: 'passes' },
      files: [{ state: 'passed' }, { state: 'passed' }],
      testChanges: [{ id: work.acceptedTestChanges[0], kind: 'rewritten', accepted: true }],
    },
  });
});

test('a job of version 2 opens with its strength and its merge request, and a stack with its own', () => {
  const store = new Store(path.join(copyOfVersion(2), 'delivered.sqlite'));
  onTestFinished(() => store.close());
  const [{ work, delivery }] = store.jobs.withPullRequests('/shop');

  expect(work).toMatchObject({
    proof: {
      strength: { level: 'weak', gaps: expect.arrayContaining([expect.objectContaining({ line: 3 })]) },
      coverage: [{ run: [3] }],
    },

    possibleBugs: [{ name: 'refunds' }],
  });
  expect(delivery).toMatchObject({
    branch: 'feature/total',
    pullRequest: { forge: 'gitlab', repository: { owner: 'acme/platform' } },
    progress: { checks: [{ name: 'lint', state: 'failed' }], reviews: [{ approves: true }] },
  });
  expect(store.stacks.list('/shop')).toMatchObject([{ published: [{ pullRequest: { number: 2 } }] }]);
});
