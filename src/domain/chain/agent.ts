import { z } from 'zod';
import { agentOf, type Chain } from './chain';
import type { ModelName } from '../model';
import { badInput } from '../problem';
import { READY_MADE_AGENTS } from './ready-made-agents';

/** An external coding agent. It is ready-made or the settings define it; a chain just names it. */
export const Agent = z.strictObject({
  name: z.string().regex(/^[a-z][a-z0-9-]*$/, 'An agent’s name has lower-case letters, digits and hyphens.'),
  command: z.string().trim().min(1),
  args: z.array(z.string()).default([]),
  /** Secret environment variables that it gets; all others are withheld. */
  passEnv: z.array(z.string()).default([]),
  /** What it may do, when it asks, beyond reading, editing and the commands that the user has allowed. */
  allow: z.array(z.enum(['execute', 'fetch'])).default([]),
  /** Where it keeps its sign-in and state. Without them it could not work in the sandbox, so it runs outside. */
  folders: z
    .array(
      z
        .string()
        .regex(
          /^(~|\$\w+|[a-z]:)?[\\/]|^\$\w+$/i,
          'A folder is a full path, or starts with ~/ or a $VARIABLE.',
        ),
    )
    .optional(),
});
export type Agent = z.infer<typeof Agent>;

/** The user's own, and the ready-made ones whose names those leave free. */
export const withReadyMade = (own: Agent[]): Agent[] => [
  ...own,
  ...READY_MADE_AGENTS.filter(({ name }) => !own.some((one) => one.name === name)),
];

/** The agent that `model` names, if it names one. `user` is what chose it, for the message. */
export function agentFor(model: ModelName | undefined, own: Agent[], user = 'The model'): Agent | undefined {
  const name = agentOf(model);
  const agent = withReadyMade(own).find((one) => one.name === name);
  if (agent || name === undefined) return agent;
  const readyMade = READY_MADE_AGENTS.map((one) => one.name).join(', ');
  throw badInput(
    `${user} names the agent "${name}", which is not defined. Add it to the "agents" setting, or choose a model or a ready-made agent: ${readyMade}.`,
    { action: 'chooseModel' },
  );
}

/** The agents of a chain's steps and of the roles' models. Throws if one is not defined. */
export function agentsFor({ steps }: Chain, models: ModelName[], own: Agent[]): Agent[] {
  const ofSteps = steps.flatMap(({ id, model }) => agentFor(model, own, `Step "${id}"`) ?? []);
  return [...new Set([...ofSteps, ...models.flatMap((model) => agentFor(model, own) ?? [])])];
}
