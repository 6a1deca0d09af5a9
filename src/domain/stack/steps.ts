import type { JobActionType } from '../job/action';
import type { Job } from '../job/job';
import { openTestChanges } from '../proof/verdict';
import { hasStarted, type StartedEntry, type Entry, type Stack } from './stack';

/** The jobs of a stack's entries, by id. One that was discarded is absent. */
export type StackJobs = ReadonlyMap<string, Job>;

export const jobOf = (jobs: StackJobs, { run }: Entry) => (run?.jobId ? jobs.get(run.jobId) : undefined);

export const isAtDelivery = ({ status }: Job) => status === 'ready' || status === 'done';

/** All else would deliver a job by itself or take its base away, and a stack's job builds on work that is not merged yet. */
const ACTIONS_IN_A_STACK: readonly JobActionType[] = [
  ...(['answer', 'pickFiles', 'relocate', 'approve', 'reject', 'editPlan', 'replan', 'widen'] as const),
  ...(['permit', 'instruct'] as const),
  ...(['allowCommands', 'reprove', 'checkNeeded', 'overruleTest', 'adoptTest', 'requestChanges'] as const),
  ...(['acceptTestChanges', 'refuseTestChanges'] as const),
  ...(['cancel', 'resume', 'retry', 'offer'] as const),
];
export const stackAllows = ({ stack }: Job, action: JobActionType) =>
  !stack || ACTIONS_IN_A_STACK.includes(action);

/** Why later tasks should not build on a finished job until the user decides. */
export function reasonToHold({ work, base }: Job): string | undefined {
  if (work.head === base.commit) return 'It changed nothing.';
  if (work.proof?.result === 'failed') return `Its tests fail. ${work.proof.reason}`;
  const [testChange] = openTestChanges(work.proof);
  if (testChange) return `A change to a test needs your decision. ${testChange.reason}`;
  if (work.review?.verdict === 'changes-requested')
    return ['Its reviewer still requests changes.', ...work.notes.map(({ text }) => text)].join(' ');
  return undefined;
}

/** Its work is on its branch, and no job is changing it. */
export function isFinished(entry: Entry, job: Job | undefined): boolean {
  if (!entry.run?.result) return false;
  return !job || (job.status === 'done' && job.work.head === entry.run.taken);
}

export type StackStep =
  | { type: 'start'; entry: Entry }
  | { type: 'commit' | 'approve' | 'resume'; entry: StartedEntry; job: Job }
  /** Its job was discarded before it finished. */
  | { type: 'reset'; entry: StartedEntry }
  | { type: 'finish' };

/** The one rule that moves a stack. Undefined: it waits, for a job or for the user. */
export function nextStep(stack: Stack, jobs: StackJobs): StackStep | undefined {
  if (stack.status === 'landed' || stack.problem) return undefined;
  for (const entry of stack.entries.filter(hasStarted)) {
    const job = jobOf(jobs, entry);
    if (isFinished(entry, job) || entry.id === stack.byHand) continue;
    if (!job) return { type: 'reset', entry };
    if (isAtDelivery(job) && !reasonToHold(job)) return { type: 'commit', entry, job };
  }
  if (stack.status !== 'running' || stack.byHand) return undefined;

  const entry = stack.entries.find((one) => !isFinished(one, jobOf(jobs, one)));
  if (!entry) return { type: 'finish' };
  const job = jobOf(jobs, entry);
  if (!job || !hasStarted(entry)) return { type: 'start', entry };
  if (job.status === 'interrupted') return { type: 'resume', entry, job };
  const awaitsApproval = job.status === 'waiting' && job.cursor.stage === 'approval';
  // Approving a plan also allows its commands, which only the user may do.
  if (awaitsApproval && stack.approvesPlans && job.work.plan?.commands.length === 0)
    return { type: 'approve', entry, job };
  return undefined;
}
