import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addTerms } from '../../../src/codebase/index/terms';
import { hashTerm, lookUp, WordTableBuilder } from '../../../src/codebase/index/word-table';
import { countTerms } from '../../../src/codebase/words';

const piece = fc.oneof(
  fc.constantFrom(
    'parseHeaders',
    'parse_header',
    'the',
    'x',
    '404',
    'größe',
    '计算',
    'é',
    ' ',
    ' ',
    '.',
    '\n',
  ),
  fc.string(),
  fc.string({ unit: 'grapheme', maxLength: 3 }),
);
const text = fc.array(piece, { maxLength: 25, size: 'max' }).map((pieces) => pieces.join(''));

function postings(table: Uint32Array, term: string) {
  const found = [];
  lookUp(table, hashTerm(term), (chunk, count) => found.push([chunk, count]));
  return found;
}

test('a word table gives back the terms that a query would make of the same text', () => {
  fc.assert(
    fc.property(fc.array(text, { maxLength: 8 }), (chunks) => {
      const builder = new WordTableBuilder();
      const lengths = chunks.map((chunk, index) => addTerms(builder, index, chunk));
      const table = builder.build();
      const expected = chunks.map(countTerms);

      expect(lengths).toEqual(expected.map((counts) => [...counts.values()].reduce((a, b) => a + b, 0)));
      for (const term of ['never-a-term', ...expected.flatMap((counts) => [...counts.keys()])]) {
        expect(postings(table, term)).toEqual(
          expected.flatMap((counts, chunk) => (counts.has(term) ? [[chunk, counts.get(term)]] : [])),
        );
      }
    }),
  );
});

test('a count too large to store stays in its chunk', () => {
  const builder = new WordTableBuilder();
  addTerms(builder, 0, 'cart carts '.repeat(3000));
  expect(postings(builder.build(), 'cart')).toEqual([[0, 1023]]);
});
