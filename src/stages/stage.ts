import type { StepModel } from '../agent/model';
import type { Provers } from '../checks/provers';
import type { FoundSandbox } from '../checks/sandbox/sandbox';
import type { Codebase } from '../codebase/codebase';
import type { Image } from '../domain/conversation';
import type { Job } from '../domain/job/job';
import type { Work, WorkGroup, WorkOf } from '../domain/job/work';
import type { Example } from '../domain/memory';
import type { Outcome } from '../domain/job/outcome';
import type { Worktree } from '../git/worktree';
import type { Memory } from '../memory/memory';
import type { Part } from '../models/budget';
import type { Researcher } from '../research/researcher';

/** What is known beyond the repository's code. */
export interface Knowledge {
  research: Researcher;
  memory: Memory;
  /** Similar issues that were resolved here; none if the user has turned examples off. */
  examples(issue: { id: string; about: string; paths: string[] }): Example[];
}

/** All that a stage can reach. */
export interface StageContext {
  job: Job;
  /** The user's checkout, for reading git objects only. */
  root: string;
  codebase: Codebase;
  knowledge: Knowledge;
  worktree: Worktree;
  /** Every call is redacted, limited by the job's caps, streamed to the user and stored. */
  model: StepModel;
  /** The issue's. */
  images: Image[];
  /** What the user has told the job while it worked, up to this step. */
  told: string[];
  /** The step's own prompt, filled in. */
  instructions?: Part;
  signal: AbortSignal;
  /** Says what is happening now. */
  activity: (label: string) => void;
  /** Tells the user something that stays with the attempt. */
  notice: (text: string) => void;
  /** The user has seen this command of the project's and allowed it. */
  isAllowed: (command: string) => boolean;
  provers: Provers;
  foundSandbox: FoundSandbox;
  /** Work that is stored with the attempt however it ends. */
  kept: Partial<Work>;
}

export type ModelFreeContext = Omit<StageContext, 'model'>;

/** A stage never picks its successor, and throws a `ProblemError` when it fails. */
export interface StageResult<Group extends WorkGroup = WorkGroup> {
  outcome: Outcome;
  work: Partial<WorkOf<Group>>;
}

/** What an earlier stage has stored. */
export function required<Field extends 'intake' | 'understanding'>(
  work: Work,
  field: Field,
): NonNullable<Work[Field]> {
  const value = work[field];
  if (!value) throw new Error(`This stage needs the job's ${field}, which no stage has stored.`);
  return value;
}
