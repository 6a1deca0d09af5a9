import type { Response } from 'undici';
import type { z } from 'zod';
import { failure } from '../../domain/problem';
import { request } from '../../models/http';
import type { SourcePage } from '../summary';
import { fetchPublic, type Network } from './guard';
import { mainText } from './html';

const MAX_BYTES = 1_000_000;
const USER_AGENT = { 'user-agent': 'Fixwright' };

/** The start of the body, counted after decompression. */
async function startOf(response: Response, charset = 'utf-8'): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    if ((bytes += chunk.length) >= MAX_BYTES) break;
  }
  return new TextDecoder(charset).decode(Buffer.concat(chunks).subarray(0, MAX_BYTES));
}

/** A page at an address from an issue, a package or a search. */
export function readPage(url: string, signal: AbortSignal, network?: Network): Promise<SourcePage> {
  const headers = { ...USER_AGENT, accept: 'text/html, text/markdown, text/plain' };
  const read = async (response: Response): Promise<SourcePage> => {
    if (!response.ok) throw failure(`The server answered ${response.status}`);
    const type = response.headers.get('content-type') ?? '';
    if (!/^text\/|xhtml/i.test(type)) throw failure('Not read: it is not text');
    const body = await startOf(response, /charset="?([\w-]+)/i.exec(type)?.[1]);
    const { title, text } = /html/i.test(type) ? mainText(body) : { title: '', text: body };
    return { title: title || url, url, text };
  };
  return fetchPublic(url, { signal, headers }, read, network);
}

/** Asks a service whose address is built in or set by the user, so it may be on their own network. */
export async function askService<Value>(
  url: URL,
  schema: z.ZodType<Value>,
  signal: AbortSignal,
  explainError: (status: number, body: string) => string | undefined,
): Promise<Value> {
  const response = await request(url.href, {
    signal,
    headers: { ...USER_AGENT, accept: 'application/json' },
  });
  const body = await startOf(response);
  if (!response.ok)
    throw failure(explainError(response.status, body) ?? `The server answered ${response.status}`);
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    throw failure('Its answer could not be read');
  }
}

export function addressOf(base: string, route: string, parameters: Record<string, string>): URL {
  const url = new URL(`${base.replace(/\/+$/, '')}/${route}`);
  url.search = new URLSearchParams(parameters).toString();
  return url;
}
