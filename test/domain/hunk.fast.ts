import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyHunks, changeBetween, hunksBetween } from '../../src/domain/hunks/hunk';

const text = fc
  .array(fc.constantFrom('a\n', 'b\n', 'c\r\n', '\n', '}\n', 'd', '\ufeff'), { maxLength: 20 })
  .map((pieces) => pieces.join(''));

test('all hunks give the new bytes, and none the old', () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const hunks = hunksBetween('f', before, after);
      expect(applyHunks(before, hunks.toReversed())).toBe(after);
      expect(applyHunks(before, [])).toBe(before);
      expect(new Set(hunks.map(({ id }) => id)).size).toBe(hunks.length);
    }),
    { numRuns: 500 },
  );
});

test('a subset changes only its own lines, and a hunk keeps its id without the others', () => {
  const [first, second] = hunksBetween('f', 'a\r\nb\nc', 'A\r\nA\r\nb\nC');
  expect(applyHunks('a\r\nb\nc', [first])).toBe('A\r\nA\r\nb\nc');
  expect(applyHunks('a\r\nb\nc', [second])).toBe('a\r\nb\nC');
  expect(hunksBetween('f', 'a\r\nb\nc', 'a\r\nb\nC')).toEqual([second]);
  expect(hunksBetween('f', 'a\r\nb\nc', 'a\r\nb\nD')[0].id).not.toBe(second.id);
});

test('changes with only blank lines between them are one hunk', () => {
  expect(hunksBetween('f', 'a\n\nb\nc\nd\n', 'A\n\nB\nc\nD\n')).toMatchObject([
    { offset: 0, removed: ['a\n', '\n', 'b\n'], added: ['A\n', '\n', 'B\n'] },
    { offset: 4, removed: ['d\n'], added: ['D\n'] },
  ]);
});

test('a created or deleted file is one hunk, even if it is empty', () => {
  expect(changeBetween('f', undefined, '')).toMatchObject({ action: 'create', hunks: [{ added: [] }] });
  expect(changeBetween('f', 'a\n', undefined)).toMatchObject({
    action: 'delete',
    hunks: [{ removed: ['a\n'] }],
  });
  expect(changeBetween('f', 'a\n', '').action).toBe('change');
});

test('a change too long to compare is still exact', () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `${index}\n`);
  const [before, after] = [lines, lines.toReversed()].map((middle) => `top\n${middle.join('')}end\n`);
  const hunks = hunksBetween('f', before, after);
  expect(hunks.map(({ offset, removed }) => [offset, removed.length])).toEqual([[1, 5000]]);
  expect(applyHunks(before, hunks)).toBe(after);
});
