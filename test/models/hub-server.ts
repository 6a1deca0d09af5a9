import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { onTestFinished, vi } from 'vitest';

const REVISION = 'a'.repeat(40);

/** A stand-in for the model hub, which HF_ENDPOINT points at. It refuses every repository that it was not given. */
export async function startHub(repositories: Record<string, Record<string, Buffer | string>>) {
  const hub = {
    downloads: [] as { file: string; range?: string }[],
    /** Set it to send a file's bytes in some other way. */
    send: (response: http.ServerResponse, bytes: Buffer): unknown => response.end(bytes),
    honoursRanges: true,
  };
  const entry = ([path, content]) => ({
    path,
    size: Buffer.byteLength(content),
    oid: createHash('sha1')
      .update(`blob ${Buffer.byteLength(content)}\0`)
      .update(content)
      .digest('hex'),
    ...(!path.endsWith('.json') && { lfs: { oid: createHash('sha256').update(content).digest('hex') } }),
  });
  const server = http.createServer((request, response) => {
    const [owner, name, route, , file] = request.url.replace(/^\/(api\/models\/)?/, '').split('/');
    const files = repositories[`${owner}/${name}`];
    if (!files) return response.writeHead(403).end();
    if (!route) return response.end(JSON.stringify({ sha: REVISION, cardData: { license: 'mit' } }));
    if (route === 'tree') return response.end(JSON.stringify(Object.entries(files).map(entry)));
    const { range } = request.headers;
    hub.downloads.push({ file, range });
    const from = hub.honoursRanges && range ? Number(/\d+/.exec(range)) : 0;
    const bytes = Buffer.from(files[file]).subarray(from);
    hub.send(response.writeHead(from ? 206 : 200, { 'content-length': bytes.length }), bytes);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.closeAllConnections();
    server.close();
  });
  return hub;
}
