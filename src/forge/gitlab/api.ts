import type { Gitlab } from '@gitbeaker/core';
import type { FormattedResponse, RequestOptions } from '@gitbeaker/requester-utils';
import { z } from 'zod';
import type { ForgeConnection } from '../connection';
import { unless } from '../errors';
import { allPages, PAGE_SIZE, type Page } from '../pages';

/** Only so does the library return one page, and say whether more follow. */
interface Paging {
  page: number;
  perPage: number;
  showExpanded: true;
}
type Read = (paging: Paging) => Promise<unknown>;

export const ACCESS = { reporter: 20, developer: 30 };

async function send(
  { fetch }: ForgeConnection,
  endpoint: string,
  options: RequestOptions,
): Promise<FormattedResponse> {
  const { prefixUrl = '', searchParams, method, headers, body } = options;
  const url = `${prefixUrl.replace(/\/?$/, '/')}${endpoint}${searchParams ? `?${searchParams}` : ''}`;
  const response = await fetch(url, { method, headers, body });
  const isJson = response.headers.get('content-type')?.startsWith('application/json');
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: isJson
      ? ((await response.json().catch(() => null)) as FormattedResponse['body'])
      : await response.text(),
  };
}

/** GitLab's API, with its replies parsed. */
export class GitLabApi {
  private constructor(
    readonly connection: ForgeConnection,
    readonly gitlab: Gitlab,
  ) {}

  static async open(connection: ForgeConnection): Promise<GitLabApi> {
    const [{ Gitlab }, { createRequesterFn }] = await Promise.all([
      import('@gitbeaker/core'),
      import('@gitbeaker/requester-utils'),
    ]);
    const requesterFn = createRequesterFn(
      (_resource, options) => Promise.resolve(options),
      (endpoint, options = {}) => send(connection, endpoint, options),
    );
    const { server, token } = connection;
    // As a bearer's, a token is not passed on by a redirect to another host. In GitLab's own header it would be.
    const options = { host: server.pages, requesterFn, rateLimits: {}, queryTimeout: null };
    return new GitLabApi(connection, new Gitlab(token ? { ...options, oauthToken: token } : options));
  }

  async one<Value>(reply: Promise<unknown>, schema: z.ZodType<Value>): Promise<Value> {
    return this.connection.parse(schema, await reply);
  }

  async page<Item>(read: Read, item: z.ZodType<Item>, page = 1): Promise<Page<Item>> {
    const schema = z.object({
      data: z.array(item),
      paginationInfo: z.object({ next: z.number().nullable() }),
    });
    const { data, paginationInfo } = await this.one(
      read({ page, perPage: PAGE_SIZE, showExpanded: true }),
      schema,
    );
    return { items: data, hasMore: paginationInfo.next !== null };
  }

  list<Item>(read: Read, item: z.ZodType<Item>, most?: number): Promise<Item[]> {
    return allPages((page) => this.page(read, item, page), most);
  }

  user() {
    return this.one(this.gitlab.Users.showCurrentUser(), z.object({ id: z.int(), username: z.string() }));
  }

  /** A user's role in a project, also through its groups; 0 for none. */
  async accessOf(project: string, user: number): Promise<number> {
    const member = this.gitlab.ProjectMembers.show(project, user, { includeInherited: true });
    return this.one(member, z.object({ access_level: z.int() })).then(
      (one) => one.access_level,
      unless([403, 404], 0),
    );
  }
}
