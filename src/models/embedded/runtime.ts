import PQueue from 'p-queue';
import { startChild, type Child } from '../../platform/child';
import { gpuFolder } from './gpu-builds';
import type { WorkerEvents, WorkerTasks } from './worker';

const IDLE_MILLISECONDS = 5 * 60_000;

/** A child process for models: started on first need, given one task at a time, and ended when idle. */
export class Runtime {
  private readonly tasks = new PQueue({ concurrency: 1 });
  private child: Child<WorkerTasks> | undefined;
  private listener: Partial<WorkerEvents> = {};
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly home: string) {}

  /** Aborting ends the process: nothing else interrupts native code that is reading a prompt. */
  run<Result>(
    signal: AbortSignal,
    listener: Partial<WorkerEvents>,
    task: (worker: Child<WorkerTasks>['remote']) => Promise<Result>,
  ): Promise<Result> {
    const stop = () => void this.stop();
    return this.tasks.add(async () => {
      signal.throwIfAborted();
      clearTimeout(this.idle);
      this.listener = listener;
      signal.addEventListener('abort', stop);
      try {
        return await task((this.child ??= this.start()).remote);
      } catch (error) {
        signal.throwIfAborted();
        throw error;
      } finally {
        signal.removeEventListener('abort', stop);
        this.listener = {};
        this.idle = setTimeout(stop, IDLE_MILLISECONDS).unref();
      }
    });
  }

  async stop(): Promise<void> {
    clearTimeout(this.idle);
    const { child } = this;
    this.child = undefined;
    await child?.stop();
  }

  private start(): Child<WorkerTasks> {
    const events: WorkerEvents = {
      text: (delta) => this.listener.text?.(delta),
      thinking: () => this.listener.thinking?.(),
      waiting: (label) => this.listener.waiting?.(label),
      progress: (done, total) => this.listener.progress?.(done, total),
    };
    const child = startChild<WorkerTasks>('model-worker.js', events, {
      title: 'The embedded model',
      env: { NODE_LLAMA_CPP_SKIP_DOWNLOAD: 'true', FIXWRIGHT_GPU_FOLDER: gpuFolder(this.home) },
    });
    void child.ended.then(() => {
      if (this.child === child) this.child = undefined;
    });
    return child;
  }
}

/** Runs one task in a process of its own, so that it neither waits for a reply nor holds one up. */
export async function runOnce<Result>(
  home: string,
  ...task: Parameters<typeof Runtime.prototype.run<Result>>
): Promise<Result> {
  const runtime = new Runtime(home);
  try {
    return await runtime.run(...task);
  } finally {
    await runtime.stop();
  }
}
