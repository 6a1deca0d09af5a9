import { expect, test } from 'vitest';
import { inOrderOfPromise, matters, waysBack } from '../../src/models/embedded/departures';

test.each([
  [true, ' <', ' <='],
  [true, '\n   ', ' +'],
  [true, ' size', ' '],
  [true, '\n   ', '\n       '],
  [true, '\n', '\n\n   '],
  [false, '\n   ', '\n\n   '],
  [false, '\n   ', ' '],
  [false, '\n   ', '\n\n'],
  [false, ' +', '+'],
  [false, ' return', ' #'],
  [false, ' return', ' //'],
  [false, ' return', ''],
])('it is %s that %j giving way to %j can matter', (expected, drafted, other) => {
  expect(matters(drafted, other)).toBe(expected);
});

const draft = 'f(n) {\n  if (n < 0) {\n    n = -n;\n  }\n\n  n += 1;\n  n *= 2;\n  return n;\n}\n';

test('a reply rejoins its draft at one of the next lines that could not be its own', () => {
  const ways = waysBack(draft, 'f(n) {\n  if (n <=');
  expect([...ways.keys()].sort()).toEqual(['\n    n = -n;\n', '\n  if (n < ', '\n  n += 1;\n']);
  expect(ways.get('\n  n += 1;\n')).toBe('\n  n += 1;\n  n *= 2;\n  return n;\n}\n');
});

test('a reply that adds a line cannot rejoin above it', () => {
  const ways = waysBack(draft, 'f(n) {\n  if (n < 0) {\n    n = -n;\n   ');
  expect([...ways.keys()].sort()).toEqual(['\n  n *= 2;\n', '\n  n += 1;\n', '\n  return n']);
});

test('lines that start alike are told apart by their whole text', () => {
  const ways = waysBack('f():\n  a = 1\n  items.add(a)\n  items.add(b)\n', 'f():\n  a = 2');
  expect(ways.get('\n  items.add(b)\n')).toBe('\n  items.add(b)\n');
});

test('a line that has had a try gives way to a slightly less likely one', () => {
  const departures = [
    { text: 'unlikely', line: 3, chance: 0.001 },
    { text: 'other line', line: 2, chance: 0.1 },
    { text: 'same line', line: 1, chance: 0.3 },
    { text: 'first', line: 1, chance: 0.5 },
  ];
  expect(inOrderOfPromise(departures)).toEqual(['first', 'other line', 'same line', 'unlikely']);
});
