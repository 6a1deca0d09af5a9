import { fork } from 'node:child_process';
import type { Socket } from 'node:net';
import { createBirpc, type BirpcReturn } from 'birpc';
import { failure, Problem, ProblemError } from '../domain/problem';
import { bundlePath } from './folders';

export interface Child<Remote extends object> {
  /** Calls reject with a problem if the process ends before it answers. */
  remote: BirpcReturn<Remote, object>;
  pid: number | undefined;
  /** Resolves when the process has ended, for whatever reason. */
  ended: Promise<void>;
  stop(): Promise<void>;
  /** An idle one does not keep this process from ending. */
  setIdle(isIdle: boolean): void;
}

const KEPT_ERROR_OUTPUT = 2000;

// Cloning an error between processes drops its own fields, so a problem travels as plain data.
const errorsAsProblems = {
  serialize: (message: { e?: unknown }) =>
    message.e instanceof ProblemError ? { ...message, e: message.e.problem } : message,
  deserialize: (message: { e?: unknown }) => {
    const problem =
      message.e && !(message.e instanceof Error) ? Problem.safeParse(message.e).data : undefined;
    return problem ? { ...message, e: new ProblemError(problem) } : message;
  },
};

/**
 * Starts one of the bundles as a child process. `local` is what the child may call back.
 * One that `cleansUp` has processes of its own to end when its parent dies.
 */
export function startChild<Remote extends object>(
  bundle: string,
  local: object,
  options: { title: string; execArgv?: string[]; env?: NodeJS.ProcessEnv; cleansUp?: boolean },
): Child<Remote> {
  const child = fork(bundlePath(bundle), {
    execArgv: options.execArgv ?? [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ...options.env },
    // Windows would end it together with its parent, before it heard of that.
    detached: options.cleansUp && process.platform === 'win32',
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let errorOutput = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    errorOutput = (errorOutput + text).slice(-KEPT_ERROR_OUTPUT);
  });
  const remote = createBirpc<Remote, object>(local, {
    ...errorsAsProblems,
    post: (message: object) => child.send(message, () => undefined),
    on: (receive) => child.on('message', receive),
    timeout: -1,
  });
  const ended = new Promise<void>((resolve) => {
    const end = (cause: string) => {
      remote.$close(failure(`${options.title} stopped (${cause}). ${errorOutput}`.trim()));
      resolve();
    };
    child.once('error', (error) => end(error.message));
    child.once('close', (code, signal) => end(signal ?? `exit code ${String(code)}`));
  });
  return {
    remote,
    pid: child.pid,
    ended,
    setIdle(isIdle) {
      for (const handle of [child, child.channel, child.stderr as Socket | null])
        handle?.[isIdle ? 'unref' : 'ref']();
    },
    stop: () => {
      child.kill('SIGKILL');
      return ended;
    },
  };
}

/** The child's half: offers `local` to the parent, and ends when the parent does. */
export function serveParent<Parent extends object>(local: object): BirpcReturn<Parent, object> {
  process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  // Ctrl+C reaches the whole process group; the parent decides what it means.
  process.on('SIGINT', () => undefined);
  return createBirpc<Parent, object>(local, {
    ...errorsAsProblems,
    post: (message: object) => process.send?.(message),
    on: (receive) => process.on('message', receive),
    timeout: -1,
  });
}
