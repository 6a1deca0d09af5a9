import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ledger, NotRunCause } from '../../src/domain/proof/ledger';
import { unverified, verdictOf, withAccepted } from '../../src/domain/proof/verdict';

const name = fc.stringMatching(/^[a-z]{3}$/);
const often = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 6 }, rare);
const entry = often(
  fc.record({ name, state: fc.constantFrom('passed', 'failing-on-base'), passed: fc.nat(2) }),
  fc.oneof(
    fc.record({ name, state: fc.constant('broken'), passed: fc.nat(2) }),
    fc.record({
      name,
      state: fc.constant('not-run'),
      passed: fc.constant(0),
      cause: fc.constantFrom(...NotRunCause.options),
    }),
  ),
);
const testChange = fc.record({
  id: name,
  kind: fc.constantFrom('rewritten', 'skipped', 'gone', 'weakened'),
  paths: fc.constant([]),
  tests: fc.array(name),
  reason: name,
  accepted: often(fc.constant(true), fc.constant(false)),
});
const ledgers = fc
  .record({
    reproduction: often(
      fc.constantFrom({ state: 'none' }, { state: 'passes', tests: 1 }),
      fc.record({ state: fc.constantFrom('fails', 'unconfirmed'), reason: name }),
    ),
    files: fc.array(entry, { maxLength: 4 }),
    commands: fc.array(entry, { maxLength: 2 }),
    testChanges: fc.array(testChange, { maxLength: 2 }),
  })
  .map((ledger) => Ledger.parse(ledger));

const hasRun = ({ files }) => files.some(({ state }) => state !== 'not-run');

test('the first row of the table that holds gives the result', () => {
  const seen = new Set();
  fc.assert(
    fc.property(ledgers, (ledger) => {
      const { reproduction, testChanges } = ledger;
      const entries = [...ledger.files, ...ledger.commands];
      const table = [
        [reproduction.state === 'fails' || entries.some(({ state }) => state === 'broken'), 'failed'],
        [testChanges.some(({ accepted }) => !accepted), 'unverified'],
        [entries.some(({ cause }) => ['worktree', 'undecided'].includes(cause)), 'unverified'],
        [reproduction.state === 'unconfirmed', 'unverified'],
        [!hasRun(ledger) && ledger.files.some(({ cause }) => cause === 'time'), 'unverified'],
        [reproduction.state === 'passes', 'proven'],
        [entries.some(({ passed }) => passed > 0), 'tests-pass'],
        [true, 'unverified'],
      ];
      const row = table.findIndex(([holds]) => holds);
      seen.add(row);
      expect(verdictOf(ledger).result).toBe(table[row][1]);
    }),
    { numRuns: 2000 },
  );
  expect(seen.size).toBe(8);
});

test('once a file has run, tests left out for time, or unable to run in the checkout, change only the count', () => {
  fc.assert(
    fc.property(ledgers.filter(hasRun), fc.constantFrom('time', 'checkout', 'excluded'), (ledger, cause) => {
      const more = { ...ledger, files: [...ledger.files, { name: 'x', state: 'not-run', passed: 0, cause }] };
      expect(verdictOf(more).result).toBe(verdictOf(ledger).result);
    }),
  );
  const files = Array.from({ length: 612 }, (_, at) =>
    at < 41
      ? { name: `${at}`, state: 'passed', passed: 1 }
      : { name: `${at}`, state: 'not-run', passed: 0, cause: 'time' },
  );
  expect(
    verdictOf({ reproduction: { state: 'passes', tests: 1 }, files, commands: [], testChanges: [] }),
  ).toEqual({
    result: 'proven',
    reason: '1 test fails on the base and passes with the change; 41 of 612 test files ran.',
  });
});

test('accepting every test change lifts no other doubt and no failure', () => {
  fc.assert(
    fc.property(ledgers, (ledger) => {
      const ids = ledger.testChanges.map(({ id }) => id);
      const { result } = withAccepted({ ...unverified('tree', ''), ledger }, ids);
      expect(result).toBe(verdictOf({ ...ledger, testChanges: [] }).result);
    }),
  );
});
