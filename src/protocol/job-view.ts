import { z } from 'zod';
import type { JobActionType } from '../domain/job/action';
import type { Attempt } from '../domain/job/attempt';
import type { Stage } from '../domain/job/cursor';
import type { FileChange } from '../domain/hunks/hunk';
import type { Attachment } from '../domain/image';
import type { Issue } from '../domain/issues/issue';
import type { NewestJob } from '../domain/issues/list';
import type { Job } from '../domain/job/job';
import type { Usage } from '../domain/model';

/** Something that the user told a job while it worked. */
export const Instruction = z.object({
  id: z.int(),
  text: z.string(),
  /** A model has been sent it. */
  isRead: z.boolean(),
});
export type Instruction = z.infer<typeof Instruction>;

/** A job as the hosts draw it. */
export interface JobView {
  job: Job;
  /** What the user can do now, according to the state machine. */
  actions: JobActionType[];
  /** The stages of this job, in order. Gates other than approval and delivery, and `recheck`, appear only while it is there. */
  stages: { stage: Stage; state: 'done' | 'running' | 'waiting' | 'stopped' | 'ahead' }[];
  /** Oldest first. */
  attempts: Attempt[];
  usage: Usage;
  /** Oldest first. */
  instructions: Instruction[];
  images: Attachment[];
  /** The hunks to review; empty before delivery. `job.decisions` says what became of each. */
  changes: FileChange[];
  /** The hunks that were accepted before the latest round or rebase. They stay part of the change. */
  acceptedEarlier: FileChange[];
  /** The proof holds for another tree than the one that the user would get now. */
  proofIsStale: boolean;
  /** Where those two differ. */
  untestedPaths: string[];
}

/** What a running attempt is doing. It is never stored. */
export interface Activity {
  jobId: string;
  attemptId: string;
  /** Such as "Searching the index" or "Waiting for the model". */
  label: string;
  /** The current reply so far. */
  text: string;
  /** When this activity began, and how long it should take at the model's measured speed. */
  since: number;
  estimateMilliseconds?: number;
}

export interface IssueRow {
  issue: Issue;
  /** Its newest job. */
  job?: NewestJob;
}
