import type { Job } from './job';
import type { Work } from './work';
import type { Proof } from '../proof/proof';
import { withAccepted } from '../proof/verdict';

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

type Sized = { proof: Proof; size?: number | undefined };

/** Positive if `a` is the stronger, or else the smaller. */
function compareEquals(a: Sized, b: Sized): number {
  const levelOf = ({ proof }: Sized) => ['weak', undefined, 'strong'].indexOf(proof.strength?.level);
  const gapsOf = ({ proof }: Sized) => proof.strength?.gaps.length ?? 0;
  return levelOf(a) - levelOf(b) || gapsOf(b) - gapsOf(a) || (b.size ?? 0) - (a.size ?? 0);
}

/** Remembers the change at hand if no earlier one had better evidence. A later round has dealt with notes, so it wins a tie. */
export function withBest(work: Work, candidate: number): Work {
  const { head, proof, notes, review, risks, possibleBugs, size, best } = work;
  if (!proof) return work;
  const isRival = best !== undefined && (best.candidate ?? candidate) !== candidate;
  if (best && (compare(best.proof, proof) || (isRival ? compareEquals(best, { proof, size }) : 0)) > 0)
    return work;
  return { ...work, best: { head, proof, notes, review, risks, possibleBugs, size, candidate } };
}

const UNJUDGED = {
  proof: undefined,
  review: undefined,
  risks: undefined,
  possibleBugs: undefined,
  notes: [],
};

/** A new candidate starts clean. */
export const withFreshCandidate = (job: Job): Work => ({ ...job.work, ...UNJUDGED, head: startOf(job) });

/** What the user is offered. */
export const withBestCandidate = (work: Work): Work => ({
  ...work,
  ...(work.best && { ...UNJUDGED, ...work.best }),
  best: undefined,
});
