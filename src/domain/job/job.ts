import { z } from 'zod';
import { agentOf, JobChain, ownModelsOf } from '../chain/chain';
import { Cursor } from './cursor';
import { Delivery } from '../delivery';
import { Hint } from '../issues/issue';
import { LeftOut } from '../left-out';
import { ChatRole, ModelName } from '../model';
import { Problem } from '../problem';
import { StackPlace } from '../stack/stack';
import { Work } from './work';

export const Base = z.object({
  commit: z.string(),
  /** The user's HEAD at the time. It equals `commit` unless uncommitted work was included. */
  head: z.string(),
  /** Files with uncommitted changes at the time, whether or not the base includes them. */
  uncommitted: z.array(z.string()),
  leftOut: z.array(LeftOut).optional(),
});
export type Base = z.infer<typeof Base>;

/** `waiting` is at a gate before the end; `ready` is at delivery; `done` is delivered, or has every hunk decided. */
export const JobStatus = z.enum([
  'queued',
  'running',
  'waiting',
  'ready',
  'done',
  'failed',
  'cancelled',
  'interrupted',
]);
export type JobStatus = z.infer<typeof JobStatus>;

export const Decision = z.enum(['accepted', 'rejected']);
export type Decision = z.infer<typeof Decision>;

export const Job = z.object({
  id: z.string(),
  issueId: z.string(),
  /** The issue as it read when the job began. */
  issue: z.object({ title: z.string(), body: z.string() }),
  hints: z.array(Hint),
  /** Why screenshots in the issue are not among its images, which are stored apart. */
  imageNotices: z.array(z.string()).optional(),
  /** The top folder of the checkout that it is for; a repository's other worktrees share the store. */
  checkout: z.string(),
  /** Set once the checkout has moved: the name that it had, and that the worktree keeps. */
  folderName: z.string().optional(),
  chain: JobChain,
  models: z.record(ChatRole, ModelName),
  caps: z.object({ dollars: z.number(), minutes: z.number() }),
  /** Replaces the detected test command. */
  testCommand: z.string().optional(),
  /** Absent in jobs of format version 1, which do not. */
  measuresStrength: z.boolean().optional(),
  /** Set if it only adds tests, for the user's own change from this commit to the job's base. */
  testsFor: z.string().optional(),
  /** Set if it is an entry of a stack, which then delivers it. */
  stack: StackPlace.optional(),
  base: Base,
  branch: z.string(),
  status: JobStatus,
  cursor: Cursor,
  work: Work,
  /** The base plus the hunks accepted in earlier rounds. The hunks to review lead from here to `work.head`. */
  delivered: z.string(),
  /** By hunk id, for the hunks to review. */
  decisions: z.record(z.string(), Decision),
  delivery: Delivery.optional(),
  problem: Problem.optional(),
  /** Rises with every stored change; a write that read an older one is dropped. */
  revision: z.int(),
});
export type Job = z.infer<typeof Job>;

/** A job before the machine has given it a place. */
export type NewJob = Omit<Job, 'cursor' | 'status'>;

/** What may be changed in a job without the machine. */
export type JobChanges = Partial<NewJob> & { cursor?: never; status?: never };

/** Its plain models, without external agents. */
export const modelsOf = (job: Pick<Job, 'models' | 'chain'>): ModelName[] => [
  ...new Set([...Object.values(job.models).filter((model) => !agentOf(model)), ...ownModelsOf(job.chain)]),
];
