import { expect, test } from 'vitest';
import { createActor, waitFor } from 'xstate';
import { JobAction } from '../../src/domain/job/action';
import { firstCursor, isGate, nextCursor } from '../../src/domain/job/cursor';
import { statusAt, Work } from '../../src/domain/job/job';
import { PRESETS } from '../../src/domain/chain/presets';
import { actionsFor, machineFor } from '../../src/engine/machine';

const passed = { kind: 'passed' };
const sentBack = { kind: 'changes-requested', notes: [{ from: 'user', text: 'No.' }] };
const unsure = { kind: 'inconclusive', reason: '' };
const failed = { kind: 'failed' };
const needs = (need) => ({ kind: 'needs-input', need });

/** All that can come of each stage. */
const OUTCOMES = {
  intake: [passed, failed],
  locate: [passed, needs('question'), needs('candidates'), failed],
  question: [passed],
  candidates: [passed],
  plan: [passed, unsure, failed],
  approval: [passed, sentBack],
  reproduce: [passed, unsure, needs('commands'), failed],
  commands: [passed],
  code: [passed, unsure, needs('scope'), needs('permission'), failed],
  permission: [passed],
  scope: [passed],
  verify: [passed, sentBack, unsure, needs('commands'), failed],
  strengthen: [passed, unsure, needs('commands'), failed],
  review: [passed, sentBack, unsure, failed],
  delivery: [passed, sentBack],
  recheck: [passed, sentBack, unsure, needs('commands'), failed],
};
const STANDINGS = [true, false].flatMap((failing) =>
  [true, false].map((untested) => ({ tasks: 2, failing, untested, hasGaps: !failing && !untested })),
);
const proof = { result: 'proven', ledger: { testChanges: [{ accepted: false }] } };
const work = { ...Work.parse({ head: 'new' }), reproduction: {}, proof };
const keyOf = ({ cursor, status, delivery }) =>
  JSON.stringify([
    status,
    delivery,
    Object.entries(cursor)
      .filter(([, value]) => value)
      .sort(),
  ]);

/** A delivery runs, and ends with the change applied or in a pull request. */
const deliveriesOf = (job) => [
  { ...job, status: 'running' },
  { ...job, status: 'done', delivery: { applied: {} } },
  { ...job, status: 'done', delivery: { pullRequest: {} } },
];

/** Every place that a job on this chain can reach, with the places that each leads to. */
function mapOf(chain) {
  const jobAt = (cursor, status = statusAt(cursor)) => ({
    chain,
    cursor,
    status,
    work,
    delivered: 'base',
    decisions: {},
  });
  const first = jobAt(firstCursor(chain));
  const places = new Map([[keyOf(first), { job: first, next: new Set() }]]);
  for (const { job, next } of places.values()) {
    const { cursor, status } = job;
    if (stateOf(job) === 'applied') continue;
    const after =
      status === 'failed'
        ? [jobAt(cursor)]
        : OUTCOMES[cursor.stage].flatMap((outcome) =>
            STANDINGS.map((standing) =>
              jobAt(nextCursor(chain, cursor, outcome, standing), outcome === failed ? 'failed' : undefined),
            ),
          );
    if (status === 'ready') after.push(...deliveriesOf(job));
    // The user may ask for one more round without end; once past the limit shows the way.
    for (const other of after.filter((one) => one.cursor.round <= chain.maxRounds + 1)) {
      if (!places.has(keyOf(other))) places.set(keyOf(other), { job: other, next: new Set() });
      next.add(places.get(keyOf(other)));
    }
  }
  return [...places.values()];
}

function stateOf({ status, cursor, delivery }) {
  if (status === 'failed') return 'stopped';
  if (delivery?.applied) return 'applied';
  return status === 'running' ? 'delivering' : cursor.stage;
}
const works = (job) => job.status !== 'failed' && !isGate(job.cursor.stage);

/** Starts the real machine on `job`, whose attempt stores `stored`, and gives the state that this leads to. */
async function stateAfter(job, stored) {
  const attempt = (current) =>
    current === job ? Promise.resolve(stored && { ...stored }) : new Promise(() => {});
  const actor = createActor(machineFor(attempt), { input: { job } }).start();
  const { value } = await waitFor(
    actor,
    (snapshot) => snapshot.context.job !== job || snapshot.hasTag('settled'),
  );
  actor.stop();
  return value;
}

test('on every path of every preset the machine follows the cursor, and every state and action is reached', async () => {
  const seen = { states: new Set(['routing']), actions: new Set() };
  for (const { chain } of PRESETS) {
    const places = mapOf({ ...chain, maxRounds: 2, maxCandidates: Math.min(2, chain.maxCandidates) });
    for (const { job, next } of places) {
      const actor = createActor(
        machineFor(() => new Promise(() => {})),
        { input: { job } },
      ).start();
      expect(actor.getSnapshot().hasTag('settled')).toBe(!works(job));
      const actions = actionsFor(job);
      if (works(job)) expect(actions).toEqual(['instruct', 'cancel']);
      else if (job.status === 'running') expect(actions).toEqual(['cancel']);
      else expect(actions).toContain('discard');
      for (const type of actions) {
        actor.send({ type });
        expect(actor.getSnapshot().value).toBe(stateOf(job));
        seen.actions.add(type);
      }
      actor.stop();
      seen.states.add(stateOf(job));
      if (!works(job)) continue;
      for (const { job: stored } of next) expect(await stateAfter(job, stored)).toBe(stateOf(stored));
      expect(await stateAfter(job, undefined)).toBe('released');
      seen.states.add('released');
    }

    const delivers = new Set(places.filter(({ job }) => stateOf(job) === 'applied'));
    for (const reached of delivers)
      for (const place of places) if (place.next.has(reached)) delivers.add(place);
    expect(delivers.size).toBe(places.length);
  }
  expect(seen.states).toEqual(new Set(Object.keys(machineFor(async () => undefined).states)));
  expect(seen.actions).toEqual(new Set(JobAction.options.map(({ shape }) => shape.type.value)));
});
