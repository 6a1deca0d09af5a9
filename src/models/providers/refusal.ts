import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { fetchUntil } from '../http';

const Fault = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

/** A server's answer with an error status, in its own words. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function faultIn(message: unknown): string | undefined {
  const error = Fault.safeParse(message).data?.error;
  return typeof error === 'string' ? error : error?.message;
}

/** A `fetch` that throws a refusal. Left to see one, Ollama's client would write to standard output. */
export function fetchOrRefusal(signal: AbortSignal): typeof fetch {
  return async (input, init) => {
    const response = await fetchUntil(signal)(input, init);
    if (response.ok) return response;
    const text = await response.text();
    throw new Refusal(response.status, faultIn(parse(text)) ?? text);
  };
}
