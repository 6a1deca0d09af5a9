import { startOf, withBest, workFor } from '../domain/job/candidate';
import { nextCursor, stepAhead, stepAt } from '../domain/job/cursor';
import { statusAt, type Job, type Work } from '../domain/job/job';
import { explainMove } from '../domain/job/move';
import type { Outcome } from '../domain/job/outcome';
import { tasksOf } from '../domain/job/tasks';
import type { Store } from '../store/store';

/** When a step changes the code, what was said of the earlier code goes, unless a later step will judge it again. */
function outdate(job: Job, work: Work): Work {
  const role = stepAt(job)?.role;
  if (work.head === job.work.head || (role !== 'coder' && role !== 'reviewer')) return work;
  const willVerify = stepAhead(job.chain, job.cursor, 'verify') >= 0;
  const tested = { ...work, proof: undefined, risks: undefined, best: willVerify ? work.best : undefined };
  if (role === 'reviewer') return tested;
  const willReview = stepAhead(job.chain, job.cursor, 'reviewer') >= 0;
  const notes = work.notes.filter(({ from }) => (from === 'tests' ? willVerify : willReview));
  return { ...tested, notes, review: undefined, possibleBugs: undefined };
}

/** Without a reproduction, a tester has already failed to test the issue, or there is no behaviour to test. */
const hasGaps = ({ testsFor }: Job, { proof, wasStrengthened }: Work) =>
  !wasStrengthened &&
  proof?.strength?.level === 'weak' &&
  (proof.ledger?.reproduction.state === 'passes' || testsFor !== undefined);

/**
 * Stores an attempt's outcome and moves the cursor, in one transaction.
 * If the job has changed since it was read, nothing is stored and the result is undefined.
 */
export function advance(
  store: Store,
  job: Job,
  result: { attemptId?: string; outcome: Outcome; work?: Partial<Work> },
  more: Partial<Job> = {},
): Job | undefined {
  const { outcome } = result;
  const merged = outdate(job, { ...job.work, ...result.work });
  const { stage, candidate } = job.cursor;
  const hasTried = stage === 'strengthen' && (outcome.kind === 'passed' || outcome.kind === 'inconclusive');
  const judges = stage === 'verify' || stage === 'review' || hasTried;
  const judged = {
    ...(judges ? withBest(merged, candidate) : merged),
    ...(hasTried && { wasStrengthened: true }),
  };
  const cursor = nextCursor(job.chain, job.cursor, outcome, {
    tasks: tasksOf({ work: judged, cursor: job.cursor }).length,
    // Against a test that is wrong, no fresh candidate would do better.
    failing:
      // Only the tests leave notes on a change that special-cases them.
      (judged.best?.proof.result === 'failed' ||
        judged.best?.notes.some(({ from }) => from === 'tests') === true) &&
      !judged.reproduction?.objection &&
      !judged.reproduction?.breaks,
    testAtFault: judged.reproduction?.breaks !== undefined,
    hasGaps: hasGaps(job, judged),
    untested: !judged.proof && judged.head !== startOf({ base: job.base, work: judged }),
  });
  const work = workFor(job, judged, cursor);
  let status = statusAt(cursor);
  if (status === 'queued' && job.status === 'running') status = 'running';
  const wasDone = job.cursor.stage === 'recheck' && work.recheck?.wasDone;
  if (status === 'ready' && (wasDone || work.head === job.delivered)) status = 'done';
  const problem = outcome.kind === 'failed' ? outcome.problem : undefined;

  const move = explainMove(job, outcome, cursor);

  return store.transaction(() => {
    const moved = store.jobs.update(job, {
      ...more,
      work,
      cursor,
      status: problem ? 'failed' : status,
      problem,
    });
    // An answer at a gate has no attempt until now.
    if (moved) store.attempts.end(result.attemptId ?? store.attempts.begin(job), outcome, move);
    return moved;
  });
}
