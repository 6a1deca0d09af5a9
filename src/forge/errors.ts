import { z } from 'zod';
import { ProblemError, problemOf, type Problem } from '../domain/problem';
import { redact } from '../domain/redact';
import { counted } from '../domain/text';
import { connectionFault } from '../models/http';

/** `status` is absent when no answer came, which is how being offline shows. */
export class GitHubError extends ProblemError {
  constructor(
    problem: Problem,
    readonly status?: number,
  ) {
    super(problem);
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is GitHubError =>
  error instanceof GitHubError && error.status !== undefined && statuses.includes(error.status);

const Detail = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ field: z.string(), code: z.string() }).transform(({ field, code }) => `${field} is ${code}`),
]);

const Refusal = z.object({
  status: z.number(),
  headers: z.record(z.string(), z.coerce.string()),
  data: z
    .object({ message: z.string(), errors: z.array(Detail).catch([]) })
    .catch({ message: '', errors: [] }),
});
export type Refusal = z.infer<typeof Refusal>;

/** Octokit gives status 500 to a broken connection too; only a real answer has a `response`. */
export const refusalOf = (error: unknown) => z.object({ response: Refusal }).safeParse(error).data?.response;

/** How long a rate limit asks us to wait; undefined if the refusal is of another kind. */
export function secondsToWait({ status, headers, data }: Refusal): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (headers['retry-after']) return Number(headers['retry-after']);
  if (headers['x-ratelimit-remaining'] === '0')
    return Math.max(0, Number(headers['x-ratelimit-reset']) - Date.now() / 1000) + 1;
  return status === 429 || /rate limit/i.test(data.message) ? 60 : undefined;
}

interface Circumstances {
  host: string;
  /** What was asked for, such as `acme/shop/issues/7`. */
  subject: string;
  signedIn: boolean;
  signInAdvice: string;
}

function explain(refusal: Refusal, { host, subject, signedIn, signInAdvice }: Circumstances): Problem {
  const { status, data } = refusal;
  const said = redact([data.message, ...data.errors].filter(Boolean).join(': ')).replace(/\.$/, '');
  const wait = secondsToWait(refusal);
  const problem = (kind: Problem['kind'], ...sentences: (string | false)[]) => ({
    kind,
    message: sentences.filter(Boolean).join(' '),
  });
  if (wait !== undefined) {
    const minutes = Math.ceil(wait / 60) || 1;
    return problem(
      'failure',
      `The rate limit of ${host} is used up. Try again in ${counted(minutes, 'minute')}.`,
      !signedIn && `The limit is higher with an account. ${signInAdvice}`,
    );
  }
  if (status === 401)
    return problem(
      'input',
      `${host} ${signedIn ? 'did not accept the token' : 'needs a token'}.`,
      signInAdvice,
    );
  if (status === 403) return problem('input', `${host} denies access to ${subject}: ${said}.`, signInAdvice);
  if (status === 404)
    return problem(
      'input',
      `${host} has no ${subject}, or ${signedIn ? 'your account may not see it' : 'it is private'}.`,
      !signedIn && signInAdvice,
    );
  if (status === 410) return problem('input', `${subject} is gone from ${host}: ${said}.`);
  if (status >= 500) return problem('failure', `${host} is in trouble (status ${status}). Try again later.`);
  return problem('failure', `${host} refused the request: ${said || `status ${status}`}.`);
}

export function gitHubError(error: unknown, circumstances: Circumstances): GitHubError {
  const refusal = refusalOf(error);
  if (refusal) return new GitHubError(explain(refusal, circumstances), refusal.status);
  const cause = connectionFault(error) ?? redact(problemOf(error).message);
  return new GitHubError({
    kind: 'failure',
    message: `${circumstances.host} could not be reached (${cause}). Check your connection and try again.`,
  });
}
