import type { LedgerEntry, NotRunCause } from './ledger';
import type { Proof, ProvenTest } from './proof';
import { blocksVerdict } from './verdict';

const NOT_RUN_REASONS: Record<NotRunCause, string> = {
  time: 'There was no time left',
  checkout: 'Cannot run in your checkout either',
  excluded: 'Not part of the project’s test command',
  stopped: 'An earlier failure ended the proof',
  worktree: 'Could not run in the worktree',
  undecided: 'The runs do not show whether the change broke this',
};

const entriesOf = ({ ledger }: Proof): LedgerEntry[] => [
  ...(ledger?.commands ?? []),
  ...(ledger?.files ?? []),
];

/** The tests that keep the change from passing. A ledger lists removed tests as test changes. */
export const testsNeedingAttention = ({ tests, ledger }: Proof): ProvenTest[] =>
  tests.filter(({ part, after }) =>
    part === 'reproduction'
      ? after !== 'passed'
      : part === 'broken' || part === 'undecided' || (part === 'removed' && !ledger),
  );

/** Entries that share a reason. */
export interface EntryGroup {
  reason: string;
  names: string[];
}

function groupBy(entries: LedgerEntry[], reasonOf: (entry: LedgerEntry) => string): EntryGroup[] {
  const groups = new Map<string, string[]>();
  for (const entry of entries) {
    const names = groups.get(reasonOf(entry)) ?? [];
    groups.set(reasonOf(entry), names);
    names.push(entry.name);
  }
  return [...groups].map(([reason, names]) => ({ reason, names }));
}

const causeOf = ({ cause }: LedgerEntry) => (cause ? `${NOT_RUN_REASONS[cause]}.` : 'It gave no result.');

/** What blocks the verdict or is broken, less what the verdict's own sentence or a listed test already says. */
export function entriesNeedingAttention(proof: Proof): EntryGroup[] {
  const broken = proof.tests.filter(({ part }) => part === 'broken');
  const isListed = ({ name, reason }: LedgerEntry) =>
    broken.some((test) => test.path === name || reason?.includes(test.name));
  const entries = entriesOf(proof).filter(
    (entry) => blocksVerdict(entry) || (entry.state === 'broken' && !isListed(entry)),
  );
  return groupBy(entries, (entry) => entry.reason ?? causeOf(entry)).filter(
    ({ reason, names }) => names.length > 1 || !proof.reason.includes(reason),
  );
}

/** What did not run and does not block the verdict. */
export const leftOut = (proof: Proof): EntryGroup[] =>
  groupBy(
    entriesOf(proof).filter((entry) => entry.state === 'not-run' && !blocksVerdict(entry)),
    (entry) => entry.reason ?? causeOf(entry),
  );

export const failingOnBase = (proof: Proof): string[] =>
  entriesOf(proof).flatMap(({ state, name }) => (state === 'failing-on-base' ? name : []));

export const wasCutShort = (proof: Proof) => entriesOf(proof).some(({ cause }) => cause === 'time');
