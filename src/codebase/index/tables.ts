import type { IndexedChunk, IndexedDefinition, IndexedFile, Postings } from '../reader';
import type { FileRecord, Symbols } from './record';
import { FileFilter } from './file-filter';
import { definitionKey, hashesOf, hashTerm, lookUp } from './word-table';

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

// A term in this many files comes up in search after search, and costs the most to look up.
const COMMON_TERM_FILES = 100;
const MOST_CACHED_POSTINGS = 1_000_000;

/** The records of all files at one moment, numbered. */
export class Tables {
  readonly files: IndexedFile[] = [];
  readonly chunks: IndexedChunk[] = [];
  private readonly byPath = new Map<string, IndexedFile>();
  private readonly byName = new Map<string, IndexedDefinition[]>();
  private readonly filter: FileFilter;
  private readonly commonTerms = new Map<string, { files: Postings; chunks: Postings }>();
  private cachedPostings = 0;

  /** `records` are sorted by path. */
  constructor(
    readonly records: readonly FileRecord[],
    before: Tables | undefined,
  ) {
    const isAligned =
      before?.records.length === records.length &&
      records.every(({ path }, file) => path === before.records[file]?.path);
    this.filter = isAligned ? before.filter : new FileFilter(records.length);
    for (const [id, record] of records.entries()) {
      const isAsBefore = isAligned && record === before.records[id];
      if (!isAsBefore) this.filter.add(id, hashesOf(record.words));
      let file = isAsBefore ? before.files[id] : undefined;
      if (isAsBefore && file?.firstChunk === this.chunks.length) {
        for (let chunk = file.firstChunk; chunk < file.endChunk; chunk++)
          this.chunks.push(byId(before.chunks, chunk));
      } else {
        file = this.number(id, record);
      }
      this.files.push(file);
      this.byPath.set(record.path, file);
    }
  }

  file(path: string): IndexedFile | undefined {
    return this.byPath.get(path);
  }

  symbols(file: number): Symbols {
    return byId(this.records, file).symbols;
  }

  postings(term: string): { files: Postings; chunks: Postings } {
    const cached = this.commonTerms.get(term);
    if (cached) return cached;
    const found = this.readPostings(term);
    if (found.files.ids.length >= COMMON_TERM_FILES && this.cachedPostings < MOST_CACHED_POSTINGS) {
      this.commonTerms.set(term, found);
      this.cachedPostings += found.chunks.ids.length;
    }
    return found;
  }

  visitPostings(file: number, term: string, visit: (chunk: number, count: number) => void): void {
    const { firstChunk } = byId(this.files, file);
    lookUp(byId(this.records, file).words, hashTerm(term), (chunk, count) =>
      visit(firstChunk + chunk, count),
    );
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

  private readPostings(term: string): { files: Postings; chunks: Postings } {
    const files = { ids: [] as number[], counts: [] as number[] };
    const chunks = { ids: [] as number[], counts: [] as number[] };
    const hash = hashTerm(term);
    let firstChunk = 0;
    let total = 0;
    const visit = (chunk: number, count: number) => {
      chunks.ids.push(firstChunk + chunk);
      chunks.counts.push(count);
      total += count;
    };
    for (const file of this.filter.possibleFiles(hash)) {
      ({ firstChunk } = byId(this.files, file));
      lookUp(byId(this.records, file).words, hash, visit);
      if (total > 0) {
        files.ids.push(file);
        files.counts.push(total);
      }
      total = 0;
    }
    return { files, chunks };
  }

  private number(file: number, { path, contents }: FileRecord): IndexedFile {
    const firstChunk = this.chunks.length;
    let total = 0;
    for (const chunk of contents.chunks) {
      // Spelled out, because spreading tens of thousands of objects after each save is far slower.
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
    return { id: file, path, language, lines, length: total, firstChunk, endChunk: this.chunks.length };
  }
}
