import type { Cursor, Stage } from '../../src/domain/cursor';
import type { JobStatus } from '../../src/domain/job';

export const STAGE_NAMES: Record<Stage, string> = {
  intake: 'Intake',
  locate: 'Locate',
  question: 'Question',
  candidates: 'Candidates',
  plan: 'Plan',
  approval: 'Approval',
  commands: 'Commands',
  reproduce: 'Reproduce',
  code: 'Code',
  verify: 'Verify',
  recheck: 'Recheck',
  permission: 'Permission',
  scope: 'Scope',
  review: 'Review',
  delivery: 'Delivery',
};

export const STATUS_NAMES: Record<JobStatus, string> = {
  queued: 'Queued',
  running: 'Running',
  waiting: 'Waiting for you',
  ready: 'Ready',
  done: 'Done',
  failed: 'Failed',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
};

/** Such as "Code, task 2, candidate 2, round 3". The first of each goes without saying. */
export function cursorName({ stage, task, candidate, round }: Cursor): string {
  if (stage === 'recheck') return STAGE_NAMES[stage];
  return [
    STAGE_NAMES[stage],
    stage === 'code' && task > 0 && `task ${task + 1}`,
    candidate > 1 && `candidate ${candidate}`,
    round > 1 && `round ${round}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export const FILE_ACTIONS = {
  change: { text: 'changed', mark: { name: 'file', tone: 'muted' } },
  create: { text: 'new file', mark: { name: 'diff-added', tone: 'good' } },
  delete: { text: 'deleted', mark: { name: 'diff-removed', tone: 'bad' } },
} as const;
