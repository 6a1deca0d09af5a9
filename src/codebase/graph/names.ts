import type { Import } from '../../../grammars/grammar';
import type { Symbols } from '../index/record';
import { remembered, type Tables } from '../index/tables';
import type { IndexedDefinition } from '../reader';
import type { Modules } from './modules';

/** What a name stands for: a definition, or the id of a file that is a module. */
export type Meaning = IndexedDefinition | number;

export const isDefinition = (meaning: Meaning) => typeof meaning !== 'number';

interface Scope {
  /** By qualified name. */
  definitions: Map<string, Symbols['definitions']>;
  /** The plain names of definitions that stand inside others. */
  nested: Set<string>;
  bindings: Map<string, Import[]>;
  wildcards: Import[];
  /** The imports whose name here may not be the definition's own. */
  renamed: Import[];
}

const scopes = new WeakMap<Symbols, Scope>();

function scopeOf(symbols: Symbols): Scope {
  const scope: Scope = {
    definitions: new Map(),
    nested: new Set(),
    bindings: new Map(),
    wildcards: [],
    renamed: [],
  };
  for (const definition of symbols.definitions) {
    remembered(scope.definitions, definition.qualifiedName, () => []).push(definition);
    if (definition.name !== definition.qualifiedName) scope.nested.add(definition.name);
  }
  for (const taken of symbols.imports) {
    if (taken.local && taken.local !== taken.name) scope.renamed.push(taken);
    if (taken.name === '*') scope.wildcards.push(taken);
    else if (taken.local) remembered(scope.bindings, taken.local, () => []).push(taken);
  }
  return scope;
}

// Bounds the walk through a web of headers that all include each other.
const MOST_STEPS = 2000;

/** Follows names through imports and re-exports to where they are defined. */
export class Names {
  private readonly offers = new Map<number, Map<string, Meaning[]>>();

  constructor(
    private readonly tables: Tables,
    private readonly modules: Modules,
  ) {}

  definedIn(file: number, qualifiedName: string): IndexedDefinition[] {
    return (
      this.scope(file)
        .definitions.get(qualifiedName)
        ?.map((found) => this.tables.placed(file, found)) ?? []
    );
  }

  renamedIn(file: number): Import[] {
    return this.scope(file).renamed;
  }

  isNested(file: number, name: string): boolean {
    return this.scope(file).nested.has(name);
  }

  isImported(file: number, name: string): boolean {
    return this.scope(file).bindings.has(name);
  }

  /** What `name` means in the code of `file`. */
  visibleIn(file: number, name: string): Meaning[] {
    const offered = this.offeredBy(file, name);
    if (offered.length > 0) return offered;
    return this.scope(file)
      .wildcards.filter(({ implicit }) => implicit)
      .flatMap(({ module }) => this.modules.files(module, file))
      .flatMap((neighbour) => this.definedIn(neighbour, name));
  }

  /** What another file gets when it asks `file` for `name`. */
  offeredBy(file: number, name: string, seen?: Set<string>): Meaning[] {
    if (seen) return this.search(file, name, seen);
    const known = remembered(this.offers, file, () => new Map<string, Meaning[]>());
    return remembered(known, name, () => this.search(file, name, new Set()));
  }

  follow(taken: Import, from: number, seen?: Set<string>): Meaning[] {
    const { module, name } = taken;
    const files = this.modules.files(module, from);
    if (name === undefined || name === '*') return files;
    const found: Meaning[] = [];
    for (const file of files) for (const meaning of this.offeredBy(file, name, seen)) found.push(meaning);
    if (found.length > 0 || files.length === 0) return found;
    // A CommonJS module is its own default.
    if (name === 'default') return files;
    // A nested type or a static member is imported by its plain name.
    return files.flatMap((file) =>
      this.tables
        .symbols(file)
        .definitions.filter((definition) => definition.name === name)
        .map((definition) => this.tables.placed(file, definition)),
    );
  }

  private search(file: number, name: string, seen: Set<string>): Meaning[] {
    const defined = this.definedIn(file, name);
    if (defined.some(({ kind }) => kind !== 'other')) return defined;
    const step = `${file} ${name}`;
    const { bindings, wildcards } = this.scope(file);
    if (!seen.has(step) && seen.size < MOST_STEPS) {
      seen.add(step);
      // `const x = require('./x')` is a definition too, but the import says more.
      const imported = bindings.get(name)?.flatMap((taken) => this.follow(taken, file, seen)) ?? [];
      if (imported.length > 0) return imported;
      if (defined.length > 0) return defined;
      for (const { module, implicit } of wildcards) {
        if (implicit) continue;
        for (const source of this.modules.files(module, file)) {
          const found = source === file ? [] : this.search(source, name, seen);
          if (found.length > 0) return found;
        }
      }
    }
    const submodule = this.modules.submodule(file, name);
    return submodule === undefined ? [] : [submodule];
  }

  private scope(file: number): Scope {
    const symbols = this.tables.symbols(file);
    return remembered(scopes, symbols, () => scopeOf(symbols));
  }
}
