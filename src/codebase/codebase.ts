import type {
  DefinitionQuery,
  Dependents,
  IndexReport,
  IndexStatus,
  Outline,
  PlacedDefinition,
  SearchRequest,
  SearchResult,
} from '../domain/codebase';
import { badInput, failure, problemOf } from '../domain/problem';
import type { EmbedderSpec } from '../models/embedder';
import { ChangeQueue, placeOf } from './changes';
import { Connection } from './connection';
import type { UpdateOptions } from './indexer';
import { Status } from './status';

export interface CodebaseOptions {
  /** The repository's top level. */
  root: string;
  indexFolder: string;
  /** The folders to index; none means all. */
  folders(): string[];
  embedder(): Promise<EmbedderSpec | undefined>;
  onStatus?(status: IndexStatus): void;
}

type Scope = Pick<UpdateOptions, 'paths' | 'rebuild'>;

const NO_STORE =
  'Search by meaning is off, because the vector store does not run. Words and the symbol graph still work.';

/** A repository's index, as a host sees it. All the work happens in child processes. */
export class Codebase {
  private readonly shown = new Status((status) => this.options.onStatus?.(status));
  private readonly connection: Connection;
  private readonly changes: ChangeQueue;
  /** Aborted from a cancel until the next update. */
  private allowed = new AbortController();
  private fill = new AbortController();
  private vectors: Promise<void> = Promise.resolve();

  constructor(private readonly options: CodebaseOptions) {
    this.connection = new Connection(options.root, options.indexFolder);
    this.changes = new ChangeQueue(options.root, (paths) => this.bringUpToDate({ paths }));
  }

  get root(): string {
    return this.options.root;
  }

  get status(): IndexStatus {
    return this.shown.current;
  }

  /** Resolves when words and graph are current; vectors then fill in behind. */
  update({ signal }: { signal?: AbortSignal } = {}): Promise<IndexReport> {
    if (this.allowed.signal.aborted) this.allowed = new AbortController();
    return this.bringUpToDate({}, signal);
  }

  /** Throws the index away, vectors included, and builds it again. */
  rebuild(): Promise<IndexReport> {
    if (this.allowed.signal.aborted) this.allowed = new AbortController();
    this.fill.abort();
    return this.bringUpToDate({ rebuild: true });
  }

  /** What the index holds, without looking for changes. */
  report(): Promise<IndexReport> {
    return this.connection.call((remote) => remote.report());
  }

  /** Rejects when the embedder fails. Where the vector store cannot run it resolves, and the status says so. */
  async vectorsReady(): Promise<void> {
    let awaited;
    while (awaited !== this.vectors) await (awaited = this.vectors);
  }

  /** Stops indexing, keeping what is done, and ignores changes until the next update. */
  cancel(): void {
    this.allowed.abort(failure('Indexing was cancelled. Update the index to continue.'));
    this.changes.forget();
    this.shown.cancelled();
  }

  async search(request: SearchRequest): Promise<SearchResult> {
    await this.changes.flush();
    return this.connection.call((remote) => remote.search(request));
  }

  outline(path: string, text: string): Promise<Outline> {
    return this.connection.call((remote) => remote.outline(path, text));
  }

  /** Who uses the definition `name`, plain or qualified, or without one anything in the file. */
  async dependents(path: string, name?: string): Promise<Dependents> {
    await this.changes.flush();
    return this.connection.call((remote) => remote.dependents(path, name));
  }

  async definitions(query: DefinitionQuery): Promise<PlacedDefinition[]> {
    await this.changes.flush();
    return this.connection.call((remote) => remote.definitions(query));
  }

  /** For a file watcher's every event. Paths are absolute or relative to the repository. */
  changed(paths: string[]): void {
    if (!this.allowed.signal.aborted) this.changes.add(paths);
  }

  async close(): Promise<void> {
    this.changes.forget();
    this.allowed.abort(failure('The index has been closed.'));
    await this.connection.close();
  }

  private async bringUpToDate(scope: Scope, stop?: AbortSignal): Promise<IndexReport> {
    const allowed = this.allowed.signal;
    const signal = stop ? AbortSignal.any([allowed, stop]) : allowed;
    // The host may have to ask the user first, so words do not wait for its answer.
    const embedder = this.options.embedder();
    let spec: EmbedderSpec | undefined;
    embedder.then((answer) => (spec = answer)).catch(() => undefined);

    this.shown.updateStarted();
    let report;
    try {
      const request = { ...scope, folders: this.folders() };
      report = await this.connection.run(
        signal,
        (done, total) => this.shown.updateProgressed(done, total),
        (remote, run) => remote.update(run, request),
      );
    } catch (error) {
      if (signal.aborted) this.shown.updateAborted();
      else this.shown.updateFailed(problemOf(error).message);
      throw error;
    }
    // Vectors that failed are tried again at the next whole update, not at every save.
    const fills = !scope.paths || this.shown.vectorNotice === undefined;
    this.shown.updateEnded(report.files, fills && spec !== undefined);
    if (fills) {
      this.fill.abort();
      this.fill = new AbortController();
      this.vectors = this.fillVectors(embedder, AbortSignal.any([allowed, this.fill.signal]));
      this.vectors.catch(() => undefined);
    }
    return report;
  }

  private async fillVectors(embedder: Promise<EmbedderSpec | undefined>, signal: AbortSignal): Promise<void> {
    try {
      const spec = await embedder;
      const cause = await this.connection.run(
        signal,
        (done, total) => this.shown.vectorsProgressed(done, total),
        (remote, run) => remote.fillVectors(run, spec),
      );
      this.shown.vectorsEnded(cause === undefined ? undefined : `${NO_STORE} ${firstSentence(cause)}`);
    } catch (error) {
      if (signal.aborted) return;
      this.shown.vectorsEnded(`Search by meaning is off. ${problemOf(error).message}`);
      throw error;
    }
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
}

const firstSentence = (text: string) => text.split(/(?<=\.)\s|\n/, 1).join('');
