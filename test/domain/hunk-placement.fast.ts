import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyHunks, changeBetween } from '../../src/domain/hunks/hunk';
import { documentLines, lineEdit, placeHunks, restoreEndings } from '../../src/domain/hunks/placement';

const text = (letters: string) => [...letters].map((letter) => `${letter.trim()}\n`).join('');

function place(before: string, after: string, now: string, accepted: number[] = []) {
  const change = changeBetween('f', text(before), text(after));
  const ids = new Set(accepted.map((index) => change.hunks[index].id));
  return placeHunks(change, text(now), ids).map(({ state, start, end }) => `${state} ${start}-${end}`);
}

/** Makes an edit as the editor does, by positions. */
function edit(document: string, span, replacement: string[]) {
  const lines = documentLines(document);
  const { from, to, text } = lineEdit(lines, span, replacement);
  const offset = ([line, character]) =>
    lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, character);
  return lines.join('\n').slice(0, offset(from)) + text + lines.join('\n').slice(offset(to));
}

test.each([
  ['typing above, between and below', 'abcde', 'aBcDe', '1ab2cde3', ['open 2-3', 'open 5-6']],
  ['an edit of the line beside it', 'abc', 'aBc', '1b2', ['open 1-2']],
  ['an edit of its own line', 'abcde', 'aBcDe', 'a1cde', ['conflict 1-2', 'open 3-4']],
  ['typing inside it', 'abcd', 'aXd', 'ab1cd', ['conflict 1-4']],
  ['the same change made by hand', 'abcde', 'aBcDe', 'aBcde', ['applied 1-2', 'open 3-4']],
  ['an edit of a line that it removes', 'abc', 'ac', 'a1c', ['conflict 1-2']],
  ['the loss of the lines that it goes between', 'abcd', 'abXcd', 'ad', ['conflict 1-1']],
  ['other typing where it adds', 'ab', 'aXb', 'a1b', ['open 2-2']],
  ['a part of it typed by hand', 'ab', 'aXYZb', 'aX1b', ['conflict 1-3']],
  ['a copy of its line elsewhere', 'axbxc', 'axbYc', 'xaxbxc', ['open 4-5']],
  ['a copy of its line right beside it', 'axb', 'aYb', 'axxb', ['conflict 1-3']],
  ['the loss of its line, though a twin remains', 'axbxc', 'axbYc', 'axbc', ['conflict 3-3']],
  ['the addition of a repeated line', 'axxb', 'axxxb', 'axxxb', ['applied 3-4']],
  ['a file rewritten around its line', 'abcdxefgh', 'abcdYefgh', '1234x5678', ['conflict 0-9']],
])('a hunk after %s', (_, before, after, now, expected) =>
  expect(place(before, after, now)).toEqual(expected),
);

test('an accepted hunk is open again once undone, but not once edited', () => {
  expect(place('ab', 'aXb', 'ab', [0])).toEqual(['open 1-1']);
  expect(place('ab', 'aXb', 'a1b', [0])).toEqual(['conflict 1-2']);
});

test.each([
  [undefined, 'a\n', [undefined, 'a\r\n', 'b\n']],
  [undefined, '', [undefined, '', 'b']],
  ['\ufeffa\n', undefined, ['a\n', undefined, 'a\nb\n']],
  ['a\n', 'b\n', ['a\n', 'b\n', undefined]],
])('a file that goes from %j to %j is open, applied or in conflict', (before, after, texts) => {
  const states = texts.map((now) => placeHunks(changeBetween('f', before, after), now, new Set())[0].state);
  expect(states).toEqual(['open', 'applied', 'conflict']);
});

test('accepting in any order, then taking back, gives the exact texts, however the lines repeat', () => {
  const file = fc
    .tuple(
      fc.constantFrom('', '\ufeff'),
      fc.array(fc.constantFrom('a\n', 'a\r\n', 'b\n', '\n', '}\n')),
      fc.constantFrom('', 'a'),
    )
    .map((parts) => parts.flat().join(''));
  const plain = (raw: string) => documentLines(raw).join('\n');
  fc.assert(
    fc.property(file, file, fc.array(fc.nat()), (before, after, picks) => {
      const change = changeBetween('f', before, after);
      fc.pre(change.hunks.length > 0);
      const accepted = new Set<string>();
      let document = plain(before);
      for (const pick of picks) {
        const placement = placeHunks(change, document, accepted)[pick % change.hunks.length];
        const wasAccepted = accepted.delete(placement.hunk.id);
        if (!wasAccepted) accepted.add(placement.hunk.id);
        expect(placement.state).toBe(wasAccepted ? 'applied' : 'open');
        document = edit(document, placement, wasAccepted ? placement.removed : placement.added);
        expect(document).toBe(
          plain(
            applyHunks(
              before,
              change.hunks.filter(({ id }) => accepted.has(id)),
            ),
          ),
        );
      }
    }),
    { numRuns: 1000 },
  );
});

const typing = fc.array(
  fc.record({ at: fc.nat(), kind: fc.constantFrom('insert', 'change', 'delete', 'accept') }),
  { maxLength: 8 },
);

/** Plays a user who types and accepts in turn. Each line of the document remembers where it came from. */
function play(before: string[], changed: number[], steps, check) {
  const after = before.map((line, row) => (changed.includes(row) ? `new ${row}` : line));
  const change = changeBetween('f', `${before.join('\n')}\n`, `${after.join('\n')}\n`);
  const document = before.map((line, origin) => ({ line, origin }));
  const accepted = new Set<string>();
  steps.forEach(({ at, kind }, step) => {
    const row = at % (document.length + 1);
    const typed = { line: `typed ${step}`, origin: -1 };
    if (kind === 'insert') document.splice(row, 0, typed);
    if (kind === 'change') document.splice(row, 1, typed);
    if (kind === 'delete') document.splice(row, 1);
    const placements = placeHunks(change, document.map(({ line }) => `${line}\n`).join(''), accepted);
    for (const placement of placements) if (!accepted.has(placement.hunk.id)) check(placement, document);
    const { hunk, state, start, end, added } = placements[at % placements.length];
    if (kind !== 'accept' || state !== 'open') return;
    document.splice(start, end - start, ...added.map((line) => ({ line, origin: -2 })));
    accepted.add(hunk.id);
  });
}

const changedRows = fc.uniqueArray(fc.nat(11), { minLength: 1, maxLength: 4 });

test('under typing, a hunk is open exactly while its own lines stand untouched', () => {
  const before = Array.from({ length: 12 }, (_, row) => `line ${row}`);
  fc.assert(
    fc.property(changedRows, typing, (changed, steps) =>
      play(before, changed, steps, ({ hunk, state, start }, document) => {
        const first = document.findIndex(({ origin }) => origin === hunk.offset);
        const intact =
          first >= 0 && hunk.removed.every((_, row) => document[first + row]?.origin === hunk.offset + row);
        expect(state).toBe(intact ? 'open' : 'conflict');
        if (intact) expect(start).toBe(first);
      }),
    ),
    { numRuns: 1000 },
  );
});

test('under typing among repeated lines, an open hunk covers nothing typed, and after insertions only its own lines', () => {
  const repeated = fc.array(fc.constantFrom('a', 'b', '}'), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(repeated, changedRows, typing, (before, changed, steps) =>
      play(before, changed, steps, ({ hunk, state, start, end, removed }, document) => {
        if (state !== 'open') return;
        const covered = document.slice(start, end);
        expect(covered.map(({ line }) => line)).toEqual(removed);
        if (steps.some(({ kind }) => kind !== 'insert')) return;
        expect(covered.map(({ origin }) => origin)).toEqual(removed.map((_, row) => hunk.offset + row));
      }),
    ),
    { numRuns: 1000 },
  );
});

test('mixed line endings come back after a save that made them alike', () => {
  expect(restoreEndings('a\r\nb\nc\r\nd\ne', 'a\r\nB\r\nB\r\nc\r\nd\r\ne')).toBe('a\r\nB\nB\nc\r\nd\ne');
});
