import { z } from 'zod';
import { ModelName, splitModelName } from '../model';
import { isVariable, namesIn, VARIABLES } from './template';

export const MAX_STEPS = 8;
export const MAX_ROUNDS = 10;
const LONGEST_PROMPT = 8000;

export const StepRole = z.enum(['planner', 'tester', 'coder', 'verify', 'reviewer'], {
  error: 'The role must be planner, tester, coder, verify or reviewer.',
});
export type StepRole = z.infer<typeof StepRole>;

/** It is also a file's name, on every platform. */
export const ChainName = z
  .string()
  .regex(
    /^(?!(con|prn|aux|nul|com\d|lpt\d)$)[\p{Ll}\p{Lo}\d][\p{Ll}\p{Lo}\p{M}\d_ -]{0,39}(?<! )$/u,
    'A chain’s name has up to 40 lower-case letters, digits, spaces and hyphens.',
  );

const between = (most: number, what: string) => {
  const error = `${what} must be a whole number from 1 to ${most}.`;
  return z.int({ error }).min(1, error).max(most, error);
};
const MINUTES = 'The time-out must be a number of minutes above 0, and a day at most.';

export const Step = z.strictObject({
  id: z.string().trim().min(1, 'A step needs a name.').max(40, 'A step’s name has 40 characters at most.'),
  role: StepRole,
  /** Replaces the role's model for this step. `agent:NAME` is an external agent. */
  model: ModelName.optional(),
  /** The longest that one attempt may take. */
  timeoutMinutes: z.number(MINUTES).positive(MINUTES).max(1440, MINUTES).optional(),
  /** A template. It joins the role's own prompt, which holds the code and the form of the reply. */
  prompt: z.string().max(LONGEST_PROMPT, `A prompt has ${LONGEST_PROMPT} characters at most.`).optional(),
  /** Absent: as is usual for the role. */
  readOnly: z.boolean().optional(),
  /** The earlier step that gets the work back when this one requests changes. */
  loopTo: z.string().optional(),
});
export type Step = z.infer<typeof Step>;

export const writes = (role: StepRole) => role === 'coder' || role === 'tester';
export const judges = (role: StepRole) => role === 'verify' || role === 'reviewer';
export const isReadOnly = ({ role, readOnly }: Step) => readOnly ?? !writes(role);

export const AGENT_PROVIDER = 'agent';

/** The external agent that `model` names, if it names one. */
export function agentOf(model: ModelName | undefined): string | undefined {
  const named = model === undefined ? undefined : splitModelName(model);
  return named?.provider === AGENT_PROVIDER ? named.name : undefined;
}

function* placeProblems({ id, role }: Step, earlier: Step[]): Generator<string> {
  const follows = (other: StepRole) => earlier.some((step) => step.role === other);
  if (earlier.some((step) => step.id === id)) yield `Two steps are named "${id}". Rename one.`;
  if (role === 'planner' && earlier.length > 0)
    yield `Step "${id}" plans, which only the first step can do. Move or remove it.`;
  if (role === 'tester' && follows('tester')) yield `Step "${id}" is a second tester. Remove it.`;
  if (role === 'tester' && follows('coder'))
    yield `Step "${id}" writes a test that must fail first. Move it before the coder.`;
  if (judges(role) && !follows('coder')) yield `Step "${id}" has no change to judge. Put a coder before it.`;
}

function* loopProblems({ id, role, loopTo }: Step, earlier: Step[], all: Step[]): Generator<string> {
  if (loopTo === undefined) return;
  const loops = `Step "${id}" loops to "${loopTo}"`;
  const target = earlier.find((step) => step.id === loopTo);
  if (!all.some((step) => step.id === loopTo))
    yield `${loops}, but no step has that name. The steps are ${all.map((step) => step.id).join(', ')}.`;
  else if (!target) yield `${loops}, which is not an earlier step.`;
  else if (!judges(role)) yield `${loops}, but only a reviewer or verify can send work back.`;
  else if (target.role !== 'coder') yield `${loops}, but only a coder can take work back.`;
}

function* fieldProblems({ id, role, model, prompt, readOnly }: Step): Generator<string> {
  if (role === 'verify' && (model ?? prompt) !== undefined)
    yield `Step "${id}" only runs tests, so it takes no model or prompt.`;
  if (readOnly && writes(role)) yield `Step "${id}" is a ${role}, which cannot be read-only.`;
  const known = Object.keys(VARIABLES).map((name) => `$${name}`);
  for (const name of namesIn(prompt ?? '').filter((one) => !isVariable(one)))
    yield `Step "${id}" uses $${name}, which is not one of ${known.join(', ')}. Write $$ for a dollar sign.`;
}

/** A job's own chain need not be one that a user could save. */
export const JobChain = z.strictObject({
  name: ChainName,
  steps: z
    .array(Step, 'A chain needs a list of "steps".')
    .max(MAX_STEPS, `A chain has ${MAX_STEPS} steps at most.`),
  maxRounds: between(MAX_ROUNDS, 'The number of rounds'),
  /** How often the coder may start over when its rounds end with tests failing. */
  maxCandidates: between(10, 'The number of candidates').default(1),
});

export const Chain = JobChain.superRefine(({ steps }, context) => {
  if (steps.length > MAX_STEPS) return;
  if (!steps.some((step) => step.role === 'coder')) {
    context.addIssue({ code: 'custom', message: 'A chain needs a coder step.' });
    return;
  }
  steps.forEach((step, index) => {
    const earlier = steps.slice(0, index);
    const problems = [
      ...placeProblems(step, earlier),
      ...loopProblems(step, earlier, steps),
      ...fieldProblems(step),
    ];
    for (const message of problems) context.addIssue({ code: 'custom', message, path: ['steps', index] });
  });
});
export type Chain = z.infer<typeof Chain>;

export const agentsOf = ({ steps }: Pick<Chain, 'steps'>, models: ModelName[] = []): string[] => [
  ...new Set([...models, ...steps.map(({ model }) => model)].flatMap((model) => agentOf(model) ?? [])),
];

/** The models that its steps name in place of their roles'. */
export const ownModelsOf = ({ steps }: Pick<Chain, 'steps'>): ModelName[] =>
  steps.flatMap(({ model }) => (model === undefined || agentOf(model) ? [] : [model]));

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

/** That of a job which adds tests to a change of the user's. It is the only one with no coder. */
export const MISSING_TESTS_CHAIN: Chain = {
  name: 'missing tests',
  maxRounds: 1,
  maxCandidates: 1,
  steps: [
    { id: 'add tests', role: 'tester' },
    { id: 'verify', role: 'verify' },
  ],
};
