import type { ProblemError } from '../../domain/problem';
import { connectionFailure } from '../http';
import { RefusedPart, TemporaryProblem } from '../retry';
import { ServerError, StreamError } from './server-error';

/** LM Studio says it inside a stream that began well. */
export const OVERFLOW = /context (length|size|window)|\bn_ctx\b/i;

/** In the words of Ollama, llama.cpp, vLLM, OpenRouter, Groq, Anthropic and OpenAI. */
const REFUSED_PARTS: [RefusedPart['part'], RegExp][] = [
  ['call', /(?:error parsing|failed to parse) tool call|failed to call a function|tool call validation/i],
  [
    'tools',
    /support (?:tool|function)|(?:tool|function)[^.]{0,40}(?:not (?:supported|enabled|permitted)|unsupported|requires --)|(?:unsupported|unrecognized|unknown)[^.]{0,40}\btools\b/i,
  ],
  [
    'reasoning',
    /signature|thinking`? block|encrypted.content|reasoning_(?:content|details)|type 'reasoning'/i,
  ],
];
const SPENT = /insufficient.quota|exceeded your current quota|spend.limit|credit balance/i;
const BROKEN = ['connection closed', 'ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN'];

function retryOf(provider: string, error: Error): TemporaryProblem['retry'] | undefined {
  const { status = 0, afterSeconds } = error instanceof ServerError ? error : {};
  const inStream = error instanceof StreamError ? error.message : '';
  if (status === 429 || /rate.limit/i.test(inStream))
    return { kind: 'busy', reason: `"${provider}" is at its rate limit`, afterSeconds };
  if (status === 503 || status === 529 || /overloaded/i.test(inStream))
    return { kind: 'busy', reason: `"${provider}" is overloaded`, afterSeconds };
  if (status === 408 || status === 409 || (status >= 500 && status !== 501) || inStream)
    return { kind: 'error', reason: `"${provider}" failed${status ? ` (${status})` : ''}`, afterSeconds };
  if (BROKEN.includes(connectionFailure(error) ?? ''))
    return { kind: 'error', reason: `The connection to "${provider}" was lost` };
  return undefined;
}

/** Marks a problem that waiting, or asking in another way, may get past. */
export function withRecovery(described: ProblemError, provider: string, error: unknown): ProblemError {
  if (!(error instanceof Error) || OVERFLOW.test(error.message) || SPENT.test(error.message))
    return described;
  const retry = retryOf(provider, error);
  const isAnswer = error instanceof ServerError || error instanceof StreamError;
  const [part] = REFUSED_PARTS.find(([, words]) => words.test(error.message)) ?? [];
  if (part && isAnswer && retry?.kind !== 'busy') return new RefusedPart(described.problem, part);
  return retry ? new TemporaryProblem(described.problem, retry) : described;
}
