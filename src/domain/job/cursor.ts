import { z } from 'zod';
import type { Chain, Step, StepRole } from '../chain/chain';
import type { Outcome } from './outcome';

/**
 * Two are no steps of the chain. `strengthen` lends a weak proof to the tester, from verify.
 * `recheck` runs tests on the user's word, from delivery.
 */
export const WorkStage = z.enum([
  'intake',
  'locate',
  'plan',
  'reproduce',
  'code',
  'verify',
  'strengthen',
  'review',
  'recheck',
]);
export type WorkStage = z.infer<typeof WorkStage>;

/** A stage that waits for a person. */
export const Gate = z.enum([
  'question',
  'candidates',
  'approval',
  'scope',
  'commands',
  'permission',
  'delivery',
]);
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
  candidate: z.int().min(1),
  /** The last round and candidate that may run without asking. */
  lastRound: z.int().min(1),
  lastCandidate: z.int().min(1),
  /** The stage that asked for the gate it waits at. */
  asker: Stage.optional(),
  /** This coder takes over from another in the same round, so it goes over that one's change. */
  follows: z.boolean().optional(),
  /** The step that sent the tester's test back, and that judges the change again once it is replaced. */
  returnTo: z.int().min(0).optional(),
});
export type Cursor = z.infer<typeof Cursor>;

export const STAGE_OF_ROLE = {
  planner: 'plan',
  tester: 'reproduce',
  coder: 'code',
  verify: 'verify',
  reviewer: 'review',
} as const satisfies Record<StepRole, WorkStage>;

/** The step of the chain that runs at `cursor`; none does before the chain or at a gate. */
export function stepAt({ chain, cursor }: { chain: Chain; cursor: Cursor }): Step | undefined {
  if (cursor.stage === 'strengthen') return chain.steps.find(({ role }) => role === 'tester');
  const step = chain.steps[cursor.step];
  return step && STAGE_OF_ROLE[step.role] === cursor.stage ? step : undefined;
}

/** The index of the next step with this role, or -1. */
export const stepAhead = ({ steps }: Chain, cursor: Cursor, role: StepRole): number =>
  steps.findIndex((step, index) => index > cursor.step && step.role === role);

export const firstCursor = (chain: Chain): Cursor => ({
  stage: 'intake',
  step: 0,
  task: 0,
  round: 1,
  candidate: 1,
  lastRound: chain.maxRounds,
  lastCandidate: chain.maxCandidates,
});

export interface Standing {
  /** How many tasks the coder has in this round. */
  tasks: number;
  /** Tests that nobody disputes have failed every change so far. */
  failing: boolean;
  /** There is a change that no test has run on. */
  untested: boolean;
  /** What broke a test is the tester's test, not the coder's change. */
  testAtFault?: boolean;
  /** The proof has gaps that the tester has not been given. */
  hasGaps?: boolean;
}

/** The one rule that moves a job. A failed attempt leaves the cursor, so that resuming repeats only that attempt. */
export function nextCursor(chain: Chain, cursor: Cursor, outcome: Outcome, standing: Standing): Cursor {
  const at = (stage: Stage): Cursor => ({ ...cursor, stage, asker: undefined });
  const enter = (step: number): Cursor => {
    const role = chain.steps[step]?.role;
    return role
      ? { ...at(STAGE_OF_ROLE[role]), step, task: 0, follows: undefined, returnTo: undefined }
      : at('delivery');
  };
  const onward = (): Cursor => {
    const next = enter(cursor.step + 1);
    return next.stage === 'code' && next.step > toCoder.step ? { ...next, follows: true } : next;
  };
  const toCoder = enter(chain.steps.findIndex(({ role }) => role === 'coder'));
  const giveUp = (worthRetrying: boolean): Cursor =>
    worthRetrying && cursor.candidate < cursor.lastCandidate
      ? { ...toCoder, round: 1, lastRound: chain.maxRounds, candidate: cursor.candidate + 1 }
      : at('delivery');
  // Where the tests come after the review, a change that the reviewer never passed still gets its proof.
  const endLoop = (): Cursor => {
    const verify = standing.untested ? stepAhead(chain, cursor, 'verify') : -1;
    return verify < 0 ? giveUp(standing.failing) : { ...enter(verify), lastRound: cursor.round };
  };
  const sentBack = outcome.kind === 'changes-requested';

  if (outcome.kind === 'failed') return cursor;
  if (outcome.kind === 'needs-input') return { ...at(outcome.need), asker: cursor.stage };

  switch (cursor.stage) {
    case 'intake':
      return at('locate');
    case 'question':
    case 'candidates':
    case 'scope':
    case 'commands':
    case 'permission':
      return at(cursor.asker ?? 'locate');
    case 'locate':
      return enter(0);
    case 'plan':
      return at('approval');
    case 'approval':
      return sentBack ? at('plan') : enter(cursor.step + 1);
    case 'reproduce':
      return enter(cursor.returnTo ?? cursor.step + 1);
    case 'code':
      if (cursor.follows) return onward();
      // A coder with nothing new to offer ends the loop: the same checks would say the same.
      if (outcome.kind === 'inconclusive') return cursor.round === 1 ? giveUp(true) : endLoop();
      return cursor.task + 1 < standing.tasks ? { ...cursor, task: cursor.task + 1 } : onward();
    case 'verify':
    case 'review': {
      const tester = chain.steps.findIndex(({ role }) => role === 'tester');
      if (sentBack && cursor.stage === 'verify' && standing.testAtFault && tester >= 0)
        return { ...enter(tester), returnTo: cursor.step };
      if (!sentBack && cursor.stage === 'verify' && standing.hasGaps && tester >= 0) return at('strengthen');
      const target = chain.steps.findIndex(({ id }) => id === chain.steps[cursor.step]?.loopTo);
      if (!sentBack || target < 0) return onward();
      return cursor.round < cursor.lastRound ? { ...enter(target), round: cursor.round + 1 } : endLoop();
    }
    case 'strengthen':
      return outcome.kind === 'passed' ? at('verify') : onward();
    case 'recheck':
      return at('delivery');
    case 'delivery': {
      if (!sentBack) return at('recheck');
      const round = cursor.round + 1;
      if (toCoder.stage !== 'code') return { ...at('strengthen'), round, lastRound: round };
      return { ...toCoder, round, lastRound: round, lastCandidate: cursor.candidate };
    }
  }
}
