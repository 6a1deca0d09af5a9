import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import tls from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { followProxySettings } from '../../src/models/http';
import { startModelServer } from '../support/model-server';
import { ask, modelsWith, newFolder, problemFrom, unhurried } from './support';

const openssl = which.sync('openssl', { nothrow: true });
/** This machine, in a form that is taken for an outside address. */
const OUTSIDE = 'localhost.';

async function listening(server: net.Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

function join(socket: net.Socket, port: number) {
  const onward = net.connect(port, '127.0.0.1');
  for (const end of [socket, onward]) end.on('error', () => end.destroy());
  socket.pipe(onward).pipe(socket);
}

/** A company's proxy: it answers for every host itself, with a certificate of its own. */
async function behindProxy() {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(newFolder(), name));
  const kind = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${OUTSIDE}`;
  execFileSync(openssl, [...kind.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const server = await startModelServer({ reply: () => 'ok' });
  onTestFinished(() => server.close());
  const secure = await listening(
    tls.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
      join(socket, Number(new URL(server.url).port)),
    ),
  );
  const tunnels = [];
  const proxy = await listening(
    http.createServer().on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      join(socket, secure);
    }),
  );
  followProxySettings(() => ({ url: `http://127.0.0.1:${proxy}`, exceptions: '' }));
  const servers = [{ name: 'box', kind: 'openai', url: `https://${OUTSIDE}:${secure}` }];
  return { cert, tunnels, models: modelsWith({ settings: { servers } }) };
}

test.skipIf(!openssl)(
  "a hosted model is reached through the host's proxy, if the system trusts its certificate",
  async () => {
    const { cert, models, tunnels } = await behindProxy();
    vi.spyOn(tls, 'getCACertificates').mockReturnValue([readFileSync(cert, 'utf8')]);
    expect((await (await models.open('box:stand-in')).complete(ask(), unhurried)).text).toBe('ok');
    expect(tunnels).not.toEqual([]);

    const untrusted = await behindProxy();
    const { message } = await problemFrom(untrusted.models.open('box:stand-in'));
    expect(message).toMatch(/not trusted.*NODE_EXTRA_CA_CERTS/);
  },
);
