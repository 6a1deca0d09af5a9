import type {
  Dependents,
  IndexReport,
  IndexStatus,
  Outline,
  SearchRequest,
  SearchResult,
} from '../domain/codebase';
import { badInput, failure, problemOf } from '../domain/problem';
import type { EmbedderSpec } from '../models/embedder';
import { Changes, placeOf } from './changes';
import { Connection } from './connection';

export interface CodebaseOptions {
  /** The repository's top level. */
  root: string;
  indexFolder: string;
  /** The folders to index; none means all. */
  folders(): string[];
  embedder(): Promise<EmbedderSpec | undefined>;
  onStatus?(status: IndexStatus): void;
}

const BATCH_MILLISECONDS = 20;
// An update of fewer files is over before anyone could read its progress.
const FILES_WORTH_SHOWING = 20;
const NO_STORE =
  'Search by meaning is off, because the vector store does not run. Words and the symbol graph still work.';

/** A repository's index, as a host sees it. All the work happens in child processes. */
export class Codebase {
  private current: IndexStatus = { phase: 'idle', done: 0, total: 0 };
  private readonly connection: Connection;
  private readonly changes: Changes;
  private batch: NodeJS.Timeout | undefined;
  private following: Promise<unknown> | undefined;
  /** Aborted from a cancel until the next update. */
  private allowed = new AbortController();
  private updates = 0;
  private fill = new AbortController();
  private vectors: Promise<void> = Promise.resolve();
  private vectorNotice: string | undefined;

  constructor(private readonly options: CodebaseOptions) {
    this.connection = new Connection(options.root, options.indexFolder);
    this.changes = new Changes(options.root);
  }

  get status(): IndexStatus {
    return this.current;
  }

  /**
   * Resolves when words and graph are current; vectors then fill in behind. `paths` says that only these
   * files and folders may have changed.
   */
  async update(options: { signal?: AbortSignal; paths?: string[] } = {}): Promise<IndexReport> {
    if (this.allowed.signal.aborted) this.allowed = new AbortController();
    if (!options.paths) return this.bringUpToDate(undefined, 'asked', options.signal);
    const changes = new Changes(this.options.root);
    changes.add(options.paths);
    return this.bringUpToDate(changes.take(), 'noticed', options.signal);
  }

  /** Rejects when the embedder fails. Where the vector store cannot run it resolves, and the status says so. */
  async vectorsReady(): Promise<void> {
    let awaited;
    while (awaited !== this.vectors) await (awaited = this.vectors);
  }

  /** Stops indexing, keeping what is done, and ignores changes until the next update. */
  cancel(): void {
    this.allowed.abort(failure('Indexing was cancelled. Update the index to go on.'));
    if (['words', 'vectors'].includes(this.current.phase)) this.show({ ...this.current, phase: 'cancelled' });
  }

  async search(request: SearchRequest): Promise<SearchResult> {
    await this.settle();
    return this.connection.call((remote) => remote.search(request));
  }

  outline(path: string, text: string): Promise<Outline> {
    return this.connection.call((remote) => remote.outline(path, text));
  }

  /** Who uses the definition `name`, plain or qualified, or without one anything in the file. */
  async dependents(path: string, name?: string): Promise<Dependents> {
    await this.settle();
    return this.connection.call((remote) => remote.dependents(path, name));
  }

  /** For a file watcher's every event. Paths are absolute or relative to the repository. */
  changed(paths: string[]): void {
    if (this.allowed.signal.aborted) return;
    this.changes.add(paths);
    if (!this.changes.isEmpty) this.batch ??= setTimeout(() => this.follow(), BATCH_MILLISECONDS);
  }

  async close(): Promise<void> {
    clearTimeout(this.batch);
    this.allowed.abort(failure('The index has been closed.'));
    await this.connection.close();
  }

  /** One batch of changes at a time: what comes meanwhile makes the next. */
  private follow(): void {
    clearTimeout(this.batch);
    this.batch = undefined;
    if (this.following || this.changes.isEmpty || this.allowed.signal.aborted) return;
    // The status tells of a failure.
    this.following = this.bringUpToDate(this.changes.take(), 'noticed')
      .catch(() => undefined)
      .finally(() => {
        this.following = undefined;
        this.changed([]);
      });
  }

  /** Waits until the changes heard of so far are in the index. */
  private async settle(): Promise<void> {
    await this.following;
    this.follow();
    await this.following;
  }

  private async bringUpToDate(
    paths: string[] | undefined,
    cause: 'asked' | 'noticed',
    stop?: AbortSignal,
  ): Promise<IndexReport> {
    const allowed = this.allowed.signal;
    const signal = stop ? AbortSignal.any([allowed, stop]) : allowed;
    const embedder = this.options.embedder();
    let hasEmbedder = false;
    embedder.then((spec) => (hasEmbedder = spec !== undefined)).catch(() => undefined);
    const progress = (done: number, total: number) => {
      if (this.current.phase === 'words' || total >= FILES_WORTH_SHOWING)
        this.show({ phase: 'words', done, total });
    };

    if (this.current.phase !== 'ready' && this.current.phase !== 'vectors' && this.updates === 0) {
      this.show({ phase: 'words', done: 0, total: 0 });
    }
    this.updates++;
    try {
      const request = { folders: this.folders(), paths };
      const report = await this.connection.run(signal, progress, (remote, run) =>
        remote.update(run, request),
      );
      // After a failure, vectors are tried again when someone asks, not at every save.
      const fills = cause === 'asked' || this.vectorNotice === undefined;
      const ready = { phase: 'ready', done: report.files, total: report.files } as const;
      if (this.current.phase !== 'vectors' && this.current.phase !== 'ready') {
        this.show(fills && (hasEmbedder as boolean) ? { ...ready, phase: 'vectors', done: 0 } : ready);
      }
      if (fills) this.startFilling(embedder, ready, allowed);
      else this.show(ready);
      return report;
    } catch (error) {
      if (!signal.aborted) this.show({ ...this.current, phase: 'failed', notice: problemOf(error).message });
      else if (this.updates === 1 && this.current.phase === 'words')
        this.show({ ...this.current, phase: 'cancelled' });
      throw error;
    } finally {
      this.updates--;
    }
  }

  private startFilling(
    embedder: Promise<EmbedderSpec | undefined>,
    ready: IndexStatus,
    allowed: AbortSignal,
  ): void {
    this.fill.abort();
    this.fill = new AbortController();
    const signal = AbortSignal.any([allowed, this.fill.signal]);
    const show = (status: IndexStatus) => {
      if (!signal.aborted && this.current.phase !== 'words') this.show(status);
    };
    const progress = (done: number, total: number) => {
      if (this.current.phase === 'vectors' || total - done >= FILES_WORTH_SHOWING)
        show({ phase: 'vectors', done, total });
    };
    this.vectors = (async () => {
      try {
        const spec = await embedder;
        const cause = await this.connection.run(signal, progress, (remote, run) =>
          remote.fillVectors(run, spec),
        );
        this.vectorNotice = cause === undefined ? undefined : `${NO_STORE} ${firstSentence(cause)}`;
      } catch (error) {
        if (signal.aborted) return;
        this.vectorNotice = `Search by meaning is off. ${problemOf(error).message}`;
        throw error;
      } finally {
        show(ready);
      }
    })();
    this.vectors.catch(() => undefined);
  }

  private folders(): string[] {
    return this.options.folders().map((folder) => {
      const place = placeOf(this.options.root, folder.replaceAll('\\', '/'));
      if (place !== undefined) return place;
      throw badInput(
        `The folder "${folder}" is outside the repository. Take it out of the setting index.folders.`,
      );
    });
  }

  private show({ phase, done, total, notice }: IndexStatus): void {
    const said = phase === 'failed' ? notice : this.vectorNotice;
    const status = { phase, done, total, ...(said && { notice: said }) };
    if (JSON.stringify(status) === JSON.stringify(this.current)) return;
    this.current = status;
    this.options.onStatus?.(status);
  }
}

const firstSentence = (text: string) => text.split(/(?<=\.)\s|\n/, 1).join('');
