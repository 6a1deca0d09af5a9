import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { fullName, forgeTerms, type ForgeRepository } from '../domain/forge';
import { failure } from '../domain/problem';
import { fetchUntil } from '../models/http';
import { errorResponseOf, forgeErrorOf, secondsToWait, unreachable } from './errors';
import type { ForgeServer } from './servers';

export interface ConnectionOptions {
  signal?: AbortSignal | undefined;
  /** The longest wait for a rate limit; a longer one is an error that says when to try again. */
  maxWaitSeconds?: number | undefined;
}

const REQUEST_MILLISECONDS = 30_000;
const FORK_MILLISECONDS = 120_000;
const TRIES = 3;

/** What the forges' client libraries send their requests through, so that all wait, retry and fail alike. */
export class ForgeConnection {
  constructor(
    readonly server: ForgeServer,
    readonly token: string | undefined,
    private readonly signInAdvice: string,
    readonly options: ConnectionOptions = {},
  ) {}

  /** Resolves only to a success whose body has all arrived. Any other end is a `ForgeError`. */
  readonly fetch: typeof globalThis.fetch = async (input, init) => {
    const { signal, maxWaitSeconds = 60 } = this.options;
    const url = input instanceof Request ? input.url : input.toString();
    for (let tries = 1; ; tries++) {
      const { response, text } = await this.send(url, init);
      if (response.ok) return new Response(text || null, response);
      const failed = errorResponseOf(response, text);
      // A write that ended in a server error may have happened, so only reads are repeated then.
      const isTransient = failed.status >= 500 && (init?.method ?? 'GET') === 'GET';
      const wait = isTransient ? tries / 4 : secondsToWait(failed);
      if (wait === undefined || !(wait <= maxWaitSeconds) || tries === TRIES) {
        const { server, token, signInAdvice } = this;
        const subject = this.subjectOf(url);
        throw forgeErrorOf(failed, {
          host: server.host,
          subject,
          signedIn: token !== undefined,
          signInAdvice,
        });
      }
      await sleep(wait * 1000, undefined, { signal });
    }
  };

  parse<Value>(schema: z.ZodType<Value>, data: unknown): Value {
    const parsed = schema.safeParse(data);
    if (parsed.success) return parsed.data;
    const { name } = forgeTerms(this.server.kind);
    throw failure(
      `${this.server.api} did not answer as ${name} does. Check that it is the address of ${name}'s API.`,
    );
  }

  /** A forge makes a fork in the background. */
  async waitForFork(fork: ForgeRepository, isReady: () => Promise<boolean>): Promise<ForgeRepository> {
    for (let wait = 250; wait < FORK_MILLISECONDS; wait *= 2) {
      if (await isReady()) return fork;
      await sleep(wait, undefined, { signal: this.options.signal });
    }
    throw failure(`${fork.host} is still creating your fork ${fullName(fork)}. Try again in a few minutes.`);
  }

  private async send(url: string, init: RequestInit | undefined) {
    const { signal } = this.options;
    try {
      const response = await fetchUntil(AbortSignal.timeout(REQUEST_MILLISECONDS))(url, { ...init, signal });
      return { response, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      throw unreachable(this.server.host, error);
    }
  }

  /** Such as `acme/shop/issues/7`. */
  private subjectOf(url: string): string {
    const { pathname } = new URL(url);
    return decodeURIComponent(pathname).replace(/^(.*?\/api\/v\d)?\/((repos|projects)\/)?/, '');
  }
}
