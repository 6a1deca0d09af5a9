import { z } from 'zod';
import type { Chain, StepRole } from './chain';
import type { Outcome } from './outcome';

export const WorkStage = z.enum(['intake', 'locate', 'plan', 'code', 'review']);
export type WorkStage = z.infer<typeof WorkStage>;

/** A stage that waits for a person. */
export const Gate = z.enum(['question', 'candidates', 'approval', 'scope', 'delivery']);
export type Gate = z.infer<typeof Gate>;

export const Stage = z.enum([...WorkStage.options, ...Gate.options]);
export type Stage = z.infer<typeof Stage>;

export const isGate = (stage: Stage): stage is Gate => Gate.safeParse(stage).success;

export const Cursor = z.object({
  stage: Stage,
  /** Index into the chain's steps; 0 until the chain starts. */
  step: z.int().min(0),
  task: z.int().min(0),
  round: z.int().min(1),
  /** The last round that may run without asking. */
  lastRound: z.int().min(1),
});
export type Cursor = z.infer<typeof Cursor>;

export const STAGE_OF_ROLE = { planner: 'plan', coder: 'code', reviewer: 'review' } as const satisfies Record<
  StepRole,
  WorkStage
>;

export const firstCursor = (chain: Chain): Cursor => ({
  stage: 'intake',
  step: 0,
  task: 0,
  round: 1,
  lastRound: chain.maxRounds,
});

/**
 * The one rule that moves a job. `tasks` is how many tasks the coder has in this round.
 * A failed attempt leaves the cursor where it is, so that resuming repeats only that attempt.
 */
export function nextCursor(chain: Chain, cursor: Cursor, outcome: Outcome, tasks: number): Cursor {
  const at = (stage: Stage): Cursor => ({ ...cursor, stage });
  const enter = (step: number): Cursor => {
    const role = chain.steps[step]?.role;
    return role ? { ...cursor, stage: STAGE_OF_ROLE[role], step, task: 0 } : at('delivery');
  };
  const sentBack = outcome.kind === 'changes-requested';

  if (outcome.kind === 'failed') return cursor;
  if (outcome.kind === 'needs-input') return at(outcome.need);

  switch (cursor.stage) {
    case 'intake':
    case 'question':
    case 'candidates':
      return at('locate');
    case 'locate':
      return enter(0);
    case 'plan':
      return at('approval');
    case 'approval':
      return sentBack ? at('plan') : enter(cursor.step + 1);
    case 'scope':
      return at('code');
    case 'code':
      // A coder with nothing new to offer ends the loop: another review would say the same.
      if (outcome.kind === 'inconclusive' && cursor.round > 1) return at('delivery');
      return cursor.task + 1 < tasks ? { ...cursor, task: cursor.task + 1 } : enter(cursor.step + 1);
    case 'review': {
      if (!sentBack) return enter(cursor.step + 1);
      const target = chain.steps.findIndex(({ id }) => id === chain.steps[cursor.step]?.loopTo);
      if (target < 0) return enter(cursor.step + 1);
      return cursor.round < cursor.lastRound ? { ...enter(target), round: cursor.round + 1 } : at('delivery');
    }
    case 'delivery': {
      if (!sentBack) return cursor;
      const round = cursor.round + 1;
      return { ...enter(chain.steps.findIndex(({ role }) => role === 'coder')), round, lastRound: round };
    }
  }
}
