import type { IndexedFile, IndexReader } from '../reader';
import { countTerms } from '../words';
import { roleOf, type Role } from './roles';

interface PathFacts {
  role: Role;
  /** The path without its extension, and without a last part such as `index` that stands for its folder. */
  module: string;
  stems: string[];
  nameTerms: string[];
  folderTerms: string[];
}

const FOLDER_FILE = /\/(index|__init__|mod)$/;

// Every save makes a new reader, but nearly all of its paths are the old ones.
let knownPaths = new Map<string, PathFacts>();
const corpora = new WeakMap<IndexReader, Corpus>();

function factsOf(path: string): PathFacts {
  const bare = path.replace(/(?<=[^/])\.\w+$/, '');
  const module = bare.replace(/\.d$/, '').replace(FOLDER_FILE, '');
  const slash = module.lastIndexOf('/');
  const name = module.slice(slash + 1);
  const ownStem = path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, '');
  return {
    role: roleOf(path),
    module,
    stems: [...new Set([name.toLowerCase(), ownStem.toLowerCase()])],
    nameTerms: [...countTerms(name.replace(/[.-]/g, '_')).keys()],
    folderTerms: [...countTerms(module.slice(0, slash + 1)).keys()],
  };
}

// A script this long was written by a bundler, and repeats the code that went into it.
const isBundle = (file?: IndexedFile) => file?.language === 'javascript' && file.lines > 8000;

function addTo(table: Map<string, number[]>, keys: string[], file: number) {
  for (const key of keys) {
    const files = table.get(key);
    if (files) files.push(file);
    else table.set(key, [file]);
  }
}

/** What ranking needs to know of an index, whatever the issue. */
export class Corpus {
  readonly facts: PathFacts[];
  readonly roles: Role[];
  readonly filesByStem = new Map<string, number[]>();
  readonly filesByNameTerm = new Map<string, number[]>();
  readonly filesByFolderTerm = new Map<string, number[]>();
  readonly sourceFiles: number;
  readonly meanFileLength: number;
  /** Each file's and each chunk's length, over the usual one in source. */
  readonly relativeLengths: Record<'files' | 'chunks', Float64Array>;
  // The chunks' objects lie all over memory, which slows a pass over many of them.
  private readonly fileOfChunk: Int32Array;

  static of(reader: IndexReader): Corpus {
    const corpus = corpora.get(reader) ?? new Corpus(reader);
    corpora.set(reader, corpus);
    return corpus;
  }

  private constructor(readonly reader: IndexReader) {
    knownPaths = new Map(reader.files.map(({ path }) => [path, knownPaths.get(path) ?? factsOf(path)]));
    this.facts = [...knownPaths.values()];
    this.roles = this.facts.map(({ role }, file) => (isBundle(reader.files[file]) ? 'vendored' : role));
    this.facts.forEach((facts, file) => {
      addTo(this.filesByStem, facts.stems, file);
      addTo(this.filesByNameTerm, facts.nameTerms, file);
      addTo(this.filesByFolderTerm, facts.folderTerms, file);
    });
    const source = reader.files.filter(({ id }) => this.roles[id] === 'source');
    const typical = source.length > 0 ? source : reader.files;
    const terms = typical.reduce((sum, file) => sum + file.length, 1);
    this.sourceFiles = source.length;
    this.meanFileLength = terms / Math.max(1, typical.length);
    const meanChunkLength = terms / typical.reduce((sum, file) => sum + file.endChunk - file.firstChunk, 1);
    this.relativeLengths = {
      files: new Float64Array(reader.files.map(({ length }) => length / this.meanFileLength)),
      chunks: new Float64Array(reader.chunks.map(({ length }) => length / meanChunkLength)),
    };
    this.fileOfChunk = new Int32Array(reader.chunks.length);
    for (const { id, firstChunk, endChunk } of reader.files) this.fileOfChunk.fill(id, firstChunk, endChunk);
  }

  pathOf = (file: number) => this.reader.files[file]?.path ?? '';
  moduleOf = (file: number) => this.facts[file]?.module ?? '';
  fileOf = (chunk: number) => this.fileOfChunk[chunk] ?? 0;
  isSource = (file: number) => this.roles[file] === 'source';
  isInSource = (chunk: number) => this.isSource(this.fileOf(chunk));
}
