import { z } from 'zod';
import { Problem } from '../problem';

/** Something that the coder should change. */
export const Note = z.object({
  from: z.enum(['reviewer', 'tests', 'user']),
  text: z.string(),
  path: z.string().optional(),
  line: z.int().min(1).optional(),
});
export type Note = z.infer<typeof Note>;

/** What can pass a gate in the user's place. */
export const AutoApprover = z.enum(['stack', 'schedule']);
export type AutoApprover = z.infer<typeof AutoApprover>;

export const Need = z.enum(['question', 'candidates', 'scope', 'commands', 'permission']);
export type Need = z.infer<typeof Need>;

export const Outcome = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('passed'), by: AutoApprover.optional() }),
  z.object({ kind: z.literal('changes-requested'), notes: z.array(Note).min(1) }),
  z.object({ kind: z.literal('inconclusive'), reason: z.string() }),
  z.object({ kind: z.literal('needs-input'), need: Need }),
  z.object({ kind: z.literal('failed'), problem: Problem }),
]);
export type Outcome = z.infer<typeof Outcome>;

export const PASSED: Outcome = { kind: 'passed' };
