import { setImmediate, setTimeout } from 'node:timers/promises';
import { failure } from '../domain/problem';
import { startChild, type Child } from '../platform/child';
import type { IndexHost, IndexService } from './process';

type Remote = Child<IndexService>['remote'];
type Progress = (done: number, total: number) => void;

const CLOSING_MILLISECONDS = 1000;
// A search makes much short-lived garbage; with room for it, little has to be copied.
const YOUNG_HEAP = '--max-semi-space-size=32';

/** The host's line to the index process, which starts on first need and again after it dies. */
export class Connection {
  private child: Child<IndexService> | undefined;
  private closed = false;
  private lastRun = 0;
  private readonly listeners = new Map<number, Progress>();

  constructor(
    private readonly root: string,
    private readonly indexFolder: string,
  ) {}

  /** Every call is safe to repeat, so one that the process does not survive gets a second try. */
  async call<Result>(work: (remote: Remote) => Promise<Result>): Promise<Result> {
    const child = this.start();
    try {
      return await work(child.remote);
    } catch (error) {
      await setImmediate();
      if (this.child === child) throw error;
      return work(this.start().remote);
    }
  }

  /** A long call, which reports progress and rejects with the signal's reason as soon as that aborts. */
  async run<Result>(
    signal: AbortSignal,
    onProgress: Progress,
    work: (remote: Remote, run: number) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();
    const run = ++this.lastRun;
    let abort = () => undefined;
    const aborted = new Promise<never>((_, reject) => {
      abort = () => {
        this.child?.remote.cancel(run).catch(() => undefined);
        reject(signal.reason as Error);
      };
    });
    signal.addEventListener('abort', abort);
    this.listeners.set(run, onProgress);
    try {
      const answer = this.call((remote) => {
        signal.throwIfAborted();
        return work(remote, run);
      });
      return await Promise.race([aborted, answer]);
    } finally {
      signal.removeEventListener('abort', abort);
      this.listeners.delete(run);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    const { child } = this;
    if (!child) return;
    // The vector store is asked to end first, so that nothing holds the folder afterwards.
    const asked = child.remote.close().catch(() => undefined);
    await Promise.race([asked, setTimeout(CLOSING_MILLISECONDS, undefined, { ref: false })]);
    await child.stop();
  }

  private start(): Child<IndexService> {
    if (this.closed) throw failure('The index has been closed.');
    if (this.child) return this.child;
    const host: IndexHost = { progress: (run, done, total) => this.listeners.get(run)?.(done, total) };
    const child = startChild<IndexService>('index-process.js', host, {
      title: 'The index process',
      execArgv: [YOUNG_HEAP],
    });
    child.remote.open(this.root, this.indexFolder).catch(() => undefined);
    void child.ended.then(() => (this.child = undefined));
    return (this.child = child);
  }
}
