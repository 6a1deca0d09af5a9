import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { fetchUntil } from '../http';

const ErrorJson = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

/** A server's answer with an error status, in its own words. */
export class ServerError extends Error {
  /** How long it asks us to wait. */
  readonly afterSeconds: number | undefined;

  constructor(
    readonly status: number,
    message: string,
    headers?: Headers,
  ) {
    super(message);
    const after = headers?.get('retry-after') || NaN;
    const seconds = Number.isNaN(Number(after))
      ? (Date.parse(String(after)) - Date.now()) / 1000
      : Number(after);
    this.afterSeconds = Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
  }
}

/** An error that a server sends in a stream that began well. */
export class StreamError extends Error {}

/** What a proxy, a sign-in page or another program on that port sends, often with the status 200. */
export class WebPage extends Error {}

/** Left to read a page as a stream, the clients would take it for an empty reply. */
export function rejectingWebPages(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const response = await send(input, init);
    if (!response.ok) return response;
    let start = '';
    const checked = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        start ||= new TextDecoder().decode(chunk).trim();
        if (start.startsWith('<')) throw new WebPage();
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(checked), response);
  };
}

export function errorIn(message: unknown): string | undefined {
  const error = ErrorJson.safeParse(message).data?.error;
  return typeof error === 'string' ? error : error?.message;
}

/** A `fetch` that throws on an error status. Left to see one, Ollama's client would write to standard output. */
export function fetchOrThrow(signal: AbortSignal): typeof fetch {
  return async (input, init) => {
    const response = await rejectingWebPages(fetchUntil(signal))(input, init);
    if (response.ok) return response;
    const text = await response.text();
    throw new ServerError(response.status, errorIn(parse(text)) ?? text, response.headers);
  };
}
