import { expect, test } from 'vitest';
import { proofStatus, tallyOf, unneededHunks } from '../../webview/job/proof/status';

const viewOf = (proof, proofIsStale: boolean, unneeded?) => ({
  job: { work: { proof, unneeded } },
  proofIsStale,
});

test('a stale proof never reads as its old result, unless nothing ran', () => {
  const text = (proof) => proofStatus(viewOf(proof, true), proof).text;
  for (const result of ['proven', 'tests-pass', 'failed', 'unverified'])
    expect(text({ result, runs: [{}] })).toBe('Stale proof');
  expect(text({ result: 'unverified', runs: [] })).toBe('Not verified');
});

test('unneeded hunks are marked only for the tree that was checked', () => {
  const unneeded = { tree: 'a', hunkIds: ['1'] };
  expect(unneededHunks(viewOf({ tree: 'a' }, false, unneeded))).toEqual(['1']);
  expect(unneededHunks(viewOf({ tree: 'a' }, true, unneeded))).toBeUndefined();
  expect(unneededHunks(viewOf({ tree: 'b' }, false, unneeded))).toBeUndefined();
});

test('the tally blames the change only for its own failures', () => {
  const tests = ['broken', 'already-failing', 'flaky'].map((part) => ({ part, after: 'failed' }));
  expect(tallyOf({ passed: 2, failed: 3, tests })).toBe('2 passed · 1 failed · 1 already failing · 1 flaky');
  expect(tallyOf({ passed: 2, failed: 1, tests: [tests[1]] })).toBe('2 passed · 1 already failing');
});
