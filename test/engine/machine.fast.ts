import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { getNextTransitions, transition } from 'xstate';
import { getStateNodes } from 'xstate/graph';
import { DEFAULT_CHAIN, MISSING_TESTS_CHAIN } from '../../src/domain/chain/chain';
import { JobAction } from '../../src/domain/job/action';
import { STAGE_OF_ROLE } from '../../src/domain/job/cursor';
import { Need } from '../../src/domain/job/outcome';
import { actionsFor, jobMachine, snapshotOf, stateOf } from '../../src/engine/machine';
import { finished, newJob, RESULTS, WORK } from './machine-support';

const NODES = [jobMachine.root, ...getStateNodes(jobMachine)];
const edgesFrom = (node) => [...node.transitions.values()].flat();
const EDGES = NODES.flatMap(edgesFrom);
const targetOf = (edge) => edge.target?.[0].key;
const nameOf = (edge) => `${edge.source.key} ${edge.eventType} ${targetOf(edge)} ${edge.description}`;

const chainOf = (roles) => ({
  maxRounds: 2,
  maxCandidates: 2,
  steps: roles.split(' ').map((role, index, all) => ({
    id: index,
    role,
    ...((role === 'verify' || role === 'reviewer') && { loopTo: all.indexOf('coder') }),
  })),
});

/** Between them, these put each role after each that it can follow. */
const STARTS = [
  newJob({ ...DEFAULT_CHAIN, maxRounds: 2, maxCandidates: 2 }),
  newJob(chainOf('coder reviewer reviewer coder')),
  newJob(chainOf('planner coder')),
  newJob(chainOf('tester coder verify coder coder reviewer verify verify')),
  newJob(MISSING_TESTS_CHAIN, { testsFor: 'main' }),
  newJob(MISSING_TESTS_CHAIN, { testsFor: 'main', work: WORK.weak }),
];

/** The events of one type that can reach a job, each with the data that comes with it. */
function eventsOf(type, { chain, delivery }) {
  const plain = (...events) => events.map((event) => [{ type, ...event }]);
  switch (type) {
    case 'finished':
      return RESULTS.flatMap((result) => Object.values(WORK).map((work) => [finished(result), { work }]));
    case 'needsInput':
      return plain(...Need.options.map((need) => ({ need })));
    case 'decide':
      return plain({ isComplete: true }, { isComplete: false });
    case 'delivered':
      return [{ applied: {} }, { pullRequest: {} }].map((delivery) => [{ type }, { delivery }]);
    case 'stackApplied':
      return [[{ type }, { delivery: { applied: {} } }]];
    case 'pullRequestChanged':
      return [[{ type }, { delivery: { ...delivery, progress: { state: 'merged' } } }]];
    case 'retry': {
      const steps = chain.steps.map(({ role }, step) => [STAGE_OF_ROLE[role], step]);
      const others =
        chain === MISSING_TESTS_CHAIN
          ? [['strengthen', 1]]
          : [
              ['intake', 0],
              ['locate', 0],
            ];
      const first = { task: 0, round: 1, candidate: 1, lastRound: 2, lastCandidate: 2 };
      return [...(chain === MISSING_TESTS_CHAIN ? steps.slice(1) : steps), ...others].flatMap(
        ([stage, step]) => plain({ from: { ...first, stage, step } }),
      );
    }
    default:
      return plain({});
  }
}

/** Jobs that no guard could tell apart are visited once. */
function keyOf(job) {
  const { chain, cursor, work, delivery } = job;
  const { stage, step, asker } = cursor;
  const state = stateOf(job);
  const place = [STARTS.findIndex((start) => start.chain === chain), state, stage, asker];
  if (state.working) {
    const { task, round, candidate, follows, returnTo } = cursor;
    const turn = [round === 1, round < cursor.lastRound, candidate < cursor.lastCandidate];
    return JSON.stringify([...place, step, task, follows, returnTo, turn]);
  }
  const offered = stage === 'delivery' && [job.status, work.proof?.result, delivery];
  return JSON.stringify([...place, work.head, offered]);
}

function walkGraph() {
  const jobs = new Map(STARTS.map((job) => [keyOf(job), job]));
  const taken = new Set();
  const moves = [];
  for (const job of jobs.values()) {
    for (const type of new Set(getNextTransitions(snapshotOf(job)).map(({ eventType }) => eventType))) {
      for (const [event, changes] of eventsOf(type, job)) {
        const snapshot = snapshotOf(job, changes);
        const [edge] = jobMachine.getTransitionData(snapshot, event);
        if (!edge) continue;
        taken.add(edge);
        const [{ value, context }] = transition(jobMachine, snapshot, event);
        moves.push({ from: job, event, edge, value, to: context.job });
        if (!jobs.has(keyOf(context.job))) jobs.set(keyOf(context.job), context.job);
      }
    }
  }
  return { jobs: [...jobs.values()], taken, moves };
}
const { jobs, taken, moves } = walkGraph();

test('every edge is taken on some way from a new job', () => {
  expect(EDGES.filter((edge) => !taken.has(edge)).map(nameOf)).toEqual([]);
  expect(STARTS.map(({ cursor }) => cursor.stage).slice(-3)).toEqual(['intake', 'verify', 'strengthen']);
});

test('after every move, the stored job gives the state that the machine reached', () => {
  const wrong = moves.filter(({ value, to }) => JSON.stringify(stateOf(to)) !== JSON.stringify(value));
  expect(wrong.map(({ from, event }) => `${from.cursor.stage} ${event.type}`)).toEqual([]);
});

test('each stage leads to these, and takes every result', () => {
  const after = {};
  for (const { from, event, to } of moves)
    if (event.type === 'finished') (after[from.cursor.stage] ??= new Set()).add(to.cursor.stage);
  const listed = Object.entries(after).map(([stage, next]) => [stage, [...next].sort().join(' ')]);
  expect(Object.fromEntries(listed)).toEqual({
    intake: 'locate',
    locate: 'code plan reproduce',
    plan: 'approval',
    reproduce: 'code verify',
    code: 'code delivery review verify',
    verify: 'code delivery reproduce review strengthen verify',
    strengthen: 'code delivery review verify',
    review: 'code delivery review verify',
    recheck: 'delivery',
  });
  const working = jobs.filter((job) => stateOf(job).working);
  expect(moves.filter(({ event }) => event.type === 'finished')).toHaveLength(
    working.length * RESULTS.length * Object.keys(WORK).length,
  );
});

test('only an approval leads from a plan to the steps that write', () => {
  const leaving = moves.filter(
    ({ from, event, to }) =>
      ['plan', 'approval'].includes(from.cursor.stage) &&
      ['reproduce', 'code'].includes(to.cursor.stage) &&
      event.type !== 'retry',
  );
  expect(new Set(leaving.map(({ event }) => event.type))).toEqual(new Set(['approve', 'approveAndDeliver']));
});

test('each state offers these actions, and none is left out', () => {
  const offered = {};
  for (const job of jobs) {
    const state = stateOf(job);
    for (const action of actionsFor(job))
      (offered[state.working ? 'working' : (state.waiting ?? state)] ??= new Set()).add(action);
  }
  const waiting = (...own) => new Set([...own, 'cancel', 'retry', 'rebase', 'discard']);
  expect(offered).toEqual({
    working: new Set(['instruct', 'cancel']),
    question: waiting('answer', 'relocate'),
    candidates: waiting('pickFiles', 'relocate'),
    approval: waiting('approve', 'approveAndDeliver', 'reject', 'editPlan', 'replan', 'relocate'),
    commands: waiting('allowCommands'),
    permission: waiting('permit'),
    scope: waiting('widen'),
    delivery: new Set([
      ...['decide', 'deliver', 'requestChanges', 'addressReview', 'reprove', 'checkNeeded', 'overruleTest'],
      ...['adoptTest', 'acceptTestChanges', 'refuseTestChanges', 'retry', 'rebase', 'discard'],
    ]),
    delivering: new Set(['cancel']),
    applied: new Set(['discard']),
    stopped: new Set(['resume', 'offer', 'retry', 'rebase', 'discard']),
  });
  expect(new Set(Object.values(offered).flatMap((actions) => [...actions]))).toEqual(
    new Set(JobAction.options.map(({ shape }) => shape.type.value)),
  );
});

/** The edges that the default chain takes between stages. Those that every stage shares are told in the text. */
function diagram() {
  const used = new Set(moves.filter(({ from }) => from.chain === STARTS[0].chain).map(({ edge }) => edge));
  const isShared = (edge) =>
    edge.source.type !== 'atomic' ||
    ['commands', 'permission', 'stopped'].includes(edge.source.key) ||
    ['retry', 'relocate', 'cancel', 'discard', 'interrupted'].includes(edge.eventType);
  const labels = new Map();
  for (const edge of [...EDGES.filter((one) => used.has(one)), ...jobMachine.states.delivery.always]) {
    if (!edge.target || isShared(edge)) continue;
    const arrow = `${edge.source.key} --> ${targetOf(edge)}`;
    const label = edge.description ?? (edge.eventType === 'finished' ? '' : edge.eventType);
    labels.set(arrow, new Set([...(labels.get(arrow) ?? []), label].filter(Boolean)));
  }
  const lines = [...labels].map(
    ([arrow, names]) => `  ${arrow}${names.size ? `: ${[...names].join(', ')}` : ''}`,
  );
  return ['```mermaid', 'stateDiagram-v2', `  [*] --> ${STARTS[0].cursor.stage}`, ...lines, '```'].join('\n');
}

test('the architecture page draws the machine; `npm run docs` draws it again', async () => {
  const page = new URL('../../docs/architecture.md', import.meta.url);
  const [drawn] = /```mermaid.*?```/s.exec(readFileSync(page, 'utf8'));
  await expect(readFileSync(page, 'utf8').replace(drawn, diagram)).toMatchFileSnapshot(fileURLToPath(page));
});
