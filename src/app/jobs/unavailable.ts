import type { JobActionType } from '../../domain/job/action';
import type { Stage } from '../../domain/job/cursor';
import { forgeTerms } from '../../domain/forge';
import type { Job } from '../../domain/job/job';
import { stackAllows } from '../../domain/stack/steps';
import { stateOf } from '../../engine/machine';

const NEEDS: Partial<Record<Stage, string>> = {
  question: 'an answer to its question',
  candidates: 'you to pick its files',
  approval: 'approval of its plan',
  commands: 'permission to run commands',
  permission: 'permission to run a command that the model chose',
  scope: 'permission to edit files outside its plan',
};

const NO_TEST = 'the job has no test for the issue.';
const NO_TEST_CHANGE = 'no test change is waiting for your decision.';
/** Why a finished job cannot take an action. */
const REASONS: Partial<Record<JobActionType, string>> = {
  overruleTest: NO_TEST,
  adoptTest: NO_TEST,
  acceptTestChanges: NO_TEST_CHANGE,
  refuseTestChanges: NO_TEST_CHANGE,
  checkNeeded: 'the job’s tests must pass first.',
  addressReview: 'the job has no pull request.',
};

function reasonFor(job: Job, action: JobActionType): string {
  const { status, cursor, delivery } = job;
  if (delivery?.applied)
    return `the job was already committed, as ${delivery.applied.commit.slice(0, 7)} on ${delivery.applied.branch}. Start a new job for more.`;
  if (stateOf(job) === 'applied')
    return `its ${forgeTerms(delivery?.pullRequest?.forge).pullRequest} is merged. Start a new job for more.`;
  if (!stackAllows(job, action)) return 'the job is a task of a stack. Continue the stack instead.';
  switch (status) {
    case 'queued':
      return 'the job has more work to do, and is not running yet. Let it finish first.';
    case 'running':
      return 'the job is still working. Let it finish, or cancel it.';
    case 'waiting':
      return `the job needs ${NEEDS[cursor.stage] ?? 'your input'}.`;
    case 'ready':
    case 'done':
      return REASONS[action] ?? 'the job has finished its change. Deliver that, or request changes.';
    default:
      return `the job ${status === 'failed' ? 'has failed' : `was ${status}`}. Resume it first.`;
  }
}

/** Why the machine does not allow an action, in the user's words. */
export const whyUnavailable = (job: Job, action: JobActionType) =>
  `That is not possible now: ${reasonFor(job, action)}`;
