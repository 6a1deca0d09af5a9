import { existsSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { z } from 'zod';
import { Proof } from '../../../src/domain/proof/proof';
import { Measurement } from '../../../src/domain/proof/strength';
import { readLines } from './lines';

/** One run of `prove`. */
export const Outcome = z.object({
  /** `error`: it gave no proof. */
  result: z.enum([...Proof.shape.result.options, 'error']),
  reason: z.string(),
  milliseconds: z.number(),
  /** The part of that time that went to building and installing. */
  compiling: z.number(),
  /** Absent where it cannot be measured. */
  megabytes: z.number().optional(),
  /** What differs in the checkout afterwards. */
  disturbed: z.array(z.string()),
});
export type Outcome = z.infer<typeof Outcome>;

const DeveloperTime = z.object({
  milliseconds: z.number(),
  /** They were still running when they had taken as long as Fixwright. */
  stopped: z.boolean(),
  failed: z.array(z.string()),
});
export type DeveloperTime = z.infer<typeof DeveloperTime>;

const Measured = z.object({ id: z.string(), outcome: Outcome });
export const Result = z.discriminatedUnion('measure', [
  Measured.extend({ measure: z.literal('proven'), accepted: Outcome.optional() }),
  Measured.extend({ measure: z.literal('without-fix') }),
  Measured.extend({ measure: z.literal('with-break') }),
  Measured.extend({ measure: z.literal('strength'), measured: Measurement }),
  Measured.extend({ measure: z.literal('one-case'), measured: Measurement }),
  Measured.extend({
    measure: z.literal('executed'),
    first: z.object({ without: z.boolean(), with: z.boolean(), hasLines: z.boolean() }),
  }),
  Measured.extend({ measure: z.literal('time'), developer: DeveloperTime }),
]);
export type Result = z.infer<typeof Result>;
export type Measure = Result['measure'];

export const readResults = async (file: string) =>
  existsSync(file) ? readLines(file, Result, 'a result') : [];

export const appendResult = (file: string, result: Result) => appendFile(file, `${JSON.stringify(result)}\n`);

/** A later result replaces an earlier one. */
export const latest = <M extends Measure>(results: Result[], id: string, measure: M) =>
  results.findLast((one): one is Extract<Result, { measure: M }> => one.id === id && one.measure === measure);

export const outcomesOf = (result: Result): Outcome[] =>
  result.measure === 'proven' && result.accepted ? [result.outcome, result.accepted] : [result.outcome];

export const isFinished = (result: Result | undefined) =>
  result !== undefined && outcomesOf(result).every((outcome) => outcome.result !== 'error');
