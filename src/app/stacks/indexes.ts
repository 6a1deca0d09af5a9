import path from 'node:path';
import { Codebase } from '../../codebase/codebase';
import { withLock } from '../../platform/lock';
import type { Job } from '../../domain/job/job';
import { folderOf, worktreeOf, type StackContext } from './context';

/**
 * The checkout's index knows nothing of what earlier entries created, so later ones search an index of their
 * own base. It has words and graph only: embedding a whole repository again for each stack would cost too much.
 */
export class StackIndexes {
  private readonly open = new Map<string, { codebase: Codebase; commit?: string }>();

  constructor(private readonly context: StackContext) {}

  /** Undefined where the checkout's own index serves. */
  async of({ stack, base }: Job, signal: AbortSignal): Promise<Codebase | undefined> {
    if (!stack || stack.position === 1) return undefined;
    const folder = folderOf(this.context, stack.id);
    const worktree = worktreeOf(this.context, stack.id, 'indexed');
    const index = this.open.get(stack.id) ?? {
      codebase: new Codebase({
        root: worktree.folder,
        indexFolder: path.join(folder, 'index'),
        folders: () => this.context.host.settings().index.folders,
        embedder: () => Promise.resolve(undefined),
      }),
    };
    this.open.set(stack.id, index);
    await withLock(path.join(folder, 'indexed.lock'), signal, async () => {
      if ((await worktree.head()) !== base.commit) await worktree.resetTo(base.commit);
      else if (index.commit === base.commit) return;
      await index.codebase.update({ signal });
      index.commit = base.commit;
    });
    return index.codebase;
  }

  /** Ends the process of a stack's index. */
  async release(stackId: string): Promise<void> {
    const index = this.open.get(stackId);
    this.open.delete(stackId);
    await index?.codebase.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.keys()].map((stackId) => this.release(stackId)));
  }
}
