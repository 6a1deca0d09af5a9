import type { Definition } from '../domain/codebase';

/** Consecutive lines of a file. A file's chunks are in order, never overlap, and cover every line with text. */
export interface Chunk {
  /** 1-based and inclusive; a definition's first chunk takes in the comment above it. */
  start: number;
  end: number;
  /** `class`: what a class holds besides its methods. `module`: code between definitions. `section`: prose or data. */
  kind: Definition['kind'] | 'module' | 'section';
  /** A section's is its heading; empty where there is none. */
  name: string;
  qualifiedName: string;
  /** The definition's head on one line, and the first line of its documentation. Either may be empty. */
  signature: string;
  doc: string;
  /** The lines of the whole definition, which are more than the chunk's for a class or a sliced function. */
  wholeStart: number;
  wholeEnd: number;
}

export interface IndexedFile {
  /** Its position in `files`. */
  id: number;
  path: string;
  /** Absent for a file that has no grammar. */
  language: string | undefined;
  lines: number;
  /** In terms. */
  length: number;
  /** Its chunks are `chunks[firstChunk]` up to, but without, `chunks[endChunk]`. */
  firstChunk: number;
  endChunk: number;
}

export interface IndexedChunk extends Chunk {
  /** Its position in `chunks`. */
  id: number;
  file: number;
  /** In terms. */
  length: number;
}

/** The files or chunks that hold a term, by rising id, and how often each does. */
export interface Postings {
  ids: readonly number[];
  counts: readonly number[];
}

/** A definition, with the file and the chunk in which it starts. */
export interface IndexedDefinition extends Definition {
  file: number;
  chunk: number;
}

export interface FileEdge {
  from: number;
  to: number;
  /** A name imported through re-exports gives an `import` edge to the file that defines it as well. */
  kind: 'import' | 'reexport';
}

export interface ChunkEdge {
  from: number;
  to: number;
  /** `inherit` goes from a class to its base or interface. */
  kind: 'call' | 'inherit';
  /** The name of the definition at `to`. */
  name: string;
  /** False when only the name links the two: no import, scope or base class does. */
  resolved: boolean;
}

/** The index at one moment. It never changes: an update makes a new reader, with new ids. */
export interface IndexReader {
  readonly root: string;
  /** Sorted by path. */
  readonly files: readonly IndexedFile[];
  readonly chunks: readonly IndexedChunk[];
  file(path: string): IndexedFile | undefined;
  /** Terms come from a file's text alone, not from its path. */
  postings(term: string): { files: Postings; chunks: Postings };
  /** Calls `visit` for each chunk of one file that holds the term. */
  visitPostings(file: number, term: string, visit: (chunk: number, count: number) => void): void;
  /** By plain name, case-sensitive. */
  definitions(name: string): IndexedDefinition[];
  importsOf(file: number): FileEdge[];
  importersOf(file: number): FileEdge[];
  /** Both are worked out on demand: ask for the best few dozen chunks, not for all. */
  edgesFrom(chunk: number): ChunkEdge[];
  /** `among` spares the work for callers that are not wanted. */
  edgesTo(chunk: number, among?: (caller: number) => boolean): ChunkEdge[];
  /** Best first, by cosine similarity. Empty without vectors; while they fill in, it covers those that exist. */
  nearest(text: string, limit: number): Promise<{ chunk: number; similarity: number }[]>;
  /** Cuts any text as the index would. If it is the indexed text, these are the index's own chunks. */
  chunksOf(path: string, text: string): Promise<(Chunk | IndexedChunk)[]>;
}
