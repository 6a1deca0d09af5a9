// A process of its own, so that a command is ended even when the process that wanted it is killed.
import { once } from 'node:events';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { serveParent } from '../../platform/child';
import { ProcessTree } from './process-tree';

export interface ProcessRequest {
  /** A line is given to the system's shell; words are not. */
  command: string | string[];
  folder: string;
  env: Record<string, string>;
  milliseconds: number;
  /** Its first process is a wrapper that would take the others with it, so only they are interrupted. */
  isWrapped?: boolean;
}

export interface Exit {
  /** Absent if it could not start, or was ended by a signal. */
  code: number | undefined;
  stopped?: 'time' | 'memory' | 'start';
  milliseconds: number;
  output: string;
}

export type Supervisor = typeof supervisor;

const KEPT_AT_EACH_END = 8_000_000;
const SHOWN_A_SECOND = 8000;
const GRACE_MILLISECONDS = 4000;
const MAX_MEMORY = Math.max(os.totalmem() / 4, 4 * 2 ** 30);

let processes: ProcessTree | undefined;

const supervisor = {
  stop: () => processes?.signal('SIGKILL'),

  async run({ command, folder, env, milliseconds, isWrapped }: ProcessRequest): Promise<Exit> {
    const started = performance.now();
    const [program = '', ...words] = [command].flat();
    const child = execa(program, words, {
      shell: typeof command === 'string',
      cwd: folder,
      env,
      extendEnv: false,
      stdin: 'ignore',
      buffer: false,
      reject: false,
      detached: process.platform !== 'win32',
    });
    if (child.pid === undefined)
      return { code: undefined, stopped: 'start', milliseconds: 0, output: (await child).shortMessage ?? '' };
    const members = (processes = new ProcessTree(child));

    let head = '';
    let tail = '';
    let unshown = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        if (head.length < KEPT_AT_EACH_END) head += text;
        else tail = (tail.length > 2 * KEPT_AT_EACH_END ? tail.slice(-KEPT_AT_EACH_END) : tail) + text;
        if (unshown.length < SHOWN_A_SECOND) unshown += text;
      });
    }
    const show = () => {
      if (unshown) parent.show.asEvent(unshown).catch(() => undefined);
      unshown = '';
    };

    let stopped: Exit['stopped'];
    const stop = (cause: Exit['stopped']) => {
      stopped ??= cause;
      // Interrupted, most runners report what they have so far and where they were.
      members.signal('SIGINT', isWrapped ? child.pid : undefined);
      setTimeout(supervisor.stop, GRACE_MILLISECONDS);
    };
    const limit = setTimeout(stop, milliseconds, 'time');
    const watch = setInterval(() => {
      show();
      if (members.scan() > MAX_MEMORY) stop('memory');
    }, 1000);

    const [code] = (await once(child, 'exit')) as [number | null];
    const took = Math.round(performance.now() - started);
    clearTimeout(limit);
    clearInterval(watch);
    supervisor.stop();
    processes = undefined;
    // A process that escaped may hold the pipes open for ever.
    await Promise.race([child, sleep(GRACE_MILLISECONDS)]);
    show();
    return { code: code ?? undefined, stopped, milliseconds: took, output: head + tail };
  },
};

process.once('disconnect', supervisor.stop);
for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, supervisor.stop);
const parent = serveParent<{ show: (text: string) => void }>(supervisor);
