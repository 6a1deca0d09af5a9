import { z } from 'zod';
import { agentOf, type Chain, type Step } from './chain';
import { badInput } from './problem';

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

/** The agent that a step names, if it names one. */
export function agentFor(step: Step, agents: Agent[]): Agent | undefined {
  const name = agentOf(step.model);
  const agent = agents.find((one) => one.name === name);
  if (agent || name === undefined) return agent;
  throw badInput(
    `Step "${step.id}" names the agent "${name}", which is not defined. Add it to the "agents" setting, or give the step a model.`,
    { action: 'chooseModel' },
  );
}

export function checkAgents({ steps }: Chain, agents: Agent[]): void {
  for (const step of steps) agentFor(step, agents);
}
