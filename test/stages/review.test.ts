import { expect, test } from 'vitest';
import { summaryOf } from '../../src/stages/review/result';

const part = (summary, ...notes) => ({ summary, notes });

test('a review of many parts is summed up by a few, those with notes first', () => {
  expect(summaryOf([part('A.'), part('B.')])).toBe('A. B.');
  expect(summaryOf([part('A.'), part('A.'), part('B.'), part('C.'), part('Wrong.', {})])).toBe(
    'The diff was read in 5 parts. Wrong. A. B.',
  );
});
