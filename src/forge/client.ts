import { setTimeout as sleep } from 'node:timers/promises';
import type { Octokit } from '@octokit/rest';
import type { z } from 'zod';
import { failure } from '../domain/problem';
import { fetchUntil } from '../models/http';
import type { ForgeServer } from './access';
import { gitHubError, refusalOf, secondsToWait } from './errors';

/** As GitHub's reference writes it: `GET /repos/{owner}/{repo}/issues`. */
export type Route = `${'GET' | 'POST' | 'PATCH' | 'PUT'} /${string}`;
type Parameters = Record<string, unknown>;

export interface ClientOptions {
  signal?: AbortSignal;
  /** The longest wait for a rate limit; a longer one is an error that says when to try again. */
  patienceSeconds?: number;
}

const REQUEST_MILLISECONDS = 30_000;
const TRIES = 3;
const PAGE_SIZE = 100;
const quiet = () => undefined;

async function makeOctokit(api: string, token: string | undefined, signal?: AbortSignal): Promise<Octokit> {
  const { Octokit } = await import('@octokit/rest');
  const fetch: typeof globalThis.fetch = (url, init) =>
    fetchUntil(AbortSignal.timeout(REQUEST_MILLISECONDS))(url, { ...init, signal });
  const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };
  return new Octokit({ baseUrl: api, auth: token, userAgent: 'fixwright', log, request: { fetch, log } });
}

/** One server's REST API. Replies are parsed, and every failure is a `GitHubError`. */
export class GitHub {
  private octokit?: Promise<Octokit>;

  constructor(
    readonly server: ForgeServer,
    readonly token: string | undefined,
    private readonly signInAdvice: string,
    private readonly options: ClientOptions = {},
  ) {}

  async request<Value>(route: Route, parameters: Parameters, schema: z.ZodType<Value>): Promise<Value> {
    return this.parse(route, schema, (await this.send(route, parameters)).data);
  }

  /** One page of a list. For a list inside an object, such as a search's, `schema` picks it out. */
  async page<Item>(route: Route, parameters: Parameters, schema: z.ZodType<Item[]>, page = 1) {
    const { data, headers } = await this.send(route, { per_page: PAGE_SIZE, ...parameters, page });
    return { items: this.parse(route, schema, data), hasMore: headers.link?.includes('rel="next"') ?? false };
  }

  /** The first `most` items of a list, over as many pages as that takes. */
  async list<Item>(route: Route, parameters: Parameters, schema: z.ZodType<Item[]>, most = 1000) {
    const all: Item[] = [];
    for (let page = 1; page <= Math.ceil(most / PAGE_SIZE); page++) {
      const { items, hasMore } = await this.page(route, parameters, schema, page);
      all.push(...items);
      if (!hasMore) break;
    }
    return all.slice(0, most);
  }

  private parse<Value>(route: Route, schema: z.ZodType<Value>, data: unknown): Value {
    const parsed = schema.safeParse(data);
    if (parsed.success) return parsed.data;
    throw failure(
      `${this.server.api} did not answer ${route} as GitHub does. Check that it is the address of GitHub's API.`,
    );
  }

  private async send(route: Route, parameters: Parameters) {
    const { signal, patienceSeconds = 60 } = this.options;
    const octokit = await (this.octokit ??= makeOctokit(this.server.api, this.token, signal));
    for (let tries = 1; ; tries++) {
      try {
        const reply: { data: unknown; headers: { link?: string } } = await octokit.request<string>(
          route,
          parameters,
        );
        return reply;
      } catch (error) {
        signal?.throwIfAborted();
        const refusal = refusalOf(error);
        // A write that ended in a server error may have happened, so only reads are repeated then.
        const isHiccup = refusal && refusal.status >= 500 && route.startsWith('GET');
        const wait = refusal && (isHiccup ? tries / 4 : secondsToWait(refusal));
        if (wait === undefined || !(wait <= patienceSeconds) || tries === TRIES)
          throw this.explain(error, route, parameters);
        await sleep(wait * 1000, undefined, { signal });
      }
    }
  }

  private explain(error: unknown, route: Route, parameters: Parameters) {
    const subject = route
      .replace(/^\w+ \/(repos\/)?/, '')
      .replace(/\{(\w+)\}/g, (_all, name: string) => String(parameters[name]));
    const { server, token, signInAdvice } = this;
    return gitHubError(error, { host: server.host, subject, signedIn: token !== undefined, signInAdvice });
  }
}
