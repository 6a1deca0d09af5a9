import type { Cursor } from '../../src/domain/job/cursor';
import type { Job, JobStatus } from '../../src/domain/job/job';
import { isPlanRejected } from '../../src/domain/job/stopped';
import type { SandboxState } from '../../src/domain/job/permission';
import { STAGE_NAMES } from '../../src/protocol/stage-names';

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

export const statusName = ({ status, cursor }: Job) =>
  isPlanRejected(status, cursor.stage) ? 'Plan rejected' : STATUS_NAMES[status];

/** Such as "Code, task 2, candidate 2, round 3". A number that is 1 is left out. */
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

export const SANDBOX_STATES = {
  on: {
    text: 'Sandboxed',
    meaning:
      'The tests and the model’s commands have no network, and cannot read your keys or change your files.',
    mark: { name: 'workspace-trusted', tone: 'good' },
  },
  partial: {
    text: 'Partly sandboxed',
    meaning: 'The model’s commands run in the sandbox. The tests run without a sandbox.',
    mark: { name: 'workspace-unknown', tone: 'warning' },
  },
  off: {
    text: 'Not sandboxed',
    meaning: 'The tests run without a sandbox. A command that the model chooses needs your permission.',
    mark: { name: 'workspace-untrusted', tone: 'warning' },
  },
  configured: {
    text: 'In the project’s sandbox',
    meaning: 'Commands run in the sandbox that .fixwright.json names.',
    mark: { name: 'shield', tone: 'muted' },
  },
} as const satisfies Record<SandboxState['state'], unknown>;

export const FILE_ACTIONS = {
  change: { text: 'changed', mark: { name: 'file', tone: 'muted' } },
  create: { text: 'new file', mark: { name: 'diff-added', tone: 'good' } },
  delete: { text: 'deleted', mark: { name: 'diff-removed', tone: 'bad' } },
} as const;
