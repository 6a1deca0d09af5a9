import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_CHAIN } from '../../src/domain/chain/chain';
import { presetNamed } from '../../src/domain/chain/presets';
import { explainMove } from '../../src/domain/job/move';
import { actionsFor, afterEvent } from '../../src/engine/machine';
import { validChains } from '../support/valid-chains';
import { finished, newJob, RESULTS, WORK } from './machine-support';

const TEAM = presetNamed('team').chain;
const DUET = presetNamed('duet').chain;

/** Runs a job to delivery. `answer` gives a stage's result and its work; plans are approved. */
function walk(start, answer = () => []) {
  const way = [];
  let job = start;
  while (job.cursor.stage !== 'delivery') {
    way.push(job.cursor.stage);
    if (way.length > 500) throw new Error('The job never ends.');
    const [result = 'passed', work = WORK.proven] = answer(job) ?? [];
    const event = job.status === 'waiting' ? { type: 'approve' } : finished(result);
    job = afterEvent(job, event, { work });
  }
  return { way: way.join(' '), job };
}
const at = (answers) => (job) => answers[job.cursor.stage];
const ready = (chain) => walk(newJob(chain)).job;

test.each([
  [
    'each task is coded',
    DEFAULT_CHAIN,
    { code: ['passed', WORK.twoTasks] },
    'plan approval reproduce code code verify review',
  ],
  [
    'a reviewer that never agrees gets three rounds',
    DUET,
    { review: ['changes-requested'] },
    'code review code review code review',
  ],
  [
    'tests that keep failing get three rounds for each of three candidates, and no review',
    DEFAULT_CHAIN,
    { verify: ['changes-requested', WORK.failing] },
    `plan approval reproduce${' code verify'.repeat(9)}`,
  ],
  [
    'a change that the reviewer never passed is still tested',
    TEAM,
    { review: ['changes-requested', WORK.untested] },
    `plan approval${' code review'.repeat(3)} verify`,
  ],
  [
    'a coder with nothing to show gets each candidate',
    DEFAULT_CHAIN,
    { code: ['inconclusive'] },
    'plan approval reproduce code code code',
  ],
  [
    'a weak proof goes to the tester',
    DEFAULT_CHAIN,
    { verify: ['passed', WORK.weak], strengthen: ['inconclusive'] },
    'plan approval reproduce code verify strengthen review',
  ],
])('%s', (_name, chain, answers, expected) => {
  expect(walk(newJob(chain), at(answers)).way).toBe(`intake locate ${expected}`);
});

test('a request at delivery buys exactly one more round', () => {
  const coding = afterEvent(ready(DUET), { type: 'requestChanges' });
  expect(coding).toMatchObject({ status: 'queued', cursor: { stage: 'code', round: 2 } });
  expect(walk(coding, at({ review: ['changes-requested'] })).way).toBe('code review');
});

test('a job that stops keeps its place, and loses its problem when it resumes', () => {
  const asking = afterEvent(newJob(DUET), { type: 'needsInput', need: 'permission' });
  expect(afterEvent(afterEvent(asking, { type: 'cancel' }), { type: 'resume' })).toEqual(asking);
  const running = afterEvent(afterEvent(asking, { type: 'permit' }), { type: 'started' });
  const failed = afterEvent(running, { type: 'failed', problem: { message: 'No model.' } });
  expect(failed).toMatchObject({
    status: 'failed',
    cursor: running.cursor,
    problem: { message: 'No model.' },
  });
  expect(afterEvent(failed, { type: 'resume' })).toEqual({ ...running, status: 'queued' });
});

test('a job is ready while a hunk is undecided, also after a rerun or a failed delivery', () => {
  const open = ready(DUET);
  const decided = afterEvent(open, { type: 'decide', isComplete: true });
  expect([open.status, decided.status]).toEqual(['ready', 'done']);
  for (const job of [open, decided]) {
    const wasDone = job === decided;
    const rerun = afterEvent(job, { type: 'reprove' }, { work: { ...job.work, recheck: { wasDone } } });
    expect(afterEvent(rerun, finished('passed')).status).toBe(job.status);
    const delivering = afterEvent(job, { type: 'deliver' });
    expect(actionsFor(delivering)).toEqual(['cancel']);
    expect(afterEvent(delivering, { type: 'deliveryFailed', wasDone }).status).toBe(job.status);
  }
  expect(afterEvent(decided, { type: 'rebase' }).status).toBe('ready');
  expect(walk(newJob(DUET), () => ['passed', WORK.nothing]).job.status).toBe('done');
});

test('an event that a state has no edge for is an error', () => {
  expect(() => afterEvent(newJob(DUET), { type: 'approve' })).toThrow(
    'A queued job at intake cannot take the event "approve".',
  );
});

test('whatever its steps answer, a valid chain reaches delivery within its rounds', () => {
  const answers = fc.tuple(
    fc.constantFrom(...RESULTS),
    fc.constantFrom(WORK.untested, WORK.failing, WORK.proven),
  );
  fc.assert(
    fc.property(validChains, fc.infiniteStream(answers), (chain, stream) => {
      const visits = new Set();
      for (let job = newJob(chain); job.cursor.stage !== 'delivery';) {
        const { stage, step, round, candidate } = job.cursor;
        expect(visits).not.toContain([stage, step, round, candidate].join());
        visits.add([stage, step, round, candidate].join());
        expect(round).toBeLessThanOrEqual(chain.maxRounds);
        expect(candidate).toBeLessThanOrEqual(chain.maxCandidates);
        const [kind, work] = stream.next().value;
        const next = afterEvent(job, stage === 'approval' ? { type: 'approve' } : finished(kind), { work });
        expect(explainMove(job, { kind }, next.cursor)).toMatch(/^[A-Z](?!.*undefined).*\.$/);
        job = next;
      }
    }),
  );
});
