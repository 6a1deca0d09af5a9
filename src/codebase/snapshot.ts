import { Graph } from './graph/graph';
import { Modules } from './graph/modules';
import { digest, type FileRecord } from './index/record';
import { byId, Tables } from './index/tables';
import { parse } from './parse/parse';
import type { Chunk, IndexReader } from './reader';
import type { Vectors } from './vectors/vectors';

/** The index at one moment, in memory. */
export interface Snapshot {
  tables: Tables;
  modules: Modules;
  graph: Graph;
  reader: IndexReader;
}

/** Takes over from `before` whatever still holds. */
export function snapshotOf(
  root: string,
  records: FileRecord[],
  vectors: Vectors,
  before: Snapshot | undefined,
): Snapshot {
  const tables = new Tables(records, before?.tables);
  const modules = before?.modules.following(records) ?? new Modules(records);
  const graph = new Graph(tables, modules, before?.graph);
  return { tables, modules, graph, reader: readerOf(root, tables, graph, vectors) };
}

// A function of its own, so that the reader's closures cannot keep the snapshot before it alive.
function readerOf(root: string, tables: Tables, graph: Graph, vectors: Vectors): IndexReader {
  return {
    root,
    files: tables.files,
    chunks: tables.chunks,
    file: (path) => tables.file(path),
    postings: (term) => tables.postings(term),
    definitions: (name) => tables.definitions(name),
    importsOf: (file) => graph.imports.importsOf(file),
    importersOf: (file) => graph.imports.importersOf(file),
    edgesFrom: (chunk) => graph.edgesFrom(chunk),
    edgesTo: (chunk) => graph.edgesTo(chunk),
    nearest: (text, limit) => vectors.nearest(tables, text, limit),
    chunksOf: (path, text) => chunksOf(tables, path, text),
  };
}

async function chunksOf(tables: Tables, path: string, text: string): Promise<Chunk[]> {
  const file = tables.file(path);
  // A commit's text is nearly always the indexed one, give or take how its lines end.
  const variants = [text, `${text}\n`].flatMap((ended) => [ended, ended.replaceAll('\n', '\r\n')]);
  if (file && variants.some((variant) => digest(variant) === byId(tables.records, file.id).hash)) {
    return tables.chunks.slice(file.firstChunk, file.endChunk);
  }
  return (await parse(path, text)).chunks;
}
