import { z } from 'zod';
import { Chain, Step } from './chain';

export interface ChainProblem {
  /** The index of the step, unless the problem is with the whole chain. */
  step?: number;
  message: string;
}

const Named = z.object({
  steps: z.array(
    z
      .object({ id: z.string().min(1) })
      .optional()
      .catch(undefined),
  ),
});

function describe(issue: z.core.$ZodIssue, inStep: boolean): string {
  const field = issue.path.at(-1);
  if (issue.code === 'unrecognized_keys') {
    const fields = Object.keys(inStep ? Step.shape : Chain.shape).filter((key) => key !== 'name');
    return `"${issue.keys.slice(0, 3).join('", "')}" is not a field; use ${fields.join(', ')}. Addresses and programs belong in the settings.`;
  }
  // Messages of our own are whole sentences.
  if (issue.message.endsWith('.')) return issue.message;
  return `${issue.message}${typeof field === 'string' ? ` for "${field}"` : ''}.`;
}

/** Checks a chain before it is saved or run. Each problem names its step. */
export function checkChain(value: unknown): { chain?: Chain; problems: ChainProblem[] } {
  const { data, error } = Chain.safeParse(value);
  const named = Named.safeParse(value).data?.steps ?? [];
  const problems = (error?.issues ?? []).map((issue): ChainProblem => {
    const step = issue.path[1];
    if (typeof step !== 'number') return { message: describe(issue, false) };
    if (issue.code === 'custom') return { step, message: issue.message };
    const id = named[step]?.id.slice(0, 40);
    return { step, message: `Step ${id ? `"${id}"` : step + 1}: ${describe(issue, true)}` };
  });
  return { chain: data, problems };
}

export const describeChainProblems = (problems: ChainProblem[]): string =>
  problems
    .slice(0, 5)
    .map(({ message }) => message)
    .join(' ');
