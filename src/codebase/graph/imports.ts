import { isDeepStrictEqual } from 'node:util';
import type { Symbols } from '../index/record';
import { byId, remembered, type Tables } from '../index/tables';
import type { FileEdge } from '../reader';
import type { Modules } from './modules';
import { isDefinition, type Names } from './names';

interface Edges {
  outgoing: Map<number, FileEdge[]>;
  incoming?: Map<number, FileEdge[]>;
  /** Every name that the files in `outgoing` import. */
  names: Set<string | undefined>;
}

/** The edges between files. */
export class ImportGraph {
  private readonly edges: Edges;

  constructor(
    private readonly tables: Tables,
    private readonly modules: Modules,
    private readonly names: Names,
    before: ImportGraph | undefined,
  ) {
    this.edges = before?.holdsFor(tables, modules) ? before.edges : { outgoing: new Map(), names: new Set() };
  }

  importsOf(from: number): FileEdge[] {
    return remembered(this.edges.outgoing, from, () => {
      const edges = new Map<number, FileEdge>();
      for (const taken of this.tables.symbols(from).imports) {
        if (taken.implicit) continue;
        this.edges.names.add(taken.name);
        for (const meaning of [
          ...this.modules.files(taken.module, from),
          ...this.names.follow(taken, from),
        ]) {
          const to = isDefinition(meaning) ? meaning.file : meaning;
          if (to === from || (edges.has(to) && !taken.reexport)) continue;
          edges.set(to, { from, to, kind: taken.reexport ? 'reexport' : 'import' });
        }
      }
      return [...edges.values()];
    });
  }

  importersOf(file: number): FileEdge[] {
    if (!this.edges.incoming) {
      const incoming = new Map<number, FileEdge[]>();
      for (const { id, language } of this.tables.files) {
        if (language)
          for (const edge of this.importsOf(id)) remembered(incoming, edge.to, () => []).push(edge);
      }
      this.edges.incoming = incoming;
    }
    return this.edges.incoming.get(file) ?? [];
  }

  /** Most saves change no import, and add or remove nothing that is imported, so every edge stands. */
  private holdsFor(tables: Tables, modules: Modules): boolean {
    if (modules !== this.modules || !this.edges.incoming) return false;
    const imported = ({ definitions }: Symbols) =>
      definitions.flatMap(({ name, qualifiedName, kind }) =>
        this.edges.names.has(name) ? [qualifiedName, kind] : [],
      );
    return tables.records.every((record, file) => {
      const old = byId(this.tables.records, file);
      return (
        record === old ||
        (isDeepStrictEqual(record.symbols.imports, old.symbols.imports) &&
          isDeepStrictEqual(imported(record.symbols), imported(old.symbols)))
      );
    });
  }
}
