import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { problemOf, ProblemError } from '../../domain/problem';
import type { EmbedderSpec } from '../../models/embedder';
import { startChild, type Child } from '../../platform/child';
import { withLock } from '../../platform/lock';
import { byId, type Tables } from '../index/tables';
import { cardsOf } from './cards';
import type { VectorService } from './process';

export interface Watch {
  signal: AbortSignal;
  /** In files. */
  onProgress: (done: number, total: number) => void;
}

/** LanceDB does not load here, or its process died. */
export class StoreUnavailable extends Error {}

interface Session {
  spec: string;
  child: Child<VectorService>;
  model?: string;
  /** The keys in the table, once it has been opened. */
  keys?: Set<string>;
  stale: number;
  ended: boolean;
}

const CARDS_IN_A_WRITE = 256;
// Vectors of code that is gone are kept up to this share, for the switch back to another branch.
const STALE_SHARE = 0.5;
// A search continues without vectors rather than wait for a busy or lost model.
const WAIT_MILLISECONDS = { whileFilling: 1500, otherwise: 10_000 };

/** Keeps vectors in step with the index, through the process that holds LanceDB and the embedder. */
export class Vectors {
  private readonly tableFolder: string;
  private readonly lockFile: string;
  private session: Session | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private filling = false;

  constructor(indexFolder: string) {
    this.tableFolder = join(indexFolder, 'vectors');
    this.lockFile = join(indexFolder, 'vectors.lock');
  }

  fill(spec: EmbedderSpec, tables: () => Promise<Tables>, watch: Partial<Watch>): Promise<void> {
    const result = this.queue.then(async () => {
      watch.signal?.throwIfAborted();
      const session = await this.sessionFor(spec);
      try {
        const model = await session.child.remote.start(this.tableFolder, spec);
        if (model !== session.model) Object.assign(session, { model, keys: undefined });
        await this.catchUp(session, await tables(), watch);
      } catch (error) {
        watch.signal?.throwIfAborted();
        const isEmbedders = error instanceof ProblemError && !(await hasEnded(session));
        await this.close();
        throw isEmbedders ? error : new StoreUnavailable(problemOf(error).message);
      }
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  async nearest(
    tables: Tables,
    text: string,
    limit: number,
  ): Promise<{ chunk: number; similarity: number }[]> {
    const { session } = this;
    if (!session?.keys) return [];
    const answered = new AbortController();
    const wait = this.filling ? WAIT_MILLISECONDS.whileFilling : WAIT_MILLISECONDS.otherwise;
    const matches = await Promise.race([
      session.child.remote.nearest(text, limit + Math.min(session.stale, 2 * limit)).catch(() => []),
      setTimeout(wait, [], { signal: answered.signal }),
    ]);
    answered.abort();
    return matches
      .flatMap(({ key, path, similarity }) => {
        const file = tables.file(path);
        const found = file && cardsOf(byId(tables.records, file.id)).get(key);
        return found ? [{ chunk: file.firstChunk + found.chunk, similarity }] : [];
      })
      .slice(0, limit);
  }

  async clear(signal: AbortSignal | undefined): Promise<void> {
    await this.close();
    await withLock(this.lockFile, signal, () =>
      rm(this.tableFolder, { recursive: true, force: true, maxRetries: 5 }),
    );
  }

  async close(): Promise<void> {
    const { session } = this;
    this.session = undefined;
    await session?.child.stop();
  }

  private async sessionFor(spec: EmbedderSpec): Promise<Session> {
    if (this.session?.spec === JSON.stringify(spec) && !this.session.ended) return this.session;
    await this.close();
    const child = startChild<VectorService>('vector-process.js', {}, { title: 'The vector store' });
    const session: Session = { spec: JSON.stringify(spec), child, stale: 0, ended: false };
    void child.ended.then(() => (session.ended = true));
    return (this.session = session);
  }

  private async catchUp(
    session: Session,
    tables: Tables,
    { signal, onProgress }: Partial<Watch>,
  ): Promise<void> {
    const files = [];
    for (const [index, record] of tables.records.entries()) {
      files.push(Array.from(cardsOf(record).values(), ({ card }) => card));
      // Leaves room for searches.
      if (index % 200 === 199) await setImmediate();
    }
    const wanted = files.filter((cards) => cards.length > 0);
    const lacking = (keys: Set<string>) =>
      wanted.map((cards) => cards.filter(({ key }) => !keys.has(key))).filter((cards) => cards.length > 0);
    const count = wanted.reduce((sum, cards) => sum + cards.length, 0);
    if (session.keys && lacking(session.keys).length === 0) {
      session.stale = session.keys.size - count;
      if (session.stale <= STALE_SHARE * count) return;
    }

    await withLock(this.lockFile, signal, async () => {
      const { remote } = session.child;
      const keys = (session.keys = new Set(await remote.keys()));
      const missing = lacking(keys);
      const live = new Set(wanted.flat().map(({ key }) => key));
      const stale = [...keys].filter((key) => !live.has(key));
      session.stale = stale.length;

      const cards = missing.flatMap((lacked, file) => lacked.map((card) => ({ card, file })));
      this.filling = true;
      try {
        for (let start = 0; start < cards.length; start += CARDS_IN_A_WRITE) {
          signal?.throwIfAborted();
          onProgress?.(wanted.length - missing.length + byId(cards, start).file, wanted.length);
          const batch = cards.slice(start, start + CARDS_IN_A_WRITE).map(({ card }) => card);
          await remote.add(batch);
          for (const { key } of batch) keys.add(key);
        }
      } finally {
        this.filling = false;
      }

      const unwanted = stale.length > STALE_SHARE * live.size ? stale : [];
      await remote.tidy(unwanted);
      for (const key of unwanted) keys.delete(key);
      session.stale -= unwanted.length;
    });
  }
}

// A call that fails because the process died does so just before its end is announced.
async function hasEnded(session: Session): Promise<boolean> {
  await setImmediate();
  return session.ended;
}
