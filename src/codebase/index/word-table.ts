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
  private readonly postings = new Map<number, number[]>();
  private size = 0;

  /** Chunks must come in rising order. */
  add(term: string, chunk: number, count: number): void {
    const hash = hashTerm(term) | 0;
    const posting = (chunk << COUNT_BITS) | Math.min(count, MOST_COUNTED);
    const list = this.postings.get(hash);
    if (!list) this.postings.set(hash, [posting]);
    else if ((list.at(-1) ?? 0) >>> COUNT_BITS === chunk) return;
    else list.push(posting);
    this.size++;
  }

  build(): Uint32Array {
    const terms = this.postings.size;
    const table = new Uint32Array(1 + 2 * terms + this.size);
    const hashes = new Uint32Array(this.postings.keys()).sort();
    table[0] = terms;
    table.set(hashes, 1);
    let end = 1 + 2 * terms;
    hashes.forEach((hash, index) => {
      for (const posting of this.postings.get(hash | 0) ?? []) table[end++] = posting;
      table[1 + terms + index] = end;
    });
    return table;
  }
}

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
