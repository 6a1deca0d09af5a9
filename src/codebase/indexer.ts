import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DefinitionQuery, Dependents, IndexReport, PlacedDefinition } from '../domain/codebase';
import type { EmbedderSpec } from '../models/embedder';
import { withLock } from '../platform/lock';
import type { FileRecord } from './index/record';
import { byId } from './index/tables';
import { refresh } from './index/refresh';
import { isUnusable, removeStore, IndexStore, type IndexEntry } from './index/store';
import type { IndexReader } from './reader';
import { snapshotOf, type Snapshot } from './snapshot';
import { Vectors, type Watch } from './vectors/vectors';

export interface UpdateOptions extends Partial<Watch> {
  /** The folders to index; none means all. */
  folders: string[];
  /** Only these files and folders may have changed. */
  paths?: string[];
  /** Throw away what is there first. */
  rebuild?: boolean;
}

const byPath = (a: { path: string }, b: { path: string }) => (a.path < b.path ? -1 : 1);

/** One repository's index. It blocks and parses, so hosts reach it only through `Codebase`. */
export class Indexer {
  private readonly root: string;
  private readonly folder: string;
  private readonly storeFile: string;
  private readonly lockFile: string;
  private readonly vectors: Vectors;
  private entries = new Map<string, IndexEntry>();
  private generation: string | undefined;
  /** The folders that the last whole scan covered. */
  private scanned: string[] | undefined;
  private snapshot: Snapshot | undefined;
  private snapshotIsCurrent = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(options: { root: string; indexFolder: string }) {
    this.root = options.root;
    this.folder = options.indexFolder;
    this.storeFile = join(this.folder, 'words.sqlite');
    this.lockFile = join(this.folder, 'words.lock');
    this.vectors = new Vectors(options.indexFolder);
  }

  update(options: UpdateOptions): Promise<IndexReport> {
    return this.enqueue(async () => {
      if (options.rebuild) await this.clear(options.signal);
      await this.withStore(options.signal, (store) => this.refresh(store, options));
      return this.summary();
    });
  }

  /** What the index holds once the updates asked for so far are done. */
  report(): Promise<IndexReport> {
    return this.enqueue(() => this.withStore(undefined, () => Promise.resolve(this.summary())));
  }

  /** Waits for the updates asked for so far. */
  async reader(): Promise<IndexReader> {
    return (await this.current()).reader;
  }

  async dependents(path: string, name?: string): Promise<Dependents> {
    return (await this.current()).graph.dependents(path, name);
  }

  async definitions({ path, name }: DefinitionQuery): Promise<PlacedDefinition[]> {
    const { tables } = await this.current();
    const file = path === undefined ? undefined : tables.file(path);
    const all =
      path === undefined
        ? tables.definitions(name?.replace(/.*\./, '') ?? '')
        : file
          ? tables.symbols(file.id).definitions.map((one) => tables.placed(file.id, one))
          : [];
    return all
      .filter(({ qualifiedName }) => name === undefined || `.${qualifiedName}`.endsWith(`.${name}`))
      .map(({ file: id, qualifiedName, start, end }) => ({
        path: byId(tables.files, id).path,
        qualifiedName,
        start,
        end,
      }));
  }

  /** Embeds what has no vector yet; with no embedder, searches stop using vectors. */
  async fillVectors(spec: EmbedderSpec | undefined, watch: Partial<Watch> = {}): Promise<void> {
    if (spec) await this.vectors.fill(spec, async () => (await this.current()).tables, watch);
    else await this.vectors.close();
  }

  close(): Promise<void> {
    return this.vectors.close();
  }

  private async refresh(
    store: IndexStore,
    { folders: chosen, paths, signal, onProgress }: UpdateOptions,
  ): Promise<void> {
    const folders = chosen.length === 0 ? [''] : chosen;
    // A hint says what changed since a whole scan, so it is no use without one.
    const places = paths && this.scanned?.join('\0') === folders.join('\0') ? paths : [''];
    if (places.length === 0) return;
    this.scanned = undefined;
    await refresh({
      root: this.root,
      folders,
      places,
      entries: this.entries,
      signal: signal ?? new AbortController().signal,
      onProgress: (done, total) => onProgress?.(done, total),
      write: (writes, removed) => {
        this.generation = store.write(writes, removed);
        this.snapshotIsCurrent = false;
        for (const path of removed) this.entries.delete(path);
        for (const { entry } of writes) this.entries.set(entry.path, entry);
      },
    });
    this.scanned = folders;
  }

  private async clear(signal: AbortSignal | undefined): Promise<void> {
    await withLock(this.lockFile, signal, () => removeStore(this.storeFile));
    await this.vectors.clear(signal);
    this.snapshot = undefined;
  }

  private summary(): IndexReport {
    const report: IndexReport = { files: 0, chunks: 0, skipped: [] };
    for (const { path, reason, chunks } of this.entries.values()) {
      if (reason) report.skipped.push({ path, reason });
      else report.files++;
      report.chunks += chunks;
    }
    report.skipped.sort(byPath);
    return report;
  }

  private current(): Promise<Snapshot> {
    return this.enqueue(async () => {
      if (this.snapshot && this.snapshotIsCurrent) return this.snapshot;
      const folders = this.scanned;
      const records = await this.withStore(undefined, async (store) => {
        if (folders && !this.scanned) await this.refresh(store, { folders });
        return this.records(store);
      });
      if (!this.snapshot || !isSameList(records, this.snapshot.tables.records)) {
        this.snapshot = snapshotOf(this.root, records, this.vectors, this.snapshot);
      }
      this.snapshotIsCurrent = true;
      return this.snapshot;
    });
  }

  private records(store: IndexStore): FileRecord[] {
    const loaded = new Map(this.snapshot?.tables.records.map((record) => [record.path, record]));
    return [...this.entries.values()]
      .filter(({ reason }) => !reason)
      .sort(byPath)
      .map((entry) => {
        const record = loaded.get(entry.path);
        return record?.hash === entry.hash ? record : store.record(entry);
      });
  }

  /** Opens the store under the lock, and catches up with other processes. An unusable one is rebuilt. */
  private withStore<Result>(
    signal: AbortSignal | undefined,
    work: (store: IndexStore) => Promise<Result>,
  ): Promise<Result> {
    const attempt = async () => {
      const store = new IndexStore(this.storeFile);
      try {
        const generation = store.open();
        if (generation !== this.generation) {
          this.entries = new Map(store.entries().map((entry) => [entry.path, entry]));
          this.generation = generation;
          this.scanned = undefined;
          this.snapshotIsCurrent = false;
        }
        return await work(store);
      } finally {
        store.close();
      }
    };
    // Should the folder lie inside a repository, this keeps the index out of git and out of itself.
    if (mkdirSync(this.folder, { recursive: true }) || !this.generation) {
      writeFileSync(join(this.folder, '.gitignore'), '*\n');
    }
    return withLock(this.lockFile, signal, () =>
      attempt().catch((error: unknown) => {
        if (!isUnusable(error)) throw error;
        removeStore(this.storeFile);
        return attempt();
      }),
    );
  }

  private enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }
}

const isSameList = (a: readonly unknown[], b: readonly unknown[]) =>
  a.length === b.length && a.every((item, index) => item === b[index]);
