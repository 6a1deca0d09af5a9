import { z } from 'zod';
import type { Chain, Step, StepRole } from '../chain/chain';

/**
 * Two are no steps of the chain. `strengthen` lends a weak proof to the tester, from verify.
 * `recheck` runs tests at the user's request, from delivery.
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

/** The index of the first step with this role, or -1. */
export const stepWith = ({ steps }: Chain, role: StepRole): number =>
  steps.findIndex((step) => step.role === role);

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
