import { z } from 'zod';
import { Risk } from '../domain/job/plan';
import { Problem } from '../domain/problem';
import { Proof } from '../domain/proof/proof';

/** Prove My Changes. It holds at most one of `activity`, `problem` and `result`. */
export const ChangeScreen = z.object({
  kind: z.literal('change'),
  repository: z.string(),
  title: z.string(),
  /** What the running proof is doing. */
  activity: z.string().optional(),
  problem: Problem.optional(),
  result: z
    .object({
      proof: Proof,
      base: z.string(),
      changedFiles: z.int(),
      risks: z.array(Risk),
      isStale: z.boolean(),
      untestedPaths: z.array(z.string()),
    })
    .optional(),
});

const plain = { parameters: z.object({}), result: z.void() };

export const CHANGE_METHODS = {
  proveAgain: plain,
  cancelProof: plain,
  writeMissingTests: plain,
  acceptTestChange: { parameters: z.object({ id: z.string() }), result: z.void() },
};

export const titleOfChange = (base: string) =>
  base === 'HEAD' ? 'Uncommitted changes' : `Changes since ${base}`;
