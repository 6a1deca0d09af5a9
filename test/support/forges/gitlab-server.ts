import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const TOKEN = 'stand-in-token';
const LONGEST_PAGE = 3;

export class Refusal {
  constructor(
    readonly status: number,
    readonly body: object,
    readonly headers = {},
  ) {}
}

/** Stands in for GitLab's REST API. A handler's list is sent in pages, and `undefined` is a 404. */
export async function startGitLab() {
  const routes = new Map<string, (request) => unknown>();
  const server = http.createServer(async (incoming, response) => {
    const { pathname, searchParams } = new URL(incoming.url, 'http://stand-in');
    const asked = `${incoming.method} ${pathname.replace(/^\/api\/v4/, '')}`;
    const match = (route: string) => new RegExp(`^${route.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`).exec(asked);
    const route = [...routes.keys()].find(match);
    const inPath = Object.entries((route && match(route).groups) ?? {}).map(([name, value]) => [
      name,
      decodeURIComponent(value),
    ]);
    const request = {
      ...Object.fromEntries([...searchParams, ...inPath]),
      body: JSON.parse((await text(incoming)) || '{}'),
    };
    const token =
      incoming.headers['private-token'] ?? incoming.headers.authorization?.replace(/^Bearer /, '');
    const given =
      token && token !== TOKEN
        ? new Refusal(401, { message: '401 Unauthorized' })
        : ((token && route && routes.get(route)(request)) ?? new Refusal(404, { message: '404 Not Found' }));

    const json = (status: number, body: unknown, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    if (given instanceof Refusal) return json(given.status, given.body, given.headers);
    if (typeof given === 'string' || Buffer.isBuffer(given))
      return response.writeHead(200, { 'content-type': 'text/plain' }).end(given);
    if (!Array.isArray(given)) return json(incoming.method === 'POST' ? 201 : 200, given);
    const page = Number(request.page ?? 1);
    const next = page * LONGEST_PAGE < given.length ? page + 1 : '';
    const link = next && { link: `<${url}${pathname}?page=${next}>; rel="next"` };
    return json(200, given.slice((page - 1) * LONGEST_PAGE, page * LONGEST_PAGE), {
      'x-page': page,
      'x-next-page': next,
      ...link,
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return {
    url,
    close,
    route: (route: string, handler: (request) => unknown) => void routes.set(route, handler),
  };
}
