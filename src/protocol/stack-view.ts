import { z } from 'zod';
import { Stage } from '../domain/job/cursor';
import { JobStatus } from '../domain/job/job';
import { Work } from '../domain/job/work';
import { Usage } from '../domain/model';
import { Proof } from '../domain/proof/proof';
import { Entry, Stack } from '../domain/stack/stack';

const onEntry = <Type extends string>(type: Type) => z.object({ type: z.literal(type), entryId: z.string() });

/** What a person can do to a stack, besides editing its list and merging it. */
export const StackAction = z.discriminatedUnion('type', [
  /** Continues after a stop, a pause or an edit by hand. */
  z.object({ type: z.literal('run') }),
  z.object({ type: z.literal('stop') }),
  /** Builds on a finished job that is on hold. */
  onEntry('keep'),
  /** Supersedes this entry and those after it, and stops so that they can be edited. */
  onEntry('goBack'),
  /** Puts its branch in the stack's worktree. */
  onEntry('editByHand'),
  /** Takes its branch as it stands now, and runs the entries after it again. */
  onEntry('rerunAfter'),
]);
export type StackAction = z.infer<typeof StackAction>;

export const EntryView = Entry.extend({
  state: z.enum(['ahead', 'working', 'waiting', 'stopped', 'held', 'by-hand', 'done']),
  job: z
    .object({
      id: z.string(),
      status: JobStatus,
      stage: Stage,
      proof: Proof.shape.result.optional(),
      hasOpenTestChanges: z.boolean().optional(),
      proofIsStale: z.boolean(),
      review: Work.shape.review,
    })
    .optional(),
  /** Why it is held or has stopped. */
  reason: z.string().optional(),
  /** Where its branch stands. */
  tip: z.string().optional(),
  /** Its branch has changed since later entries started, so they lack that change. */
  isAhead: z.boolean(),
  /** Its branch holds more than the job's change, which is all that the proof and the review saw. */
  isEditedByHand: z.boolean(),
  isTooLarge: z.boolean(),
});
export type EntryView = z.infer<typeof EntryView>;

export const StackState = z.enum(['draft', 'working', 'waiting', 'stopped', 'ready', 'landed']);
export type StackState = z.infer<typeof StackState>;

export const STACK_STATE_NAMES: Record<StackState, string> = {
  draft: 'Draft',
  working: 'Running',
  waiting: 'Waiting for you',
  stopped: 'Stopped',
  ready: 'Ready to merge',
  landed: 'Merged',
};

/** A stack as the hosts draw it. */
export const StackView = Stack.extend({
  entries: z.array(EntryView),
  state: StackState,
  /** Where the user works by hand. */
  worktree: z.string(),
  /** Of all its jobs, superseded ones included. */
  usage: Usage,
});
export type StackView = z.infer<typeof StackView>;

/** `merge` keeps a commit for each task. `squash` makes one commit of them all, and leaves the branches apart. */
export const MergeMethod = z.enum(['merge', 'squash']);
export type MergeMethod = z.infer<typeof MergeMethod>;

export const StackMergePreview = z.object({
  /** In their order: the last branch first, the user's own last. */
  merges: z.array(z.object({ branch: z.string(), into: z.string(), conflicts: z.array(z.string()) })),
  paths: z.array(z.string()),
  /** What the user must clear away first. */
  obstacles: z.array(z.string()),
  warnings: z.array(z.string()),
  mayMerge: z.boolean(),
  /** Changes with the result, so that what is merged is what was previewed. */
  key: z.string(),
});
export type StackMergePreview = z.infer<typeof StackMergePreview>;
