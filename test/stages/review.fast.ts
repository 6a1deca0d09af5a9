import { expect, test } from 'vitest';
import { changesBetween } from '../../src/git/changes';
import { splitDiff } from '../../src/stages/review/split-diff';
import { summaryOf } from '../../src/stages/review/result';
import { makeRepository } from '../support/repository';

const part = (summary, ...notes) => ({ summary, notes });

test('a review of many parts is summed up by a few, those with notes first', () => {
  expect(summaryOf([part('A.'), part('B.')])).toBe('A. B.');
  expect(summaryOf([part('A.'), part('A.'), part('B.'), part('C.'), part('Wrong.', {})])).toBe(
    'The diff was read in 5 parts. Wrong. A. B.',
  );
});

test('a long diff is read in parts with their own lines, and a lock file’s is cut short', async () => {
  const text = (word) =>
    Array.from({ length: 400 }, (_, at) => `${at % 20 ? 'same' : word} ${at}\n`).join('');
  const filesWith = (word) => ({
    'a.js': text(word),
    'package-lock.json': text(word),
    'vendor/b.js': text(word).slice(0, 1100),
  });
  const repository = makeRepository(filesWith('old'));
  const { root } = repository;
  const commit = repository.git('rev-parse', 'HEAD');
  repository.write(filesWith('new'));
  const job = { base: { commit }, work: { head: repository.commit() } };
  const portions = await splitDiff({ root, job }, await changesBetween(root, commit, job.work.head), 600);

  const holding = (name) => portions.filter(({ patch }) => patch.includes(`+++ b/${name}`));
  expect(holding('package-lock.json')).toHaveLength(1);
  const [first, second] = holding('a.js');
  expect(second.places[0].start).toBeGreaterThan(first.places.at(-1).end);
  const shown = (name) => portions.flatMap(({ places }) => places).filter(({ path }) => path === name);
  expect([shown('a.js').length, shown('vendor/b.js').length]).toEqual([20, 7]);
});
