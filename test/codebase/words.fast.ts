import { expect, test } from 'vitest';
import { countTerms, termOfName } from '../../src/codebase/words';

const terms = (text: string) => [...countTerms(text).keys()].sort();

test('a name gives the same terms however its parts are joined', () => {
  for (const name of ['parseHeaders', 'parse_header', 'ParseHeader', 'PARSE_HEADERS', '_parse_headers']) {
    expect(terms(name)).toEqual(['header', 'pars', 'parsehead']);
    expect(termOfName(name)).toBe('parsehead');
  }
});

test('acronyms and digits are parts of their own', () => {
  expect(terms('HTTPServer')).toEqual(['http', 'httpserver', 'server']);
  expect(terms('URLs')).toEqual(['url']);
  expect(terms('E1101 404 12 1234567')).toEqual(['1101', '404', 'e1101']);
});

test('forms of a word are counted together, afresh for each text', () => {
  expect(countTerms('The parser parses; parsing is parsed').get('pars')).toBe(3);
  expect(countTerms('parses').get('pars')).toBe(1);
});

test('function words and single letters are left out, unless they make up a name', () => {
  expect(terms('it is in the x')).toEqual([]);
  expect(terms('isIn')).toEqual(['isin']);
});

test('other scripts are searchable, with or without spaces', () => {
  expect(terms('größeBerechnen — Ошибка')).toEqual(['berechnen', 'größe', 'größeberechnen', 'ошибка']);
  expect(terms('合計金額がtotalで、')).toEqual(['total', 'で', '合計', '計金', '金額', '額が']);
  expect(terms('e\u0301te\u0301')).toEqual(terms('été'));
});

test('encoded data adds no terms', () => {
  expect(terms('aB3x'.repeat(100_000))).toEqual([]);
});
