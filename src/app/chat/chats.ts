import { EventEmitter } from 'node:events';
import { badInput } from '../../domain/problem';
import type { Answering } from '../../domain/stack/chat';
import type { Project } from '../project';
import { ask } from './ask';

/** The answers that are on their way in this window. One goes on while the user looks at another screen. */
export class Chats extends EventEmitter<{ progress: [stackId: string] }> {
  private readonly open = new Map<string, { stop: AbortController; answering?: Answering }>();

  answering(stackId: string): Answering | undefined {
    return this.open.get(stackId)?.answering;
  }

  /** Resolves once the question is stored, and rejects if it could not be. */
  ask(project: Project, stackId: string, question: string): Promise<void> {
    if (this.open.has(stackId)) throw badInput('An answer is still on its way. Wait for it, or stop it.');
    const stop = new AbortController();
    this.open.set(stackId, { stop });
    return new Promise((resolve, reject) => {
      const onProgress = (answering: Answering) => {
        this.open.set(stackId, { stop, answering });
        this.emit('progress', stackId);
        resolve();
      };
      ask(project, stackId, question, { signal: stop.signal, onProgress })
        .finally(() => {
          this.open.delete(stackId);
          this.emit('progress', stackId);
        })
        .catch(reject);
    });
  }

  stop(stackId: string): void {
    this.open.get(stackId)?.stop.abort();
  }
}
