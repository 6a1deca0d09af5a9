import { z } from 'zod';
import { ModelName } from './model';

export const StepRole = z.enum(['planner', 'tester', 'coder', 'verify', 'reviewer']);
export type StepRole = z.infer<typeof StepRole>;

export const Step = z.object({
  id: z.string().min(1),
  role: StepRole,
  /** Replaces the role's model for this step. */
  model: ModelName.optional(),
  /** The earlier step that gets the work back when this one requests changes. */
  loopTo: z.string().optional(),
});
export type Step = z.infer<typeof Step>;

export const Chain = z
  .object({
    name: z.string().min(1),
    steps: z.array(Step).min(1).max(8),
    maxRounds: z.int().min(1).max(10),
    /** How often the coder may start afresh when its rounds end with tests failing. */
    maxCandidates: z.int().min(1).max(10).default(1),
  })
  .superRefine(({ steps }, context) => {
    const refuse = (message: string) => context.addIssue({ code: 'custom', message });
    if (!steps.some((step) => step.role === 'coder')) refuse('A chain needs a coder step.');
    steps.forEach((step, index) => {
      const earlier = steps.slice(0, index);
      if (earlier.some(({ id }) => id === step.id)) refuse(`Two steps are named "${step.id}". Rename one.`);
      if (step.loopTo !== undefined && !earlier.some(({ id }) => id === step.loopTo)) {
        refuse(`Step "${step.id}" loops to "${step.loopTo}", which is not an earlier step.`);
      }
    });
  });
export type Chain = z.infer<typeof Chain>;

export const DEFAULT_CHAIN: Chain = {
  name: 'default',
  maxRounds: 3,
  maxCandidates: 3,
  steps: [
    { id: 'plan', role: 'planner' },
    { id: 'reproduce', role: 'tester' },
    { id: 'code', role: 'coder' },
    { id: 'verify', role: 'verify', loopTo: 'code' },
    { id: 'review', role: 'reviewer', loopTo: 'code' },
  ],
};
