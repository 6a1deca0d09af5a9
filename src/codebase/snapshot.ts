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
    visitPostings: (file, term, visit) => tables.visitPostings(file, term, visit),
    definitions: (name) => tables.definitions(name),
    importsOf: (file) => graph.imports.importsOf(file),
    importersOf: (file) => graph.imports.importersOf(file),
    edgesFrom: (chunk) => graph.edgesFrom(chunk),
    edgesTo: (chunk, among) => graph.edgesTo(chunk, among),
    nearest: (text, limit) => vectors.nearest(tables, text, limit),
    chunksOf: (path, text) => chunksOf(tables, path, text),
  };
}

async function chunksOf(tables: Tables, path: string, text: string): Promise<Chunk[]> {
  const file = tables.file(path);
  // A commit's text is nearly always the indexed one, give or take how its lines end.
  const isIndexed = (variant: string) => file && digest(variant) === byId(tables.records, file.id).hash;
  if (
    file &&
    [text, `${text}\n`].some((ended) => isIndexed(ended) || isIndexed(ended.replaceAll('\n', '\r\n')))
  ) {
    return tables.chunks.slice(file.firstChunk, file.endChunk);
  }
  return (await parse(path, text)).chunks;
}
