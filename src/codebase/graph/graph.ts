import { posix } from 'node:path';
import type { Dependents } from '../../domain/codebase';
import { byId, remembered, type Tables } from '../index/tables';
import { mentionKey } from '../index/word-table';
import type { ChunkEdge, IndexedDefinition } from '../reader';
import { ImportGraph } from './imports';
import type { Modules } from './modules';
import { isDefinition, Names } from './names';
import { Targets } from './targets';

const KINDS = ['call', 'inherit'] as const;

const isSame = (a: IndexedDefinition, b: IndexedDefinition) =>
  a.chunk === b.chunk && a.qualifiedName === b.qualifiedName;

/** The symbol graph. Records hold names as written; edges are worked out when asked for, so none goes stale. */
export class Graph {
  readonly imports: ImportGraph;
  private readonly names: Names;
  private readonly targets: Targets;
  private readonly outgoing = new Map<number, ChunkEdge[]>();

  constructor(
    private readonly tables: Tables,
    modules: Modules,
    before: Graph | undefined,
  ) {
    this.names = new Names(tables, modules);
    this.imports = new ImportGraph(tables, modules, this.names, before?.imports);
    this.targets = new Targets(tables, modules, this.names, this.imports);
  }

  edgesFrom(chunk: number): ChunkEdge[] {
    return remembered(this.outgoing, chunk, () => distinct(this.edges(chunk)));
  }

  edgesTo(id: number, among?: (caller: number) => boolean): ChunkEdge[] {
    const chunk = byId(this.tables.chunks, id);
    // Any slice of a long function stands for the function.
    const isOwner = ({ kind, start, qualifiedName }: IndexedDefinition) =>
      kind === 'function' && start === chunk.wholeStart && qualifiedName === chunk.qualifiedName;
    const here = this.definitionsOf(chunk.file).filter((found) => found.chunk === id || isOwner(found));
    return distinct(here.flatMap((definition) => this.uses(definition, among)));
  }

  /** `name` is plain or qualified. Without one, the callers of anything in the file, from other files. */
  dependents(path: string, name: string | undefined): Dependents {
    const file = this.tables.file(path);
    if (!file) return { callers: [], importers: [] };
    const pathOf = (id: number) => byId(this.tables.files, id).path;
    const importers = new Set(this.imports.importersOf(file.id).map(({ from }) => from));
    const isRelated = (id: number) => importers.has(id) || posix.dirname(pathOf(id)) === posix.dirname(path);
    const callers = new Map<string, Dependents['callers'][number]>();
    for (const definition of this.definitionsOf(file.id)) {
      if (name !== undefined && !`.${definition.qualifiedName}`.endsWith(`.${name}`)) continue;
      // `items.add()` in an unrelated file is far likelier a library's method than this one.
      const isCommonMethod = /\.[A-Z]?[a-z]+$/.test(definition.qualifiedName);
      for (const { from, resolved } of this.uses(definition)) {
        const { file: id, wholeStart: start, wholeEnd: end, qualifiedName } = byId(this.tables.chunks, from);
        if (id === file.id && (name === undefined || start === definition.start)) continue;
        if (!resolved && isCommonMethod && !isRelated(id)) continue;
        callers.set(`${id} ${start}`, { path: pathOf(id), start, end, name: qualifiedName });
      }
    }
    return {
      callers: [...callers.values()],
      importers: [...importers].map(pathOf),
    };
  }

  private definitionsOf(file: number): IndexedDefinition[] {
    return this.tables.symbols(file).definitions.map((definition) => this.tables.placed(file, definition));
  }

  private uses(definition: IndexedDefinition, among: (caller: number) => boolean = () => true): ChunkEdge[] {
    return [...this.namesOf(definition)].flatMap((name) =>
      this.tables
        .postings(mentionKey(name))
        .chunks.ids.filter(among)
        .flatMap((chunk) => this.edges(chunk, { name, definition })),
    );
  }

  /** Its own name, and those that importers give it. */
  private namesOf(definition: IndexedDefinition): Set<string> {
    const names = new Set([definition.name]);
    if (definition.qualifiedName !== definition.name) return names;
    for (const { from } of this.imports.importersOf(definition.file)) {
      for (const taken of this.names.renamedIn(from)) {
        const meanings = this.names.follow(taken, from);
        const isIt = meanings.some((found) =>
          isDefinition(found) ? isSame(found, definition) : found === definition.file,
        );
        if (isIt && taken.local) names.add(taken.local);
      }
    }
    return names;
  }

  private edges(from: number, only?: { name: string; definition: IndexedDefinition }): ChunkEdge[] {
    const chunk = byId(this.tables.chunks, from);
    const symbols = this.tables.symbols(chunk.file);
    const local = from - byId(this.tables.files, chunk.file).firstChunk;
    const edges: ChunkEdge[] = [];
    for (const kind of KINDS) {
      for (const written of symbols[kind][local] ?? []) {
        if (only && written !== only.name && !written.endsWith(`.${only.name}`)) continue;
        const { definitions, resolved } = this.targets.of(written, chunk);
        for (const found of definitions) {
          if (found.chunk === from || (only && !isSame(found, only.definition))) continue;
          edges.push({ from, to: found.chunk, kind, name: found.name, resolved });
        }
      }
    }
    return edges;
  }
}

function distinct(edges: ChunkEdge[]): ChunkEdge[] {
  const best = new Map<string, ChunkEdge>();
  for (const edge of edges) {
    const key = `${edge.from} ${edge.to} ${edge.kind} ${edge.name}`;
    if (!best.get(key)?.resolved) best.set(key, edge);
  }
  return [...best.values()];
}
