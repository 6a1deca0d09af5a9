import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, type ScoredPassage } from '../../src/codebase/context/pack';

const passage = (path: string, start: number, end: number, chance: number): ScoredPassage => ({
  path,
  start,
  end,
  chance,
  head: undefined,
  fileLines: 300,
});

test('the best passage goes in first, and the rest by chance for each line', () => {
  const scored = [
    passage('a', 1, 20, 0.4),
    passage('b', 1, 20, 0.3),
    passage('c', 1, 10, 0.2),
    passage('d', 1, 10, 0.18),
  ];
  expect(pack([], scored, 40).map(({ path }) => path)).toEqual(['a', 'c', 'd']);
});

test('places never overlap, leave their file or pass the budget, and every required file is shown', () => {
  const anyOffer = fc
    .tuple(
      fc.constantFrom('a', 'b', 'c'),
      fc.integer({ min: 2, max: 200 }),
      fc.nat(100),
      fc.nat(100),
      fc.boolean(),
    )
    .map(([path, start, more, chance, sliced]) => ({
      ...passage(path, start, start + more, chance / 100),
      head: sliced ? 1 : undefined,
    }));
  fc.assert(
    fc.property(
      fc.array(anyOffer, { maxLength: 3 }),
      fc.array(anyOffer),
      fc.integer({ min: 3, max: 500 }),
      (required, scored, budget) => {
        const places = pack(required, scored, budget);
        const lines = places.flatMap(({ path, start, end }) =>
          Array.from({ length: end - start + 1 }, (_, n) => `${path}:${start + n}`),
        );
        expect(new Set(lines).size).toBe(lines.length);
        expect(lines.length).toBeLessThanOrEqual(budget);
        expect(places.every(({ start, end }) => start >= 1 && start <= end && end <= 300)).toBe(true);
        for (const { path, start } of required) expect(lines).toContain(`${path}:${start}`);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
