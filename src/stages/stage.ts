import type { Prover } from '../checks/prover';
import type { Codebase } from '../codebase/codebase';
import type { Call } from '../domain/attempt';
import type { CheckSet } from '../domain/checks';
import type { Job, Work } from '../domain/job';
import type { Example } from '../domain/memory';
import type { Profile } from '../domain/model';
import type { Outcome } from '../domain/outcome';
import type { Worktree } from '../git/worktree';
import type { Memory } from '../memory/memory';
import type { Part } from '../models/budget';
import type { ChatRequest, Reply } from '../models/chat';
import type { Researcher } from '../research/researcher';

/** The step's model. Every call is redacted, held to the job's caps, streamed to the user and stored. */
export interface StepModel {
  profile: Profile;
  ask(label: string, request: Omit<ChatRequest, 'maxTokens'>): Promise<Reply>;
  /** Records what became of the edits in its last reply. */
  markEdit(edit: NonNullable<Call['edit']>): void;
}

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
  model: StepModel;
  /** The step's own prompt, filled in. */
  instructions?: Part;
  signal: AbortSignal;
  /** Says what is happening now. */
  activity: (label: string) => void;
  /** Tells the user something that stays with the attempt. */
  notice: (text: string) => void;
  /** The user has seen this command of the project's and allowed it. */
  isAllowed: (command: string) => boolean;
  prover: (checks: CheckSet) => Prover;
}

export type ModelFreeContext = Omit<StageContext, 'model'>;

/** A stage never picks its successor, and throws a `ProblemError` when it fails. */
export interface StageResult<Field extends keyof Work = keyof Work> {
  outcome: Outcome;
  work: Partial<Pick<Work, Field>>;
}

/** What an earlier stage has stored. */
export function settled<Field extends 'intake' | 'understanding'>(
  work: Work,
  field: Field,
): NonNullable<Work[Field]> {
  const value = work[field];
  if (!value) throw new Error(`This stage needs the job's ${field}, which no stage has stored.`);
  return value;
}
