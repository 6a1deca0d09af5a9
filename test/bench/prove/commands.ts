import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeSync } from 'node:fs';
import path from 'node:path';
import { ProcessTree } from '../../../src/checks/process/process-tree';

export interface Place {
  folder: string;
  env: NodeJS.ProcessEnv;
  /** Output is added to this file. */
  log: string;
}

/** A developer's shell has none of what `npm run` adds, such as this project's own tools on PATH. */
export function developerEnvironment(prefix: string[]): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(npm_|INIT_CWD$|NODE$|(PATH|Path)$)/.test(name),
  );
  const folders = (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => !/(node_modules[\\/]\.bin|node-gyp-bin)$/.test(folder));
  return { ...Object.fromEntries(kept), PATH: [...prefix, ...folders].join(path.delimiter) };
}

/** A line is given to the shell; words are not. With `output`, standard output goes to that file. */
export async function runCommand(
  command: string | string[],
  { folder, env, log }: Place,
  options: { milliseconds: number; output?: string; watch?: (pid: number) => void },
) {
  const [program = '', ...words] = [command].flat();
  const errors = openSync(log, 'a');
  const output = options.output ? openSync(options.output, 'w') : errors;
  writeSync(errors, `\n$ ${[program, ...words].join(' ')}\n`);
  const started = performance.now();
  const child = spawn(program, words, {
    shell: typeof command === 'string',
    cwd: folder,
    env,
    stdio: ['ignore', output, errors],
    detached: process.platform !== 'win32',
  });
  const family = new ProcessTree(child);
  const kill = () => family.signal('SIGKILL');
  let stopped = false;
  const limit = setTimeout(() => {
    stopped = true;
    kill();
  }, options.milliseconds);
  const watch = setInterval(() => child.pid && options.watch?.(child.pid), 100);
  process.once('exit', kill);
  try {
    const [code] = (await once(child, 'exit')) as [number | null];
    return { passed: code === 0, stopped, milliseconds: Math.round(performance.now() - started) };
  } finally {
    clearTimeout(limit);
    clearInterval(watch);
    process.off('exit', kill);
    for (const file of new Set([errors, output])) closeSync(file);
  }
}
