import { isIP } from 'node:net';
import type { RequestInit } from 'undici';

/** Whether an address is this machine or the user's own network. */
export function isPrivate(url: string): boolean {
  const host = new URL(url).hostname.replaceAll(/[[\]]/g, '');
  if (isIP(host) === 6) return /^(::1$|f[cd]..:|fe80:)/.test(host);
  if (isIP(host) === 4)
    return /^(127|10|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\./.test(host);
  return !host.includes('.') || /\.(localhost|local|lan|internal|home\.arpa)$/.test(host);
}

export const isLoopback = (url: string) =>
  /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

export interface ProxySettings {
  url?: string;
  /** Hosts that are reached directly, as in NO_PROXY. */
  exceptions?: string;
}

let proxySettings = (): ProxySettings => ({});

/** Lets a host's own settings go before the environment's, for the whole process. They are read at each request. */
export function followProxySettings(read: () => ProxySettings): void {
  proxySettings = read;
}

/** Ends only by its signal. Addresses outside the user's network go through the proxy. */
export async function request(url: string, init: RequestInit & { signal: AbortSignal }) {
  const { send } = await import('./http-client');
  return send(url, init, isPrivate(url) ? undefined : proxySettings());
}

const MAX_RESPONSE_BYTES = 32 * 2 ** 20;

/** A `fetch` for a client library: tied to one signal, and bounded against a server that never stops. */
export function fetchUntil(signal: AbortSignal): typeof globalThis.fetch {
  return async (input, init) => {
    const response = await request(input instanceof Request ? input.url : input.toString(), {
      ...(init as RequestInit),
      signal: init?.signal ? AbortSignal.any([signal, init.signal]) : signal,
    });
    let bytes = 0;
    const bounded = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        bytes += chunk.length;
        if (bytes > MAX_RESPONSE_BYTES) throw new Error('The response did not end.');
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(bounded), {
      status: response.status,
      statusText: response.statusText,
      headers: [...response.headers],
    });
  };
}

/** The reason that a connection failed, or undefined when the error is of another kind. */
export function connectionFailure(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if (error.name === 'TimeoutError') return 'no answer in time';
  // The disk's errors have codes too.
  if ('path' in error || ('code' in error && error.code === 'ENOSPC')) return undefined;
  if ('code' in error && typeof error.code === 'string' && !error.code.startsWith('ERR_INVALID'))
    return error.code === 'UND_ERR_SOCKET' ? 'connection closed' : error.code;
  return connectionFailure(error.cause);
}
