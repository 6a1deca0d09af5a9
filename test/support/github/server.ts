import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { check, complete, operationOf } from './schemas';

export const TOKEN = 'stand-in-token';

export interface GitHubRequest {
  route: string;
  /** The values in the path and the query, as text. */
  params: Record<string, string>;
  body;
  token: string | undefined;
}

/** An answer with a status or headers of its own. A handler may also return the bare body. */
export class Reply {
  constructor(
    readonly status: number | undefined,
    readonly body: unknown,
    readonly headers: Record<string, string> = {},
  ) {}
}

export const refuse = (status: number, message: string, more = {}, headers = {}) =>
  new Reply(status, { message, ...more }, headers);

/** The page of `items` that the request asks for, with GitHub's Link header. */
export function paged({ params }: GitHubRequest, items: unknown[], wrap = (page): unknown => page) {
  const [page, size] = [Number(params.page ?? 1), Math.min(100, Number(params.per_page ?? 30))];
  const last = Math.ceil(items.length / size);
  const links = Object.entries({
    ...(page > 1 && { prev: page - 1, first: 1 }),
    ...(page < last && { next: page + 1, last }),
  }).map(([relation, number]) => `<?page=${number}>; rel="${relation}"`);
  const link = links.length > 0 ? { link: links.join(', ') } : {};
  return new Reply(undefined, wrap(items.slice((page - 1) * size, page * size)), link);
}

type Handler = (request: GitHubRequest) => unknown;
export type StandInGitHub = Awaited<ReturnType<typeof startGitHub>>;

/**
 * Stands in for GitHub's REST API, at its root and under /api/v3. Handlers give only the fields that matter; the
 * other required ones are filled in. Requests and replies are checked against the published schemas, and `close`
 * throws if one broke them.
 */
export async function startGitHub() {
  const routes = new Map<string, Handler>();
  const unpublished = new Map<string, Handler>();
  const requests: GitHubRequest[] = [];
  const violations: Error[] = [];

  async function answer(incoming: http.IncomingMessage): Promise<Reply> {
    const url = new URL(incoming.url, 'http://stand-in');
    const asked = `${incoming.method} ${url.pathname.replace(/^\/api(\/v3)?/, '')}`;
    const match = (route) => new RegExp(`^${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`).exec(asked);
    const route = [...routes.keys()].find(match);
    const inPath = Object.entries((route && match(route).groups) ?? {});
    const sent = await text(incoming);
    const request = {
      route: route ?? asked,
      params: Object.fromEntries([
        ...url.searchParams,
        ...inPath.map(([name, value]) => [name, decodeURIComponent(value)]),
      ]),
      body: sent ? JSON.parse(sent) : undefined,
      token: incoming.headers.authorization?.split(' ')[1],
    };
    requests.push(request);
    if (request.token ? request.token !== TOKEN : incoming.method !== 'GET')
      return refuse(401, 'Bad credentials');
    if (!incoming.headers['user-agent']) return refuse(403, 'Request forbidden: it has no User-Agent');
    const plain = await unpublished.get(asked)?.(request);
    if (plain) return new Reply(200, plain);
    if (!route) return refuse(404, 'Not Found');
    if (route === 'GET /search/issues' && !/\bis:(issue|pull-request)\b/.test(request.params.q))
      return refuse(422, "Query must include 'is:issue' or 'is:pull-request'");

    const operation = operationOf(route);
    const unknown = [
      ...Object.keys(request.params).filter((name) => !operation.parameters.includes(name)),
      ...Object.keys(request.body ?? {}).filter((name) => !operation.body?.properties?.[name]),
    ];
    if (unknown.length > 0) throw new Error(`${route} takes no ${unknown.join(', ')}.`);
    if (request.body) check(operation.body, request.body, `The request ${route}`);

    const given = (await routes.get(route)(request)) ?? refuse(404, 'Not Found');
    const {
      status = operation.success,
      body,
      headers,
    } = given instanceof Reply ? given : new Reply(undefined, given);
    const schema = operation.reply(status);
    if (!schema) return new Reply(status, undefined, headers);
    const whole = complete(schema, body);
    check(schema, whole, `The reply to ${route}`);
    return new Reply(status, whole, headers);
  }

  const server = http.createServer(async (incoming, response) => {
    const { status, body, headers } = await answer(incoming).catch((error) => {
      violations.push(error);
      return refuse(400, error.message);
    });
    if (typeof body === 'string' || Buffer.isBuffer(body))
      response.writeHead(status, { 'content-type': 'text/plain' }).end(body);
    else
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  const github = {
    url,
    /** Leads a command line or an editor here. */
    env: { GITHUB_API_URL: url, GITHUB_TOKEN: TOKEN },
    requests,
    requestsTo: (route: string) => requests.filter((request) => request.route === route),
    /** Adds or replaces a route, and returns the handler that it had. Returning nothing is a 404. */
    route(route: string, handler: Handler) {
      const earlier = routes.get(route);
      routes.set(route, handler);
      return earlier;
    },
    /** For an exact address whose reply the REST schemas do not describe: GraphQL, a log or an upload. */
    serve: (asked: string, handler: Handler) => void unpublished.set(asked, handler),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
      if (violations[0]) throw violations[0];
    },
  };
  github.route('GET /user', ({ token }) =>
    token ? { login: 'me' } : refuse(401, 'Requires authentication'),
  );
  return github;
}

/** A stand-in for one test, which this process and its children reach, signed in. */
export async function useGitHub() {
  const github = await startGitHub();
  for (const [name, value] of Object.entries(github.env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    return github.close();
  });
  return github;
}
