import type { Octokit } from '@octokit/rest';
import { z } from 'zod';
import type { ForgeRepository } from '../../domain/forge';
import type { ForgeConnection } from '../connection';
import { ForgeError } from '../errors';
import { allPages, linksToNext, PAGE_SIZE } from '../pages';

/** As GitHub's reference writes it: `GET /repos/{owner}/{repo}/issues`. */
export type ApiRoute = `${'GET' | 'POST' | 'PATCH' | 'PUT'} /${string}`;
type Parameters = Record<string, unknown>;

const quiet = () => undefined;

export const inPath = ({ owner, repo }: ForgeRepository) => ({ owner, repo });

/** GitHub's API, with its replies parsed. */
export class GitHubApi {
  private constructor(
    readonly connection: ForgeConnection,
    private readonly octokit: Octokit,
  ) {}

  static async open(connection: ForgeConnection): Promise<GitHubApi> {
    const { Octokit } = await import('@octokit/rest');
    const { server, token: auth, fetch } = connection;
    const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };
    const options = { baseUrl: server.api, auth, userAgent: 'fixwright', log, request: { fetch, log } };
    return new GitHubApi(connection, new Octokit(options));
  }

  async request<Value>(route: ApiRoute, parameters: Parameters, schema: z.ZodType<Value>): Promise<Value> {
    return this.connection.parse(schema, (await this.send(route, parameters)).data);
  }

  /** One page of a list. For a list inside an object, such as a search's, `schema` picks it out. */
  async page<Item>(route: ApiRoute, parameters: Parameters, schema: z.ZodType<Item[]>, page = 1) {
    const { data, headers } = await this.send(route, { per_page: PAGE_SIZE, ...parameters, page });
    return { items: this.connection.parse(schema, data), hasMore: linksToNext(headers.link) };
  }

  list<Item>(route: ApiRoute, parameters: Parameters, schema: z.ZodType<Item[]>, most?: number) {
    return allPages((page) => this.page(route, parameters, schema, page), most);
  }

  async graphql<Value>(query: string, variables: Parameters, schema: z.ZodType<Value>): Promise<Value> {
    const baseUrl = this.connection.server.api.replace(/\/api\/v3$/, '/api');
    return (await this.request('POST /graphql', { baseUrl, query, variables }, z.object({ data: schema })))
      .data;
  }

  private send(
    route: ApiRoute,
    parameters: Parameters,
  ): Promise<{ data: unknown; headers: { link?: string } }> {
    return this.octokit.request<string>(route, parameters).catch((error: unknown) => {
      this.connection.options.signal?.throwIfAborted();
      throw error instanceof Error && error.cause instanceof ForgeError ? error.cause : error;
    });
  }
}
