import { z } from 'zod';

/** What fixes a problem. The editor shows it as a button; the message alone must be enough in a terminal. */
export const Remedy = z.discriminatedUnion('action', [
  z.object({ action: z.literal('chooseModel') }),
  z.object({ action: z.literal('setKey'), provider: z.string() }),
  z.object({ action: z.literal('signIn'), host: z.string() }),
  z.object({ action: z.literal('startServer'), provider: z.string() }),
  z.object({ action: z.literal('installModel'), model: z.string() }),
  z.object({ action: z.literal('raiseCap'), cap: z.enum(['dollars', 'minutes']) }),
]);
export type Remedy = z.infer<typeof Remedy>;

export const REMEDY_LABELS: Record<Remedy['action'], string> = {
  chooseModel: 'Choose Model',
  setKey: 'Set API Key',
  signIn: 'Sign In',
  startServer: 'Start Server',
  installModel: 'Install Model',
  raiseCap: 'Raise Cap',
};

export const Problem = z.object({
  /** `input`: the user gave something unusable. `failure`: the work went wrong. */
  kind: z.enum(['input', 'failure']),
  message: z.string(),
  remedy: Remedy.optional(),
});
export type Problem = z.infer<typeof Problem>;

/** An error whose message names the cause and the remedy, and can be shown as it is. */
export class ProblemError extends Error {
  constructor(
    readonly problem: Problem,
    options?: ErrorOptions,
  ) {
    super(problem.message, options);
  }
}

export const badInput = (message: string, remedy?: Remedy) =>
  new ProblemError({ kind: 'input', message, ...(remedy && { remedy }) });

export const failure = (message: string, remedy?: Remedy) =>
  new ProblemError({ kind: 'failure', message, ...(remedy && { remedy }) });

/** As Node and SQLite say it. */
const FULL_DISK = /^ENOSPC: no space|^database or disk is full/;

export function problemOf(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  const message = error instanceof Error ? error.message : String(error);
  if (!FULL_DISK.test(message)) return { kind: 'failure', message };
  return {
    kind: 'failure',
    message: `The disk is full. Free some space, then try again or resume the job. (${message})`,
  };
}
