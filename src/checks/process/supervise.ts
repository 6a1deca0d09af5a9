import { startChild } from '../../platform/child';
import type { Exit, Order, Supervisor } from './supervisor';

/** Starting a process for each of a proof's many short commands would cost as much as they do. */
const IDLE_MILLISECONDS = 2000;

function startSupervisor() {
  const listener: { show?: (text: string) => void } = {};
  const child = startChild<Supervisor>(
    'check-supervisor.js',
    { show: (text: string) => listener.show?.(text) },
    { title: 'The process that runs checks', cleansUp: true },
  );
  return { child, listener };
}

let idle: { supervisor: ReturnType<typeof startSupervisor>; timer: NodeJS.Timeout } | undefined;

function takeIdle() {
  const taken = idle;
  idle = undefined;
  clearTimeout(taken?.timer);
  return taken?.supervisor;
}

/** Ends the process that waits for the next command, so that it does not hold up the end of ours. */
export async function stopIdleSupervisor(): Promise<void> {
  await takeIdle()?.child.stop();
}

/** Runs a command to its end or its limit, and ends all that it started. Throws only if `signal` aborts. */
export async function supervise(
  order: Order,
  signal: AbortSignal,
  show: (text: string) => void,
): Promise<Exit> {
  signal.throwIfAborted();
  const supervisor = takeIdle() ?? startSupervisor();
  const { child, listener } = supervisor;
  listener.show = show;
  const stop = () => void child.remote.stop().catch(() => undefined);
  signal.addEventListener('abort', stop);
  let isReusable = false;
  try {
    const exit = await child.remote.run(order);
    signal.throwIfAborted();
    isReusable = !exit.stopped;
    return exit;
  } finally {
    signal.removeEventListener('abort', stop);
    listener.show = undefined;
    if (isReusable && !idle)
      idle = { supervisor, timer: setTimeout(() => void stopIdleSupervisor(), IDLE_MILLISECONDS) };
    else await child.stop();
  }
}
