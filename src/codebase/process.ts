import type { DefinitionQuery, SearchRequest } from '../domain/codebase';
import type { EmbedderSpec } from '../models/embedder';
import { serveParent } from '../platform/child';
import { Indexer, type UpdateOptions } from './indexer';
import { outline } from './parse/outline';
import { search } from './rank/search';
import { StoreUnavailable, type Watch } from './vectors/vectors';

/** What the host offers this process. `run` is the number that the host gave the call. */
export interface IndexHost {
  progress(run: number, done: number, total: number): void;
}

const REPORT_MILLISECONDS = 100;

const runs = new Map<number, AbortController>();
let opened: Indexer | undefined;

function indexer(): Indexer {
  if (!opened) throw new Error('The index was used before it was opened.');
  return opened;
}

async function watched<Result>(run: number, work: (watch: Watch) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  runs.set(run, controller);
  let reportedAt = 0;
  const onProgress = (done: number, total: number) => {
    if (done < total && Date.now() - reportedAt < REPORT_MILLISECONDS) return;
    reportedAt = Date.now();
    void host.progress.asEvent(run, done, total);
  };
  try {
    return await work({ signal: controller.signal, onProgress });
  } finally {
    runs.delete(run);
  }
}

const service = {
  open(root: string, indexFolder: string): void {
    opened = new Indexer({ root, indexFolder });
  },

  update: (run: number, options: Pick<UpdateOptions, 'folders' | 'paths' | 'rebuild'>) =>
    watched(run, (watch) => indexer().update({ ...options, ...watch })),

  /** Resolves with the cause when vectors cannot be stored on this machine. */
  fillVectors: (run: number, spec: EmbedderSpec | undefined) =>
    watched(run, (watch) =>
      indexer()
        .fillVectors(spec, watch)
        .then(
          () => undefined,
          (error: unknown) => {
            if (error instanceof StoreUnavailable) return error.message;
            throw error;
          },
        ),
    ),

  cancel: (run: number) => runs.get(run)?.abort(),
  search: async (request: SearchRequest) => search(await indexer().reader(), request),
  dependents: (path: string, name: string | undefined) => indexer().dependents(path, name),
  definitions: (query: DefinitionQuery) => indexer().definitions(query),
  report: () => indexer().report(),
  outline,
  close: () => indexer().close(),
};

export type IndexService = typeof service;

const host = serveParent<IndexHost>(service);
