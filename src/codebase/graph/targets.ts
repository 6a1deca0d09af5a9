import { posix } from 'node:path';
import { byId, remembered, type Tables } from '../index/tables';
import type { IndexedDefinition } from '../reader';
import type { ImportGraph } from './imports';
import type { Modules } from './modules';
import { isDefinition, type Meaning, type Names } from './names';

export interface Target {
  definitions: IndexedDefinition[];
  resolved: boolean;
}

type Type = Pick<IndexedDefinition, 'file' | 'qualifiedName'>;

const SELF = new Set(['this', '$this', 'self', 'Self', 'cls', 'static']);
const SUPER = new Set(['super', 'super()', 'base', 'parent']);
// A name with more definitions than this says nothing about which one is meant.
const MOST_BY_NAME = 3;

/** Works out which definitions a call or a base class, as written, refers to. */
export class Targets {
  private readonly ofFile = new Map<number, Map<string, Target>>();
  private readonly bases = new Map<string, IndexedDefinition[]>();
  private readonly guesses = new Map<string, IndexedDefinition[]>();

  constructor(
    private readonly tables: Tables,
    private readonly modules: Modules,
    private readonly names: Names,
    private readonly imports: ImportGraph,
  ) {}

  of(written: string, place: Type): Target {
    const { file } = place;
    // Most names mean the same all through a file, and one file may call a function hundreds of times.
    const dot = written.indexOf('.');
    const head = dot < 0 ? written : written.slice(0, dot);
    const isLocal =
      dot < 0
        ? this.modules.linking(file).implicitSelf || this.names.isNested(file, head)
        : SELF.has(head) || SUPER.has(head);
    if (isLocal) return this.resolve(written, place);
    const known = remembered(this.ofFile, file, () => new Map<string, Target>());
    return remembered(known, written, () => this.resolve(written, { file, qualifiedName: '' }));
  }

  private resolve(written: string, place: Type): Target {
    const { file } = place;
    const parts = written.split('.');
    const name = parts.at(-1) ?? '';
    const definitions = this.meanings(parts, place).flatMap((meaning) =>
      // Calling a module calls what it exports.
      isDefinition(meaning)
        ? [meaning]
        : ['default', 'exports', name]
            .flatMap((offer) => this.names.offeredBy(meaning, offer))
            .filter(isDefinition),
    );
    if (definitions.length > 0) return { definitions, resolved: true };

    return { definitions: this.isForeign(parts, file) ? [] : this.guess(name, file), resolved: false };
  }

  /** Whether it is plainly from a library or the language itself, so that a namesake here is not meant. */
  private isForeign([head = '', ...rest]: string[], file: number): boolean {
    const { globalNames, builtIns } = this.modules.linking(file);
    if (this.names.isImported(file, head)) return this.names.visibleIn(file, head).length === 0;
    if (rest.length === 0) return !globalNames;
    if (builtIns?.includes(head)) return true;
    return (
      rest.length === 1 &&
      /^[A-Z][a-z]/.test(head) &&
      !SELF.has(head) &&
      this.tables.definitions(head).length === 0
    );
  }

  private meanings(parts: string[], place: Type): Meaning[] {
    const { file } = place;
    const [head = '', member = ''] = parts;
    const { implicitSelf, inlineModules } = this.modules.linking(file);
    const enclosing = enclosingScopes(place);

    if (parts.length === 2 && (SELF.has(head) || SUPER.has(head))) {
      const types = SELF.has(head) ? enclosing : enclosing.flatMap((type) => this.basesOf(type));
      const found = firstFound(types, (type) => this.memberOf(type, member));
      if (found.length > 0) return found;
    }
    if (parts.length === 1) {
      const found = firstFound(enclosing, (scope) => {
        if (implicitSelf) return this.memberOf(scope, head);
        const isFunction = this.names.definedIn(file, scope.qualifiedName)[0]?.kind === 'function';
        return isFunction ? this.names.definedIn(file, `${scope.qualifiedName}.${head}`) : [];
      });
      if (found.length > 0) return found;
    }

    // Python's `import a.b` binds a dotted name, so the longest start that is bound wins.
    let bound = Math.max(parts.length - 1, 1);
    while (bound > 1 && !this.names.isImported(file, parts.slice(0, bound).join('.'))) bound--;
    let meanings = this.names.visibleIn(file, parts.slice(0, bound).join('.'));
    if (meanings.length === 0 && inlineModules && parts.length > 1) meanings = this.modules.files(head, file);
    for (const name of parts.slice(bound)) {
      const step = (meaning: Meaning): Meaning[] =>
        isDefinition(meaning) ? this.memberOf(meaning, name) : this.names.offeredBy(meaning, name);
      meanings = meanings.flatMap(step);
    }
    return meanings;
  }

  private memberOf(type: Type, name: string, seen = new Set<string>()): IndexedDefinition[] {
    const key = `${type.file} ${type.qualifiedName}`;
    if (seen.has(key)) return [];
    seen.add(key);
    const qualifiedName = `${type.qualifiedName}.${name}`;
    const own = this.names.definedIn(type.file, qualifiedName);
    if (own.length > 0) return own;
    const linking = this.modules.linking(type.file);
    const elsewhere = (linking.openTypes ? this.tables.definitions(name) : []).filter(
      (found) => found.qualifiedName === qualifiedName && this.modules.linking(found.file) === linking,
    );
    if (elsewhere.length > 0) return this.nearest(elsewhere, type.file);
    return firstFound(this.basesOf(type), (base) => this.memberOf(base, name, seen));
  }

  private basesOf({ file, qualifiedName }: Type): IndexedDefinition[] {
    const key = `${file} ${qualifiedName}`;
    return remembered(this.bases, key, () => {
      // Looking for a base may ask for this very type's members.
      this.bases.set(key, []);
      const around = { file, qualifiedName: qualifiedName.split('.').slice(0, -1).join('.') };
      const { firstChunk } = byId(this.tables.files, file);
      return Object.entries(this.tables.symbols(file).inherit)
        .filter(
          ([chunk]) => byId(this.tables.chunks, firstChunk + Number(chunk)).qualifiedName === qualifiedName,
        )
        .flatMap(([, written]) => written)
        .flatMap((written) => this.of(written, around).definitions);
    });
  }

  private guess(name: string, file: number): IndexedDefinition[] {
    return remembered(this.guesses, `${file} ${name}`, () => {
      const linking = this.modules.linking(file);
      const candidates = this.tables
        .definitions(name)
        .filter((found) => found.kind !== 'other' && this.modules.linking(found.file) === linking);
      const likely = candidates.length > MOST_BY_NAME ? this.nearest(candidates, file) : candidates;
      return likely.length > MOST_BY_NAME ? [] : likely;
    });
  }

  /** Those in the file itself, else in files that it imports, else in its folder, else all. */
  private nearest(candidates: IndexedDefinition[], file: number): IndexedDefinition[] {
    const imported = new Set(this.imports.importsOf(file).map(({ to }) => to));
    const folderOf = (id: number) => posix.dirname(byId(this.tables.files, id).path);
    const folder = folderOf(file);
    const circles = [
      (id: number) => id === file,
      (id: number) => imported.has(id),
      (id: number) => folderOf(id) === folder,
      () => true,
    ];
    return firstFound(circles, (holds) => candidates.filter((found) => holds(found.file)));
  }
}

/** `Cart.total` gives `Cart.total` and `Cart`. */
function enclosingScopes({ file, qualifiedName }: Type): Type[] {
  const parts = qualifiedName === '' ? [] : qualifiedName.split('.');
  return parts.map((_, index) => ({ file, qualifiedName: parts.slice(0, parts.length - index).join('.') }));
}

function firstFound<Place, Found>(places: Place[], look: (place: Place) => Found[]): Found[] {
  for (const place of places) {
    const found = look(place);
    if (found.length > 0) return found;
  }
  return [];
}
