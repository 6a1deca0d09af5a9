import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { bundlePath } from '../../platform/folders';
import { analyse, type Analysis, type Request } from './analyse';

export const WORKER_BUNDLE = 'index-worker.js';

const MOST_THREADS = 4;
// Starting a thread costs about as much as parsing this much.
const BYTES_FOR_A_THREAD = 400_000;
// Enough to keep a thread busy while this one writes.
const REQUESTS_AHEAD = 8;

export interface AnalysisTask {
  request: Request;
  bytes: number;
}

/** Analyses files on as many threads as pay off; a few small ones, as after a save, on this one. */
export async function analyseAll<Item extends AnalysisTask>(
  items: Item[],
  signal: AbortSignal,
  receive: (item: Item, analysis: Analysis) => void,
): Promise<void> {
  const bytes = items.reduce((sum, item) => sum + item.bytes, 0);
  const threads = Math.min(Math.floor(bytes / BYTES_FOR_A_THREAD), availableParallelism(), MOST_THREADS);
  if (threads === 0) {
    for (const item of items) {
      await setImmediate();
      signal.throwIfAborted();
      receive(item, await analyse(item.request));
    }
    return;
  }

  // The largest go first, so that the threads end together.
  const waiting = items.toSorted((a, b) => a.bytes - b.bytes);
  const workers = Array.from({ length: threads }, () => new Worker(bundlePath(WORKER_BUNDLE)));
  const ended = new AbortController();
  const stop = () => ended.abort();
  signal.addEventListener('abort', stop);
  try {
    signal.throwIfAborted();
    await Promise.all(workers.map((worker) => feed(worker, waiting, ended.signal, receive)));
  } finally {
    stop();
    signal.removeEventListener('abort', stop);
    await Promise.all(workers.map((worker) => worker.on('error', () => undefined).terminate()));
  }
}

async function feed<Item extends AnalysisTask>(
  worker: Worker,
  waiting: Item[],
  signal: AbortSignal,
  receive: (item: Item, analysis: Analysis) => void,
): Promise<void> {
  const answers = on(worker, 'message', { signal }) as AsyncIterableIterator<[Analysis]>;
  const asked: Item[] = [];
  const ask = () => {
    const item = waiting.pop();
    if (!item) return;
    asked.push(item);
    worker.postMessage(item.request);
  };
  ask();
  if (asked.length === 0) return;
  for await (const [analysis] of answers) {
    const item = asked.shift();
    if (item) receive(item, analysis);
    ask();
    if (asked.length < REQUESTS_AHEAD) ask();
    if (asked.length === 0) return;
  }
}
