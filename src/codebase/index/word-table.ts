// One file's terms, as numbers: their count, their sorted hashes, where each one's postings end, and the
// postings. With no table shared between files, replacing a file touches nothing else.

const COUNT_BITS = 10;
const MOST_COUNTED = 2 ** COUNT_BITS - 1;

/** Keys that no text gives, under which the symbol graph finds its candidates. */
export const definitionKey = (name: string) => `=${name}`;
export const mentionKey = (name: string) => `(${name}`;

/** FNV-1a, then mixed so that hashes spread evenly. Among 100,000 terms about one pair collides. */
export function hashTerm(term: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < term.length; index++)
    hash = Math.imul(hash ^ term.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export class WordTableBuilder {
  /** Pairs of posting and hash. Read as little-endian 64-bit numbers, they sort by hash, then by chunk. */
  private pairs = new Uint32Array(1024);
  private size = 0;

  add(hash: number, chunk: number, count: number): void {
    if (this.size === this.pairs.length) {
      const larger = new Uint32Array(4 * this.size);
      larger.set(this.pairs);
      this.pairs = larger;
    }
    this.pairs[this.size++] = (chunk << COUNT_BITS) | Math.min(count, MOST_COUNTED);
    this.pairs[this.size++] = hash;
  }

  build(): Uint32Array {
    const { pairs, size } = this;
    new BigUint64Array(pairs.buffer, 0, size / 2).sort();
    let terms = 0;
    for (let at = 1; at < size; at += 2) if (at === 1 || pairs[at] !== pairs[at - 2]) terms++;

    const table = new Uint32Array(1 + 2 * terms + size / 2);
    table[0] = terms;
    let term = 0;
    let end = 1 + 2 * terms;
    for (let at = 0; at < size; at += 2) {
      const posting = pairs[at] ?? 0;
      const hash = pairs[at + 1] ?? 0;
      const previous = table[end - 1] ?? 0;
      if (term === 0 || table[term] !== hash) {
        table[++term] = hash;
        table[end++] = posting;
      } else if (previous >>> COUNT_BITS === posting >>> COUNT_BITS) {
        table[end - 1] = Math.min(previous + (posting & MOST_COUNTED), previous | MOST_COUNTED);
      } else {
        table[end++] = posting;
      }
      table[terms + term] = end;
    }
    return table.subarray(0, end);
  }
}

export const hashesOf = (table: Uint32Array) => table.subarray(1, 1 + (table[0] ?? 0));

/** Calls `visit` for each chunk that holds the term. */
export function lookUp(
  table: Uint32Array,
  hash: number,
  visit: (chunk: number, count: number) => void,
): void {
  const terms = table[0] ?? 0;
  // Hashes are even, so a guess from the value lands within a few places.
  let at = 1 + Math.floor((hash / 2 ** 32) * terms);
  while (at > 1 && (table[at] ?? 0) > hash) at--;
  while (at < terms && (table[at] ?? 0) < hash) at++;
  if (table[at] !== hash) return;
  const end = table[terms + at] ?? 0;
  for (let next = at === 1 ? 1 + 2 * terms : (table[terms + at - 1] ?? 0); next < end; next++) {
    const posting = table[next] ?? 0;
    visit(posting >>> COUNT_BITS, posting & MOST_COUNTED);
  }
}
