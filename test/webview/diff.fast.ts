import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shownChange } from '../../src/protocol/shown-change';
import { highlight, highlightDiff, type Line, type Token } from '../../webview/job/diff/highlight';

const textOf = (tokens: Token[]) => tokens.map(({ text }) => text).join('');
const scopeOf = (tokens: Token[] | undefined, word: string) =>
  tokens?.find(({ text }) => text === word)?.scope;

test('highlighting keeps every character of every line', () => {
  const pieces = ['<b>', '&amp;', '"', '`', '/*', '*/', '#', ' ', '\t', 'if', 'x', '1', '${', '}', 'é', '😀'];
  const line = fc.record({
    kind: fc.constantFrom<Line['kind']>('added', 'removed', 'context'),
    text: fc.array(fc.constantFrom(...pieces)).map((list) => list.join('')),
  });
  const path = fc.constantFrom('a.ts', 'a.py', 'a.vue', 'a.md', 'a.yml', 'Makefile', 'a.constructor', 'a.');
  fc.assert(
    fc.property(path, fc.array(line), (name, lines) => {
      expect(highlightDiff(name, lines).map(({ tokens }) => textOf(tokens))).toEqual(
        lines.map(({ text }) => text),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(['js', 'mjs', 'tsx', 'py', 'go', 'rs', 'java', 'c', 'hpp', 'cs', 'rb', 'php', 'kt'])(
  '.%s is highlighted',
  (ending) => {
    expect(scopeOf(highlight(`src/a.b.${ending}`, ['return 1;'])[0], 'return')).toBe('hljs-keyword');
  },
);

test('a comment that the old text leaves open does not colour the new', () => {
  const [, added] = highlightDiff('a.js', [
    { kind: 'removed', text: '/* old' },
    { kind: 'added', text: 'return 1;' },
  ]);
  expect(scopeOf(added?.tokens, 'return')).toBe('hljs-keyword');
});

test('only the words that differ are marked in an edited line', () => {
  const lines = highlightDiff('a.py', [
    { kind: 'removed', text: 'return price + tax' },
    { kind: 'added', text: 'return total + tax' },
  ]);
  expect(lines.map(({ tokens }) => textOf(tokens.filter(({ isChanged }) => isChanged)))).toEqual([
    'price',
    'total',
  ]);
});

test('a hunk’s context stops at the next hunk and at the ends of the file', () => {
  const hunkAt = (offset: number) => ({ id: `${offset}`, path: 'a', offset, removed: ['x\n'], added: [] });
  const { hunks } = shownChange({
    path: 'a',
    action: 'change',
    before: 'x\n1\nx\n2\n3\n4\n',
    after: '',
    hunks: [hunkAt(0), hunkAt(2)],
  });
  expect(hunks).toMatchObject([
    { above: [], below: ['1\n'] },
    { above: ['1\n'], below: ['2\n', '3\n'] },
  ]);
});

test.each([
  ['a.py', 'def f():\n  """Text\n  more\n  """\n', '"""'],
  ['a.py', "x = '''\n\"\"\"\nit's\n'''\n", "'''"],
  ['a.py', '# """\nx = \'"""\'\n"""Text\n"""\n', undefined],
  ['a.ts', 'const a = `\ntext\nmore\n`;\n', '`'],
  ['a.ts', '/**\n * A\n * lone ` mark\n */\n', '/*'],
  ['a.ts', 'const a = /[`/*]/;\nconst b = "/*"; // `\n\n\n', undefined],
  ['a.ts', "const a = `${b.replace('`', '')}`;\n\n\n\n", undefined],
  ['a.go', 'var a = `\\`\nvar b = `\ntext\n`\n', '`'],
  ['a.java', 'String a = """\ntext\nmore\n""";\n', '"""'],
])('in %s, code added after %j is coloured as code', (path, before, delimiter) => {
  const added = { id: '1', path, offset: 4, removed: [], added: ['return 1;\n'] };
  const [hunk] = shownChange({ path, action: 'change', before, after: '', hunks: [added] }).hunks;
  expect(hunk?.openDelimiter).toBe(delimiter);
  const above = (hunk?.above ?? []).map((text): Line => ({ kind: 'context', text: text.trimEnd() }));
  const lines = highlightDiff(path, [...above, { kind: 'added', text: 'return 1;' }], hunk?.openDelimiter);
  expect(scopeOf(lines.at(-1)?.tokens, 'return')).toBe('hljs-keyword');
});

test('words added inside a docstring are not coloured as code', () => {
  const [added] = highlightDiff('a.py', [{ kind: 'added', text: 'return it' }], '"""');
  expect(added?.tokens).toEqual([{ text: 'return it', scope: 'hljs-string' }]);
});
