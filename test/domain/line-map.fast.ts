import { expect, test } from 'vitest';
import { lineMap, linesIn } from '../../src/domain/hunks/line-map';

/** Where the lines that the change added, X and Y, are in `now`. One letter is one line. */
function placesIn(now: string) {
  const lineOf = lineMap({ base: [...'abc'], proven: [...'aXbYc'], now: [...now] });
  return [lineOf(2), lineOf(4)];
}

test.each([
  ['the proven file', 'aXbYc', [2, 4]],
  ['a file with lines put in above', 'nnaXbYc', [4, 6]],
  ['a file with a line taken out between', 'aXYc', [2, 3]],
  ['a file in which one was edited', 'aZbYc', [undefined, 4]],
  ['a file that took only the second hunk', 'abYc', [undefined, 3]],
  ['a file that took no hunk', 'abc', [undefined, undefined]],
])('changed lines are found in %s', (_, now, places) => {
  expect(placesIn(now)).toEqual(places);
});

test('line endings and a byte order mark make no difference', () => {
  expect(linesIn('\ufeffa\r\nb\r\n')).toEqual(linesIn('a\nb\n'));
});
