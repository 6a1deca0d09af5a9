import { termsOfWord } from '../words';
import { hashTerm, type WordTableBuilder } from './word-table';

interface Word {
  /** A second hash, which tells apart words whose first is the same. */
  check: number;
  terms: number[];
  /** In the text at hand. */
  count: number;
  next: Word | undefined;
}

const MOST_REMEMBERED = 300_000;
const IS_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

const words = new Map<number, Word>();

/**
 * Adds what `countTerms` would find in `text`, and returns how many terms that is. Nearly every word has been
 * seen before, and finding it by hash, with no string made of it, is several times faster.
 */
export function addTerms(table: Pick<WordTableBuilder, 'add'>, chunk: number, text: string): number {
  if (words.size > MOST_REMEMBERED) words.clear();
  const found: Word[] = [];
  let start = 0;
  let hash = 0;
  let check = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code >= 128 || IS_WORD[code] === 1) {
      hash = (Math.imul(hash, 131) + code) & 0x3fffffff;
      check = Math.imul(check ^ code, 0x01000193) >> 1;
      continue;
    }
    // One ASCII character is no term.
    if (at - start > 1 || hash >= 128) {
      let word = words.get(hash);
      while (word && word.check !== check) word = word.next;
      if (!word) {
        const terms = termsOfWord(text.slice(start, at)).map((term) => hashTerm(term) | 0);
        words.set(hash, (word = { check, terms, count: 0, next: words.get(hash) }));
      }
      if (word.count++ === 0) found.push(word);
    }
    start = at + 1;
    hash = check = 0;
  }

  let length = 0;
  for (const word of found) {
    for (const term of word.terms) table.add(term, chunk, word.count);
    length += word.count * word.terms.length;
    word.count = 0;
  }
  return length;
}
