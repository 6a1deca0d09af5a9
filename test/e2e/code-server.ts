import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import which from 'which';

/** FIXWRIGHT_QUICK=1 runs the built checkout as the extension, which saves packaging. CI never does. */
export const isQuick = Boolean(process.env.FIXWRIGHT_QUICK) && !process.env.CI;

const cached = path.join(os.homedir(), '.cache', 'fixwright-test', 'code-server', 'bin');

/** How to call code-server so that it keeps everything in `folder` and reaches no gallery. */
export function codeServer(folder: string, extensions: string) {
  const PATH = [cached, process.env.PATH].join(path.delimiter);
  const command = which.sync('code-server', { path: PATH, nothrow: true });
  if (!command) {
    const install = `micromamba create -y -p ${path.dirname(cached)} -c conda-forge code-server`;
    throw new Error(`The editor tests need code-server. Put it on PATH, or run: ${install}`);
  }
  return {
    command,
    args: ['--user-data-dir', path.join(folder, 'data'), '--extensions-dir', extensions],
    env: {
      ...process.env,
      PATH,
      // Else the editor takes its environment from a login shell.
      VSCODE_CLI: '1',
      EXTENSIONS_GALLERY: '{}',
      XDG_CONFIG_HOME: path.join(folder, 'config'),
      XDG_DATA_HOME: path.join(folder, 'share'),
    },
  };
}

export interface ServerOptions {
  env?: NodeJS.ProcessEnv;
  /** Folders of further extensions to run beside Fixwright. */
  extensions?: string[];
}

function extensionsFolder(folder: string, others: string[]) {
  const installed = process.env.FIXWRIGHT_TEST_EXTENSIONS;
  if (installed && others.length === 0) return installed;
  const fixwright = installed
    ? path.join(
        installed,
        readdirSync(installed).find((name) => name.startsWith('fixwright')),
      )
    : path.join(import.meta.dirname, '..', '..');
  const links = path.join(folder, 'extensions');
  mkdirSync(links);
  [fixwright, ...others].forEach((target, index) =>
    symlinkSync(target, path.join(links, `linked-${index}`), 'junction'),
  );
  return links;
}

export async function startCodeServer(folder: string, options: ServerOptions) {
  const extensions = extensionsFolder(folder, options.extensions ?? []);
  const { command, args, env } = codeServer(folder, extensions);
  const flags = [
    ...['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-telemetry', '--disable-update-check'],
    ...['--disable-getting-started-override', '--disable-proxy', '--ignore-last-opened'],
    '--disable-workspace-trust',
  ];
  const server = spawn(command, [...args, ...flags], { env: { ...env, ...options.env }, detached: true });
  const exited = once(server, 'exit');
  // It has a process group of its own, so it would outlive a test run that is stopped.
  const endings = ['exit', 'SIGINT', 'SIGTERM'] as const;
  const kill = () => {
    for (const ending of endings) process.off(ending, kill);
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  for (const ending of endings) process.on(ending, kill);
  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text;
        const address = /listening on (http:\S+)/.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    exited.then(() => reject(new Error(`code-server ended:\n${output}`)), reject);
  });
  return {
    url,
    async stop() {
      kill();
      await exited;
    },
  };
}
