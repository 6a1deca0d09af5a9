import { expect, test } from 'vitest';
import { nextStep } from '../../webview/job/delivery/next-step';

const ACTIONS = ['decide', 'deliver', 'requestChanges', 'reprove'];
const pullRequest = { number: 1 };

const viewOf = ({ result = 'proven', testChanges = [], stale = false, actions = ACTIONS, ...job }) => ({
  job: {
    status: 'ready',
    decisions: {},
    base: { commit: 'base' },
    delivered: 'base',
    work: { proof: { result, runs: [{}], ledger: { testChanges } } },
    ...job,
  },
  changes: [{ hunks: [{ id: 'one' }] }],
  proofIsStale: stale,
  actions,
});

test.each([
  ['a proven change', {}, 'acceptAll'],
  ['a change with no tests', { result: 'unverified' }, 'acceptAll'],
  ['a failed proof', { result: 'failed' }, 'requestChanges'],
  ['a stale proof', { stale: true }, 'rerun'],
  ['a stale proof after HEAD moved', { stale: true, actions: [...ACTIONS, 'rebase'] }, 'rebaseAndRerun'],
  ['a rewritten test', { result: 'unverified', testChanges: [{ accepted: false }] }, undefined],
  ['an accepted change', { status: 'done', decisions: { one: 'accepted' } }, 'commit'],
  ['a rejected change', { status: 'done', decisions: { one: 'rejected' }, stale: true }, undefined],
  ['a new round on a pull request', { delivery: { pullRequest } }, 'pullRequest'],
  [
    'an open pull request',
    { status: 'done', delivery: { pullRequest }, actions: [...ACTIONS, 'addressReview'] },
    'addressReview',
  ],
  ['an interrupted delivery', { delivery: { intent: {} } }, undefined],
  ['a stack’s job', { actions: ['requestChanges', 'reprove'] }, 'showDiff'],
])('the primary action for %s', (_name, state, step) => {
  expect(nextStep(viewOf(state))).toBe(step);
});
