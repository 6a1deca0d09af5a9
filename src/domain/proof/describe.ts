import type { Proof, ProvenTest } from './proof';
import { entriesNeedingAttention, failingOnBase, leftOut, testsNeedingAttention } from './summary';
import { describeGap, describeStrength } from './strength';
import { listed } from '../text';

const MAX_MESSAGES = 3;
const MESSAGE_LINES = 12;
const MAX_ITEMS = 10;
const MAX_GROUPS = 3;

export const RESULT_NAMES: Record<Proof['result'], string> = {
  proven: 'Proven',
  'tests-pass': 'Not proven',
  failed: 'Failed',
  unverified: 'Not verified',
};

export const describeVerdict = ({ result, reason }: Proof) => `${RESULT_NAMES[result]}. ${reason}`;

const PROBLEMS: Partial<Record<ProvenTest['part'], string>> = {
  broken: 'Broken by the change',
  undecided: 'Undecided',
  removed: 'Removed or skipped',
};

function describeTest({ name, path, part, after }: ProvenTest): string {
  const problem = PROBLEMS[part] ?? (after === 'failed' ? 'Still fails' : 'Does not pass');
  return `${problem}: ${name}${path && path !== name ? ` (${path})` : ''}`;
}

const atMost = (most: number, items: string[]) =>
  items.length > most
    ? [...items.slice(0, most), `And ${items.length - most} more, which "fixwright prove --json" lists.`]
    : items;

/** The dot of `ruff check .` must not run into the sentence's own. */
const quotedIfDotted = (name: string) => (name.endsWith('.') ? `\`${name}\`` : name);

/** The verdict, then what needs attention, then the rest of the ledger in a few lines. */
export function describeProof(proof: Proof): string[] {
  const testChanges = (proof.ledger?.testChanges ?? []).flatMap(({ accepted, reason }) => {
    if (accepted) return `Accepted by you: ${reason}`;
    return proof.reason.includes(reason) ? [] : `Needs your decision: ${reason}`;
  });
  const blocking = entriesNeedingAttention(proof).map(({ reason, names }) =>
    proof.reason.includes(reason) ? `This concerns ${listed(names)}.` : `${listed(names)}: ${reason}`,
  );
  const omitted = leftOut(proof)
    .filter(({ reason }) => !proof.caveats.includes(reason))
    .map(({ reason, names }) => `Not run: ${listed(names.map(quotedIfDotted), 2)}. ${reason}`);
  const old = failingOnBase(proof);
  const details = [
    ...atMost(MAX_ITEMS, testsNeedingAttention(proof).map(describeTest)),
    ...atMost(MAX_ITEMS, testChanges),
    ...atMost(MAX_ITEMS, blocking),
    ...proof.caveats,
    ...atMost(MAX_GROUPS, omitted),
    ...(old.length > 0 ? [`Failing on the base too: ${listed(old, 2)}.`] : []),
  ];
  const strength = proof.result === 'failed' ? undefined : describeStrength(proof);
  const gaps = atMost(MAX_ITEMS, proof.strength?.gaps.map(describeGap) ?? []);
  const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
  return [
    describeVerdict(proof),
    ...indented(details),
    ...(strength ? [`Strength: ${strength}`, ...indented(gaps)] : []),
  ];
}

/** With no job there is no screen to look them up in. */
export const failureMessages = ({ tests }: Proof) =>
  tests
    .filter(({ part, message }) => part === 'broken' && message)
    .slice(0, MAX_MESSAGES)
    .flatMap(({ name, message = '' }) => [
      '',
      name,
      ...message.split('\n', MESSAGE_LINES).map((line) => `  ${line}`),
    ]);

/** What a test is to the change, as a label. */
export const PART_NAMES: Record<ProvenTest['part'], string> = {
  reproduction: 'Reproduction',
  broken: 'Broken by the change',
  mended: 'Fixed by the change',
  undecided: 'Undecided',
  'already-failing': 'Already failing',
  flaky: 'Flaky',
  removed: 'Removed or skipped',
  passing: '',
};
