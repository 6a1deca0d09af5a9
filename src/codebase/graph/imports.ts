import { remembered, type Tables } from '../index/tables';
import type { FileEdge } from '../reader';
import type { Modules } from './modules';
import { isDefinition, type Names } from './names';

/** The edges between files. */
export class ImportGraph {
  private readonly outgoing = new Map<number, FileEdge[]>();
  private incoming: Map<number, FileEdge[]> | undefined;

  constructor(
    private readonly tables: Tables,
    private readonly modules: Modules,
    private readonly names: Names,
  ) {}

  importsOf(from: number): FileEdge[] {
    return remembered(this.outgoing, from, () => {
      const edges = new Map<number, FileEdge>();
      for (const taken of this.tables.symbols(from).imports) {
        if (taken.implicit) continue;
        const link = (to: number) => {
          if (to === from || (edges.has(to) && !taken.reexport)) return;
          edges.set(to, { from, to, kind: taken.reexport ? 'reexport' : 'import' });
        };
        this.modules.files(taken.module, from).forEach(link);
        for (const meaning of this.names.follow(taken, from))
          link(isDefinition(meaning) ? meaning.file : meaning);
      }
      return [...edges.values()];
    });
  }

  importersOf(file: number): FileEdge[] {
    if (!this.incoming) {
      this.incoming = new Map();
      for (const { id, language } of this.tables.files) {
        if (language)
          for (const edge of this.importsOf(id)) remembered(this.incoming, edge.to, () => []).push(edge);
      }
    }
    return this.incoming.get(file) ?? [];
  }
}
