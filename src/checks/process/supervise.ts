import { startChild, type Child } from '../../platform/child';
import type { Exit, ProcessRequest, Supervisor } from './supervisor';

/** Starting a process for each of a proof's many short commands would cost as much as they do. */
const IDLE_MILLISECONDS = 10_000;

type Running = { child: Child<Supervisor>; listener: { show?: (text: string) => void } };

function startSupervisor(): Running {
  const listener: Running['listener'] = {};
  const child = startChild<Supervisor>(
    'check-supervisor.js',
    { show: (text: string) => listener.show?.(text) },
    { title: 'The process that runs checks', cleansUp: true },
  );
  void child.ended.then(() => idle?.supervisor.child === child && takeIdle());
  return { child, listener };
}

let idle: { supervisor: Running; timer: NodeJS.Timeout } | undefined;

function takeIdle() {
  const taken = idle;
  idle = undefined;
  clearTimeout(taken?.timer);
  taken?.supervisor.child.setIdle(false);
  return taken?.supervisor;
}

/** Runs a command to its end or its limit, and ends all that it started. Throws only if `signal` aborts. */
export async function supervise(
  request: ProcessRequest,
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
    const exit = await child.remote.run(request);
    signal.throwIfAborted();
    isReusable = !exit.stopped;
    return exit;
  } finally {
    signal.removeEventListener('abort', stop);
    listener.show = undefined;
    if (isReusable && !idle) {
      child.setIdle(true);
      idle = {
        supervisor,
        timer: setTimeout(() => void takeIdle()?.child.stop(), IDLE_MILLISECONDS).unref(),
      };
    } else await child.stop();
  }
}
