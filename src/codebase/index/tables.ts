import type { IndexedChunk, IndexedDefinition, IndexedFile, Postings } from '../reader';
import type { FileRecord, Symbols } from './record';
import { definitionKey, hashTerm, lookUp } from './word-table';

/** The item with an id that this index gave out. */
export function byId<Item>(items: readonly Item[], id: number): Item {
  const item = items[id];
  if (item === undefined) throw new RangeError(`The index has no id ${id}.`);
  return item;
}

/** What `map` holds for `key`, worked out on first need. */
export function remembered<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  work: () => Value,
): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = work()));
  return value;
}

/** The records of all files at one moment, numbered. */
export class Tables {
  readonly files: IndexedFile[] = [];
  readonly chunks: IndexedChunk[] = [];
  private readonly byPath = new Map<string, IndexedFile>();
  private readonly byName = new Map<string, IndexedDefinition[]>();
  private readonly words: Uint32Array[];

  /** `records` are sorted by path. */
  constructor(readonly records: readonly FileRecord[]) {
    this.words = records.map(({ words }) => words);
    for (const [file, { path, contents }] of records.entries()) {
      const firstChunk = this.chunks.length;
      let total = 0;
      for (const chunk of contents.chunks) {
        // Spelled out, because spreading tens of thousands of objects after each save is ten times slower.
        const { start, end, kind, name, qualifiedName, signature, doc, wholeStart, wholeEnd, length } = chunk;
        const id = this.chunks.length;
        this.chunks.push({
          id,
          file,
          start,
          end,
          kind,
          name,
          qualifiedName,
          signature,
          doc,
          wholeStart,
          wholeEnd,
          length,
        });
        total += length;
      }
      const { language, lines } = contents;
      const indexed = {
        id: file,
        path,
        language,
        lines,
        length: total,
        firstChunk,
        endChunk: this.chunks.length,
      };
      this.files.push(indexed);
      this.byPath.set(path, indexed);
    }
  }

  file(path: string): IndexedFile | undefined {
    return this.byPath.get(path);
  }

  symbols(file: number): Symbols {
    return byId(this.records, file).symbols;
  }

  postings(term: string): { files: Postings; chunks: Postings } {
    const files: Postings = { ids: [], counts: [] };
    const chunks: Postings = { ids: [], counts: [] };
    const hash = hashTerm(term);
    let file = 0;
    let total = 0;
    const visit = (chunk: number, count: number) => {
      chunks.ids.push(byId(this.files, file).firstChunk + chunk);
      chunks.counts.push(count);
      total += count;
    };
    for (const table of this.words) {
      lookUp(table, hash, visit);
      if (total > 0) {
        files.ids.push(file);
        files.counts.push(total);
      }
      total = 0;
      file++;
    }
    return { files, chunks };
  }

  definitions(name: string): IndexedDefinition[] {
    return remembered(this.byName, name, () =>
      this.postings(definitionKey(name)).files.ids.flatMap((file) =>
        this.symbols(file)
          .definitions.filter((definition) => definition.name === name)
          .map((definition) => this.placed(file, definition)),
      ),
    );
  }

  placed(file: number, definition: Symbols['definitions'][number]): IndexedDefinition {
    const { name, qualifiedName, kind, start, end, chunk } = definition;
    return { name, qualifiedName, kind, start, end, file, chunk: byId(this.files, file).firstChunk + chunk };
  }
}
