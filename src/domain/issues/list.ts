import { z } from 'zod';
import { Stage } from '../job/cursor';
import { Issue } from './issue';
import { JobStatus } from '../job/job';

export const ISSUES_PER_PAGE = 100;

export const IssueFilter = z.object({
  /** Every word must be in the title, the text or a label. `#12` is that issue's number. */
  text: z.string().max(256).default(''),
  /** Local issues, and those that the forge assigns to the user. */
  mine: z.boolean().default(false),
  /** An issue must have them all. */
  labels: z.array(z.string()).max(20).default([]),
});
export type IssueFilter = z.infer<typeof IssueFilter>;

export const NO_FILTER = IssueFilter.parse({});

export const describeFilter = ({ text, mine, labels }: IssueFilter) =>
  [mine && 'mine', ...labels, text.trim() && `"${text.trim()}"`].filter(Boolean).join(', ');

/** `attention` puts first what waits for the user, then what runs, then the rest by priority. */
export const IssueOrder = z.enum(['attention', 'title', 'priority', 'job', 'created']);
export type IssueOrder = z.infer<typeof IssueOrder>;

export const IssueQuery = IssueFilter.extend({
  status: z.enum(['open', 'closed', 'all']).default('all'),
  /** Only those that have no job, and that no schedule has taken before. */
  untried: z.boolean().default(false),
  order: IssueOrder.default('attention'),
  reversed: z.boolean().default(false),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).optional(),
});
export type IssueQuery = z.infer<typeof IssueQuery>;

export const NewestJob = z.object({ id: z.string(), status: JobStatus, stage: Stage });
export type NewestJob = z.infer<typeof NewestJob>;

/** A job that has yet to end: another for its issue would do the same work twice. */
export const isInProgress = (job: { status: JobStatus } | undefined) =>
  job !== undefined && ['queued', 'running', 'waiting', 'ready'].includes(job.status);

/** One page of the panel's table. Bodies stay in the store. */
export const IssueTable = z.object({
  kind: z.literal('issues'),
  repository: z.string(),
  query: IssueQuery,
  total: z.int(),
  labels: z.array(z.string()),
  hasAccount: z.boolean(),
  rows: z.array(
    Issue.pick({ id: true, title: true, priority: true, labels: true, status: true, createdAt: true }).extend(
      {
        number: z.int().optional(),
        job: z.object({ status: JobStatus, words: z.string() }).optional(),
      },
    ),
  ),
});
export type IssueTable = z.infer<typeof IssueTable>;
