import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { scratchFolder } from '../support/repository';

/** An `ollama` program and its address, which leads to `serverUrl` once it has been started and hangs up before. */
export async function installStandInOllama(serverUrl: string) {
  const folder = scratchFolder('ollama-');
  const started = path.join(folder, 'started');
  const program = `#!/bin/sh\n[ "$1" = serve ] && touch '${started}' && exec cat\n`;
  writeFileSync(path.join(folder, 'ollama'), program, { mode: 0o755 });

  const sockets = new Set<net.Socket>();
  const gate = net.createServer((socket) => {
    sockets.add(socket.on('error', () => undefined));
    if (!existsSync(started)) socket.once('data', () => socket.resetAndDestroy());
    else pipeline(socket, net.connect(Number(new URL(serverUrl).port), '127.0.0.1'), socket, () => undefined);
  });
  await once(gate.listen(0, '127.0.0.1'), 'listening');

  const stop = () => {
    rmSync(started, { force: true });
    for (const socket of sockets) socket.destroy();
  };
  return {
    env: {
      OLLAMA_HOST: `http://127.0.0.1:${gate.address().port}`,
      PATH: [folder, process.env.PATH].join(path.delimiter),
    },
    start: () => writeFileSync(started, ''),
    stop,
    close() {
      stop();
      gate.close();
    },
  };
}
