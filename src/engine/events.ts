import type { JobActionType } from '../domain/job/action';
import type { Cursor } from '../domain/job/cursor';
import type { Need } from '../domain/job/outcome';
import type { Problem } from '../domain/problem';

/** How an attempt ended. */
type AttemptEvent =
  | { type: 'finished'; result: 'passed' | 'changes-requested' | 'inconclusive' }
  | { type: 'needsInput'; need: Need }
  | { type: 'failed'; problem: Problem };

/** What a person asked for. The data that an action changes travels beside the event. */
type ActionEvent =
  | { type: Exclude<JobActionType, 'decide' | 'retry'> }
  | { type: 'decide'; isComplete: boolean }
  | { type: 'retry'; from: Cursor };

/** What happened around the job. */
type HostEvent =
  | { type: 'started' }
  | { type: 'interrupted'; problem?: Problem | undefined }
  | { type: 'delivered' }
  | { type: 'deliveryFailed'; wasDone: boolean }
  | { type: 'pullRequestChanged' }
  | { type: 'joinedStack' }
  | { type: 'stackApplied' };

export type JobEvent = AttemptEvent | ActionEvent | HostEvent;
