import { EventEmitter } from 'node:events';
import { badInput } from '../../domain/problem';
import type { Answering, ChatTurn } from '../../domain/stack/chat';
import type { AskOptions } from './turn';

/**
 * The answers that are on their way in this window, by the id of their stack or job.
 * One continues while the user looks at another screen.
 */
export class Chats extends EventEmitter<{ progress: [id: string] }> {
  private readonly open = new Map<string, { stop: AbortController; answering?: Answering }>();

  answering(id: string): Answering | undefined {
    return this.open.get(id)?.answering;
  }

  /** Resolves once the question is stored, and rejects if it could not be. */
  start(id: string, ask: (options: AskOptions) => Promise<ChatTurn>): Promise<void> {
    if (this.open.has(id)) throw badInput('An answer is still being written. Wait for it, or stop it.');
    const stop = new AbortController();
    this.open.set(id, { stop });
    return new Promise((resolve, reject) => {
      const onProgress = (answering: Answering) => {
        this.open.set(id, { stop, answering });
        this.emit('progress', id);
        resolve();
      };
      ask({ signal: stop.signal, onProgress })
        .finally(() => {
          this.open.delete(id);
          this.emit('progress', id);
        })
        .catch(reject);
    });
  }

  stop(id: string): void {
    this.open.get(id)?.stop.abort();
  }
}
