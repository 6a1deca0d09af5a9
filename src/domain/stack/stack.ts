import { z } from 'zod';
import { PullRequest } from '../delivery';
import { ChatRole, ModelName } from '../model';
import { Problem } from '../problem';

export const MAX_ENTRIES = 50;

/** What a job of a stack knows of it. */
export const StackPlace = z.object({
  id: z.string(),
  /** From 1. */
  position: z.int().min(1),
  /** What the entries before it did, newest last; empty for the first. */
  summary: z.string(),
});
export type StackPlace = z.infer<typeof StackPlace>;

/** A binary file has no lines. */
export const ChangedFile = z.object({ path: z.string(), added: z.int(), removed: z.int() });
export type ChangedFile = z.infer<typeof ChangedFile>;

export const EntryDraft = z.object({
  /** A task is a job. A pause waits while the user works by hand, and its text is their own note. */
  kind: z.enum(['task', 'pause']),
  text: z.string(),
});
export type EntryDraft = z.infer<typeof EntryDraft>;

export const Entry = EntryDraft.extend({
  id: z.string(),
  /** Made when the task first starts, and used again after going back. */
  issueId: z.string().optional(),
  /** What was done by hand at this pause before it was superseded. */
  earlier: z.object({ base: z.string(), commit: z.string() }).optional(),
  /** Present once it has started. Entries start in order. */
  run: z
    .object({
      branch: z.string(),
      base: z.string(),
      jobId: z.string().optional(),
      /** The job's commit whose change is on the branch. */
      taken: z.string().optional(),
      /** The commit that the next entry builds on. A branch that stands elsewhere was edited by hand. */
      result: z.string().optional(),
      files: z.array(ChangedFile).default([]),
    })
    .optional(),
});
export type Entry = z.infer<typeof Entry>;
export type EntryRun = NonNullable<Entry['run']>;
export type StartedEntry = Entry & { run: EntryRun };

/** Work that going back took out of the stack. Its commits are kept for as long as the stack is. */
export const Superseded = z.object({
  id: z.string(),
  title: z.string(),
  branch: z.string(),
  base: z.string(),
  commit: z.string(),
  issueId: z.string().optional(),
  jobId: z.string().optional(),
});
export type Superseded = z.infer<typeof Superseded>;

/** `carried` is what the commit was meant to hold, before a hook or a colleague changed it. */
const Pushed = z.object({ commit: z.string(), carried: z.string() });

/** The pull request of a place in the list. It outlives going back, and then gets the new task's change. */
export const Published = z.object({
  position: z.int().min(1),
  branch: z.string(),
  /** The newest commit made, and the newest known to have been pushed. */
  made: Pushed.optional(),
  sent: Pushed.optional(),
  pullRequest: PullRequest.optional(),
  /** The stack's code up to this task, and the job, that it was last sent for. */
  change: z.string().optional(),
  jobId: z.string().optional(),
  isMerged: z.boolean().optional(),
});
export type Published = z.infer<typeof Published>;

export const Stack = z.object({
  id: z.string(),
  checkout: z.string(),
  /** Set once the checkout has moved: the name that it had, and that the worktrees keep. */
  folderName: z.string().optional(),
  name: z.string(),
  entries: z.array(Entry),
  /** `running`: the next entry starts as soon as it can. */
  status: z.enum(['stopped', 'running', 'landed']),
  /** Fixed when the first entry starts: the user's HEAD, its branch, and the stem of the numbered branches. */
  base: z.object({ commit: z.string(), branch: z.string().optional(), stem: z.string() }).optional(),
  /** Those of whoever last ran it, so that it does not matter which window starts an entry. */
  models: z.record(ChatRole, ModelName).optional(),
  /** A chain's name. Absent: the default. */
  chain: z.string().optional(),
  testCommand: z.string().optional(),
  /** Plans that run no command pass their gate without the user. */
  approvesPlans: z.boolean().default(false),
  /** The entry whose branch is in the stack's worktree for the user to work on. */
  byHand: z.string().optional(),
  /** What the worktree held when the user's work was last taken from it. */
  collected: z.string().optional(),
  superseded: z.array(Superseded).default([]),
  published: z.array(Published).optional(),
  /** The branch that the first pull request is for. */
  pullRequestBase: z.string().optional(),
  /** Why it stopped by itself. */
  problem: Problem.optional(),
});
export type Stack = z.infer<typeof Stack>;

export const hasStarted = (entry: Entry): entry is StartedEntry => entry.run !== undefined;

export function titleOf({ kind, text }: EntryDraft): string {
  const first = text.trim().split('\n', 1)[0] ?? '';
  return first.replace(/^#+\s+/, '').slice(0, 200) || (kind === 'pause' ? 'Work by hand' : 'Empty task');
}

export function nameOf({ name, entries }: Pick<Stack, 'name' | 'entries'>): string {
  const first = entries.find(({ kind, text }) => kind === 'task' && text.trim());
  return name.trim() || (first ? titleOf(first) : 'New stack');
}

/** A pause is not a task, so it is not counted. */
export function describeFinished(entries: readonly EntryDraft[]): string {
  const tasks = entries.filter(({ kind }) => kind === 'task').length;
  if (tasks === 0) return 'Your work is committed.';
  if (tasks === 1) return 'The task has finished.';
  return `${tasks === 2 ? 'Both' : `All ${tasks}`} tasks have finished.`;
}

export const EASY_TO_REVIEW = { lines: 400, files: 15 };
const LOCK_FILE = /(^|\/)([^/]+[.-]lock(\.json|\.yaml)?|go\.sum|npm-shrinkwrap\.json)$/;

/** Nobody reads a lock file, so its lines do not count. */
export function isTooLarge(files: readonly ChangedFile[]): boolean {
  const read = files.filter(({ path }) => !LOCK_FILE.test(path));
  const lines = read.reduce((sum, { added, removed }) => sum + added + removed, 0);
  return lines > EASY_TO_REVIEW.lines || read.length > EASY_TO_REVIEW.files;
}
