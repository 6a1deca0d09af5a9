import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Chain, DEFAULT_CHAIN } from '../../src/domain/chain/chain';
import { firstCursor, nextCursor } from '../../src/domain/job/cursor';

const passed = { kind: 'passed' };
const sentBack = { kind: 'changes-requested', notes: [{ from: 'reviewer', text: 'No.' }] };
const PLAN_CODE_REVIEW = {
  name: 'plain',
  maxRounds: 3,
  maxCandidates: 1,
  steps: [
    { id: 'plan', role: 'planner' },
    { id: 'code', role: 'coder' },
    { id: 'review', role: 'reviewer', loopTo: 'code' },
  ],
};

function walk(chain, outcomeAt, tasks = 1, failing = false) {
  const way = [];
  for (let cursor = firstCursor(chain); cursor.stage !== 'delivery';) {
    way.push(cursor.stage);
    if (way.length > 500) throw new Error('The job never ends.');
    cursor = nextCursor(chain, cursor, outcomeAt(cursor), { tasks: cursor.round === 1 ? tasks : 1, failing });
  }
  return way.join(' ');
}

test('code runs once for each task', () => {
  expect(walk(PLAN_CODE_REVIEW, () => passed, 2)).toBe('intake locate plan approval code code review');
});

test('a reviewer that never agrees gets three rounds', () => {
  expect(walk(PLAN_CODE_REVIEW, ({ stage }) => (stage === 'review' ? sentBack : passed))).toBe(
    'intake locate plan approval code review code review code review',
  );
});

test('tests that keep failing get three rounds for each of three candidates, and no review', () => {
  expect(walk(DEFAULT_CHAIN, ({ stage }) => (stage === 'verify' ? sentBack : passed), 1, true)).toBe(
    `intake locate plan approval reproduce${' code verify'.repeat(9)}`,
  );
});

test('a request at delivery buys exactly one more round', () => {
  const delivery = { stage: 'delivery', step: 2, task: 0, round: 1, lastRound: 3 };
  const coding = nextCursor(PLAN_CODE_REVIEW, delivery, sentBack, { tasks: 1 });
  expect(coding).toMatchObject({ stage: 'code', round: 2 });
  const reviewing = nextCursor(PLAN_CODE_REVIEW, coding, passed, { tasks: 1 });
  expect(nextCursor(PLAN_CODE_REVIEW, reviewing, sentBack, { tasks: 1 }).stage).toBe('delivery');
});

test('whatever the steps answer, the default chain reaches delivery', () => {
  const outcomes = fc.infiniteStream(fc.constantFrom(passed, sentBack, { kind: 'inconclusive', reason: '' }));
  fc.assert(
    fc.property(outcomes, fc.integer({ min: 1, max: 4 }), (stream, tasks) => {
      const way = walk(
        DEFAULT_CHAIN,
        ({ stage }) => (stage === 'approval' ? passed : stream.next().value),
        tasks,
      );
      expect(way).toMatch(/^intake locate plan approval .*code/);
    }),
  );
});

test.each([
  [[{ id: 'a', role: 'reviewer' }], 'needs a coder'],
  [[{ id: 'a', role: 'coder', loopTo: 'a' }], 'Step "a" loops to "a"'],
  [
    [
      { id: 'a', role: 'coder' },
      { id: 'a', role: 'reviewer' },
    ],
    'Two steps are named "a"',
  ],
])('refuses the chain %j', (steps, message) => {
  expect(Chain.safeParse({ name: 'x', maxRounds: 3, steps }).error.issues[0].message).toContain(message);
});
