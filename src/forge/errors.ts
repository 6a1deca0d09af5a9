import { z } from 'zod';
import { ProblemError, problemOf, type Problem } from '../domain/problem';
import { redact } from '../domain/redact';
import { counted } from '../domain/text';
import { connectionFailure } from '../models/http';

/** `status` is absent when no answer came, which is how being offline shows. */
export class ForgeError extends ProblemError {
  constructor(
    problem: Problem,
    readonly status?: number,
  ) {
    super(problem);
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is ForgeError =>
  error instanceof ForgeError && error.status !== undefined && statuses.includes(error.status);

/** For `catch`: these statuses give `value`, and any other error is rethrown. */
export const unless =
  <Value>(statuses: number[], value: Value) =>
  (error: unknown): Value => {
    if (hasStatus(error, ...statuses)) return value;
    throw error;
  };

/** For `catch`: a log may have expired, be too long, or need more rights, and a check is still of use without it. */
export function withoutLog(error: unknown): undefined {
  if (!(error instanceof ProblemError)) throw error;
}

const Detail = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ field: z.string(), code: z.string() }).transform(({ field, code }) => `${field} is ${code}`),
]);
/** GitLab's message may be a list, or a list for each field. */
const Message = z.union([
  z.string(),
  z.array(z.string()).transform((list) => list.join(', ')),
  z.record(z.string(), z.array(z.string())).transform((fields) =>
    Object.entries(fields)
      .map(([field, messages]) => `${field} ${messages.join(', ')}`)
      .join('; '),
  ),
]);
const Said = z
  .object({
    message: Message.catch(''),
    error: z.string().catch(''),
    error_description: z.string().catch(''),
    errors: z.array(Detail).catch([]),
  })
  .transform(({ message, error, error_description, errors }) =>
    [message || error_description || error, ...errors].filter(Boolean).join(': '),
  );

export interface ErrorResponse {
  status: number;
  headers: Record<string, string>;
  said: string;
}

export function errorResponseOf({ status, headers }: Response, text: string): ErrorResponse {
  const response = { status, headers: Object.fromEntries(headers), said: '' };
  try {
    return {
      ...response,
      said: redact(Said.parse(JSON.parse(text)))
        .trim()
        .replace(/\.$/, ''),
    };
  } catch {
    // A proxy's page of HTML says no more than its status.
    return response;
  }
}

/** How long a rate limit asks us to wait; undefined if the error is of another kind. */
export function secondsToWait({ status, headers, said }: ErrorResponse): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (headers['retry-after']) return Number(headers['retry-after']);
  if (headers['x-ratelimit-remaining'] === '0')
    return Math.max(0, Number(headers['x-ratelimit-reset']) - Date.now() / 1000) + 1;
  return status === 429 || /rate limit/i.test(said) ? 60 : undefined;
}

interface RequestContext {
  host: string;
  /** What was asked for, such as `acme/shop/issues/7`. */
  subject: string;
  signedIn: boolean;
  signInAdvice: string;
}

function explain(
  response: ErrorResponse,
  { host, subject, signedIn, signInAdvice }: RequestContext,
): Problem {
  const { status, said } = response;
  const wait = secondsToWait(response);
  const problem = (kind: Problem['kind'], ...sentences: (string | false)[]) => ({
    kind,
    message: sentences.filter(Boolean).join(' '),
    ...(sentences.includes(signInAdvice) && { remedy: { action: 'signIn', host } as const }),
  });
  if (wait !== undefined) {
    const minutes = Math.ceil(wait / 60) || 1;
    return problem(
      'failure',
      `The rate limit of ${host} was exceeded. Try again in ${counted(minutes, 'minute')}.`,
      !signedIn && `The limit is higher with an account. ${signInAdvice}`,
    );
  }
  if (status === 401)
    return problem(
      'input',
      `${host} ${signedIn ? 'did not accept the token' : 'needs a token'}.`,
      signInAdvice,
    );
  if (status === 403)
    return problem('input', `${host} denies access to ${subject}${said && `: ${said}`}.`, signInAdvice);
  if (status === 404)
    return problem(
      'input',
      `${host} has no ${subject}, or ${signedIn ? 'your account may not see it' : 'it is private'}.`,
      !signedIn && signInAdvice,
    );
  if (status === 410) return problem('input', `${subject} no longer exists on ${host}: ${said}.`);
  if (status >= 500)
    return problem('failure', `${host} had a server error (status ${status}). Try again later.`);
  return problem('failure', `${host} refused the request: ${said || `status ${status}`}.`);
}

export const forgeErrorOf = (response: ErrorResponse, context: RequestContext) =>
  new ForgeError(explain(response, context), response.status);

export function unreachable(host: string, error: unknown): ForgeError {
  const cause = connectionFailure(error) ?? redact(problemOf(error).message);
  return new ForgeError({
    kind: 'failure',
    message: `${host} could not be reached (${cause}). Check your connection and try again.`,
  });
}
