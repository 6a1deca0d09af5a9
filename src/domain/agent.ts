import { z } from 'zod';

/** An external coding agent. Only the settings define one; a chain just names it. */
export const Agent = z.strictObject({
  name: z.string().regex(/^[a-z][a-z0-9-]*$/, 'An agent’s name has lower-case letters, digits and hyphens.'),
  command: z.string().trim().min(1),
  args: z.array(z.string()).default([]),
  /** Secret environment variables that it gets; all others are withheld. */
  passEnv: z.array(z.string()).default([]),
  /** What it may do, when it asks, beyond reading, editing and the commands that the user has allowed. */
  allow: z.array(z.enum(['execute', 'fetch'])).default([]),
});
export type Agent = z.infer<typeof Agent>;
