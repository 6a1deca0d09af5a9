import type { Ledger, LedgerEntry } from './ledger';
import type { Proof } from './proof';
import { counted } from '../text';

export type ProofVerdict = Pick<Proof, 'result' | 'reason'>;

const NO_TEST_COMMAND = 'No test command was found for the changed files. Name one in .fixwright.json.';

export const NO_PERMISSION = 'You did not allow the project’s commands to run.';

/** The proof of a tree on which nothing could be run. */
export const unverified = (tree: string, reason: string): Proof => ({
  result: 'unverified',
  reason,
  tree,
  tests: [],
  passed: 0,
  failed: 0,
  runs: [],
  caveats: [],
});

export const blocksVerdict = ({ state, cause }: LedgerEntry) =>
  state === 'not-run' && (cause === 'worktree' || cause === 'undecided');

export const openTestChanges = (proof: Pick<Proof, 'ledger'> | undefined) =>
  proof?.ledger?.testChanges.filter(({ accepted }) => !accepted) ?? [];

const reasonOf = ({ name, reason }: LedgerEntry) => reason ?? `${name} gave no result.`;

function firstOf(result: ProofVerdict['result'], reasons: string[]): ProofVerdict {
  const [first = '', ...others] = new Set(reasons);
  const more = others.length === 1 ? '1 more needs attention.' : `${others.length} more need attention.`;
  return { result, reason: others.length > 0 ? `${first} ${more}` : first };
}

/** Such as "41 of 612 test files ran". */
function scopeOf({ files, commands }: Ledger): string {
  const ran = files.filter(({ state }) => state !== 'not-run').length;
  const unrun = commands.filter(({ state }) => state === 'not-run').length;
  const scope =
    files.length === 0
      ? 'the tests were judged by their exit code'
      : `${ran.toLocaleString('en')} of ${counted(files.length, 'test file')} ran`;
  return unrun > 0 ? `${scope}, and ${counted(unrun, 'other check')} did not finish` : scope;
}

const NONE_FINISHED =
  'No test file finished in time, so nothing shows what the change breaks. Run the full suite.';

/** Leaving files out for time rests on the nearest ones having run. */
const ranOutOfTime = ({ files }: Ledger) =>
  files.every(({ state }) => state === 'not-run') && files.some(({ cause }) => cause === 'time');

/** The one rule that turns what ran into a result. */
export function verdictOf(ledger: Ledger): ProofVerdict {
  const { reproduction } = ledger;
  const entries = [...ledger.commands, ...ledger.files];

  const failures = [
    ...(reproduction.state === 'fails' ? [reproduction.reason] : []),
    ...entries.filter(({ state }) => state === 'broken').map(reasonOf),
  ];
  if (failures.length > 0) return firstOf('failed', failures);

  const uncertainties = [
    ...entries.filter(blocksVerdict).map(reasonOf),
    ...(reproduction.state === 'unconfirmed' ? [reproduction.reason] : []),
    ...(ranOutOfTime(ledger) ? [NONE_FINISHED] : []),
    ...openTestChanges({ ledger }).map(({ reason }) => `${reason} Accept this if it is intended.`),
  ];
  if (uncertainties.length > 0) return firstOf('unverified', uncertainties);

  if (reproduction.state === 'passes') {
    const shown =
      reproduction.tests === 1
        ? '1 test fails on the base and passes'
        : `${reproduction.tests} tests fail on the base and pass`;
    return { result: 'proven', reason: `${shown} with the change; ${scopeOf(ledger)}.` };
  }
  if (entries.some(({ passed }) => passed > 0))
    return { result: 'tests-pass', reason: `No test reproduces the issue; ${scopeOf(ledger)}.` };

  const explained = entries.find(({ state, reason }) => state === 'not-run' && reason);
  if (explained) return { result: 'unverified', reason: reasonOf(explained) };
  const anyFails = ledger.files.some(({ state }) => state === 'failing-on-base');
  const nothingRan = ledger.files.length > 0 ? 'No test ran.' : NO_TEST_COMMAND;
  return {
    result: 'unverified',
    reason: anyFails ? 'Every test that ran fails on the base too.' : nothingRan,
  };
}

/** The proof as it is once the user has accepted these changes to tests. Nothing needs to run again. */
export function withAccepted(proof: Proof, ids: readonly string[]): Proof {
  if (!proof.ledger) return proof;
  const testChanges = proof.ledger.testChanges.map((one) => ({ ...one, accepted: ids.includes(one.id) }));
  const ledger = { ...proof.ledger, testChanges };
  return { ...proof, ...verdictOf(ledger), ledger };
}

/** Where nothing ran there is nothing to go stale. A proof that was taken over from elsewhere lists no runs. */
export const canGoStale = (proof: Proof | undefined) =>
  proof !== undefined && (proof.result !== 'unverified' || proof.runs.length > 0);
