import { z } from 'zod';
import { MAX_ISSUE_CHARACTERS } from './issues/issue';
import { describeFilter, IssueFilter } from './issues/list';
import type { Job, JobStatus } from './job/job';
import { ModelName } from './model';
import { counted } from './text';

export const MAX_ISSUES_PER_RUN = 100;

export const ScheduledWork = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('task'),
    text: z.string().trim().min(1, 'Enter a task.').max(MAX_ISSUE_CHARACTERS, 'Shorten the task.'),
  }),
  z.object({
    kind: z.literal('issues'),
    filter: IssueFilter,
    most: z
      .int()
      .min(1)
      .max(MAX_ISSUES_PER_RUN, `A run takes at most ${MAX_ISSUES_PER_RUN} issues.`)
      .default(5),
  }),
]);
export type ScheduledWork = z.infer<typeof ScheduledWork>;

export const ScheduleDraft = z.object({
  name: z.string().trim().min(1, 'Give the schedule a name.').max(60, 'Keep the name within 60 characters.'),
  work: ScheduledWork,
  /** Absent: it runs only on demand. */
  cron: z.string().trim().optional(),
  /** Fixed when it is made, so that every host agrees on its times. */
  timeZone: z.string().default(() => Intl.DateTimeFormat().resolvedOptions().timeZone),
  /** Absent: those of the settings. */
  chain: z.string().optional(),
  model: ModelName.optional(),
  dollarsADay: z.number().positive().default(5),
  paused: z.boolean().default(false),
});
export type ScheduleDraft = z.infer<typeof ScheduleDraft>;

export const Schedule = ScheduleDraft.extend({
  id: z.string(),
  dueAt: z.number().optional(),
  lastRun: z.object({ at: z.number(), summary: z.string() }).optional(),
  /** Why it could not run when it was last tried. */
  problem: z.string().optional(),
});
export type Schedule = z.infer<typeof Schedule>;

export function describeWork(work: ScheduledWork): string {
  if (work.kind === 'task') return work.text.split('\n', 1)[0] ?? '';
  const filter = describeFilter(work.filter);
  return `Up to ${counted(work.most, 'open issue')}${filter && `: ${filter}`}`;
}

const timeIn = (timeZone: string, at: number) =>
  new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short', timeZone }).format(at);

export function describeNextRun({ paused, dueAt, timeZone }: Schedule): string {
  if (paused) return 'Paused';
  return dueAt === undefined ? 'On demand' : `Due ${timeIn(timeZone, dueAt)}`;
}

type JobOutcome = Pick<Job, 'status' | 'work'>;

/** What needs the user comes first. */
const OUTCOMES: Record<JobStatus, string> = {
  failed: 'failed',
  waiting: 'waiting for you',
  ready: 'ready for review',
  interrupted: 'interrupted',
  running: 'running',
  queued: 'queued',
  cancelled: 'cancelled',
  done: 'done',
};
const FAILING_TESTS = 'with failing tests';

const outcomeOf = ({ status, work }: JobOutcome) =>
  status === 'ready' && work.proof?.result === 'failed' ? FAILING_TESTS : OUTCOMES[status];

export const hasFailed = (job: JobOutcome) => [OUTCOMES.failed, FAILING_TESTS].includes(outcomeOf(job));

/** Such as "1 job failed, 2 jobs ready for review". */
export function describeOutcomes(jobs: JobOutcome[]): string {
  const outcomes = jobs.map(outcomeOf);
  return [FAILING_TESTS, ...Object.values(OUTCOMES)]
    .filter((outcome) => outcomes.includes(outcome))
    .map((outcome) => `${counted(outcomes.filter((one) => one === outcome).length, 'job')} ${outcome}`)
    .join(', ');
}

/** The stored summary says what the run queued. This says what has become of those `jobs`. */
export function describeLastRun({ lastRun, timeZone }: Schedule, jobs: JobOutcome[]): string {
  if (!lastRun) return 'It has not run yet.';
  const summary = lastRun.summary.replace(
    /^(\d+ jobs?) queued/,
    (_, count: string) => describeOutcomes(jobs) || `${count} started`,
  );
  return `Last run ${timeIn(timeZone, lastRun.at)}: ${summary}`;
}
