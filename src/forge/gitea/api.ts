import type { Api } from 'gitea-js';
import { z } from 'zod';
import type { ForgeConnection } from '../connection';
import { allPages, linksToNext, PAGE_SIZE, type Page } from '../pages';

interface Reply {
  data: unknown;
  headers: Headers;
}
type Read = (paging: { page: number; limit: number }) => Promise<Reply>;

/** The API of Gitea and Forgejo, with its replies parsed. */
export class GiteaApi {
  private constructor(
    readonly connection: ForgeConnection,
    readonly gitea: Api<unknown>,
  ) {}

  static async open(connection: ForgeConnection): Promise<GiteaApi> {
    const { giteaApi } = await import('gitea-js');
    const { server, token, fetch: customFetch } = connection;
    return new GiteaApi(connection, giteaApi(server.pages, { token, customFetch }));
  }

  async one<Value>(reply: Promise<Reply>, schema: z.ZodType<Value>): Promise<Value> {
    return this.connection.parse(schema, (await reply).data);
  }

  /** The server's settings decide how long a page is, and some lists give only their total. */
  async page<Item>(read: Read, schema: z.ZodType<Item[] | null>, page = 1): Promise<Page<Item>> {
    const { data, headers } = await read({ page, limit: PAGE_SIZE });
    const items = this.connection.parse(schema, data ?? undefined) ?? [];
    const isShort = items.length > 0 && page * items.length < Number(headers.get('x-total-count'));
    return { items, hasMore: headers.has('link') ? linksToNext(headers.get('link')) : isShort };
  }

  list<Item>(read: Read, schema: z.ZodType<Item[] | null>, most?: number): Promise<Item[]> {
    return allPages((page) => this.page(read, schema, page), most);
  }

  async login(): Promise<string> {
    return (await this.one(this.gitea.user.userGetCurrent(), z.object({ login: z.string() }))).login;
  }
}
