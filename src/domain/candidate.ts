import type { Cursor } from './cursor';
import type { Job, Work } from './job';
import type { Proof } from './proof';
import { withAccepted } from './verdict';

const RESULTS: Proof['result'][] = ['failed', 'unverified', 'tests-pass', 'proven'];

/** The commit that coding starts from. */
export const startOf = ({ base, work }: Pick<Job, 'base' | 'work'>) =>
  work.reproduction?.commit ?? base.commit;

/** A test change is for the user to judge, so it must not make a fix lose to an earlier half fix. */
function rankOf(proof: Proof): number {
  const ids = proof.ledger?.testChanges.map(({ id }) => id) ?? [];
  return RESULTS.indexOf((ids.length > 0 ? withAccepted(proof, ids) : proof).result);
}

/** Positive if `a` is the better evidence: by result, then by how much of the issue and how little else still fails. */
function compare(a: Proof, b: Proof): number {
  const unmet = ({ tests }: Proof) =>
    tests.filter(({ part, after }) => part === 'reproduction' && after !== 'passed').length;
  return rankOf(a) - rankOf(b) || unmet(b) - unmet(a) || b.failed - a.failed;
}

/** Remembers the change at hand if no earlier one had better evidence. */
export function withBest(work: Work): Work {
  const { head, proof, notes, review, risks, best } = work;
  if (!proof || (best && compare(best.proof, proof) > 0)) return work;
  return { ...work, best: { head, proof, notes, review, risks } };
}

/** A fresh candidate starts clean, and the user is offered the best one. */
export function workFor(job: Job, work: Work, next: Cursor): Work {
  const blank = { proof: undefined, review: undefined, risks: undefined, notes: [] };
  if (next.candidate > job.cursor.candidate) return { ...work, ...blank, head: startOf({ ...job, work }) };
  if (next.stage !== 'delivery') return work;
  return { ...work, ...(work.best && { ...blank, ...work.best }), best: undefined };
}
