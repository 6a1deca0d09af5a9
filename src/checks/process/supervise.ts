import { startChild } from '../../platform/child';
import type { Exit, Order, Supervisor } from './supervisor';

/** Runs a command to its end or its limit, and ends all that it started. Throws only if `signal` aborts. */
export async function supervise(
  order: Order,
  signal: AbortSignal,
  show: (text: string) => void,
): Promise<Exit> {
  signal.throwIfAborted();
  const child = startChild<Supervisor>(
    'check-supervisor.js',
    { show },
    { title: 'The process that runs checks', cleansUp: true },
  );
  const stop = () => void child.remote.stop().catch(() => undefined);
  signal.addEventListener('abort', stop);
  try {
    const exit = await child.remote.run(order);
    signal.throwIfAborted();
    return exit;
  } finally {
    signal.removeEventListener('abort', stop);
    await child.stop();
  }
}
