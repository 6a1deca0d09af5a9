import { z } from 'zod';
import { fetchUntil } from '../http';
import { errorIn, ServerError, rejectingWebPages, StreamError } from './server-error';

/** The job's own cap on time ends a silent request; the clients' limits would end it too soon. */
export const NO_LIMIT_MILLISECONDS = 24 * 3_600_000;

/** For Anthropic's and OpenAI's clients, which are built alike. Their own retries would wait in silence, for hours. */
export const clientOptions = (signal: AbortSignal) =>
  ({
    fetch: rejectingWebPages(fetchUntil(signal)),
    timeout: NO_LIMIT_MILLISECONDS,
    maxRetries: 0,
    logLevel: 'off',
  }) as const;

const ClientError = z.object({
  status: z.number().optional(),
  headers: z.instanceof(Headers).optional(),
  error: z.unknown().optional(),
  type: z.string().nullish().catch(undefined),
  message: z.string(),
});

/** What the server said, if one of those clients threw for that; otherwise the error itself. */
export function serverErrorIn(thrown: unknown): unknown {
  const { status, headers, error, type, message } = ClientError.safeParse(thrown).data ?? {};
  const words = errorIn(error) ?? errorIn({ error }) ?? message ?? '';
  if (status) return new ServerError(status, words, headers);
  return error ? new StreamError(type ? `${words} (${type})` : words) : thrown;
}

/** Undefined where a server does not have the route. */
export const unlessAbsent = <Result>(answer: Promise<Result>) =>
  answer.catch((error: unknown) => {
    const serverError = serverErrorIn(error);
    if (serverError instanceof ServerError && [404, 405, 501].includes(serverError.status)) return undefined;
    throw error;
  });
