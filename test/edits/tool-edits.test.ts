import { chmodSync, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { deleteFile, editFile, moveFile, writeWhole } from '../../src/edits/tool-edits';
import { refusalOf, worktree } from './support';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

test.each([
  ['part of a line', 'a = f(1)\nb = 2\n', { old: 'f(1', new: 'g($&, 1' }, 'a = g($&, 1)\nb = 2\n', 1, 1],
  ['several lines', 'a\nb c\nd e\n', { old: 'c\nd', new: 'x' }, 'a\nb x e\n', 1, 2],
  ['CRLF and a mark', '\ufeffa\r\nb\r\n', { old: 'a\nb', new: 'a\nx\nb' }, '\ufeffa\r\nx\r\nb\r\n', 1, 2],
  ['mixed endings', 'a\r\nb\nc\r\n', { old: 'b', new: 'x' }, 'a\r\nx\nc\r\n', 1, 2],
  ['trailing space', 'a  \nb\n', { old: 'a  \n', new: 'a\n' }, 'a\nb\n', 1, 1],
  ['the last line', 'a\nb\n', { old: 'b\n', new: '' }, 'a\n', 1, 1],
  ['every occurrence', 'x\naa a\n', { old: 'a', new: 'ab', all: true }, 'x\nabab ab\n', 3, 2],
  ['other indentation', 'if:\n\ta\n\tb\n', { old: '  a\n  b', new: '  a\n  c' }, 'if:\n\ta\n\tc\n', 1, 3],
  ['an empty file', '', { old: '', new: 'a\n' }, 'a\n', 1, 1],
  ['a mask', `f(${TOKEN}, 1)\n`, { old: '[REDACTED], 1', new: '[REDACTED], 2' }, `f(${TOKEN}, 2)\n`, 1, 1],
  ['beside a secret', `a E ${TOKEN}\n`, { old: 'a', new: 'b', all: true }, `b E ${TOKEN}\n`, 1, 1],
  ['a letter of a mask', `E ${TOKEN}\n`, { old: 'E', new: 'F', all: true }, `F ${TOKEN}\n`, 1, 1],
])('an edit lands: %s', async (_, before, edit, after, count, line) => {
  const tree = worktree({ 'a.txt': before });
  expect(await editFile(tree, 'a.txt', edit)).toEqual({ count, line });
  expect(tree.read('a.txt')).toBe(after);
});

test.each([
  [{ old: 'return', new: 'yield' }, /occurs 2 times[^]*`all`[^]*lines 2, 4/],
  [{ old: 'def second(x):', new: 'def g():' }, /not found[^]*nearest real lines[^]*def second\(\):/],
  [{ old: 'return 1', new: 'return 1' }, /are the same/],
  [{ old: '', new: 'import os\n' }, /`old` is empty/],
  [{ old: 'return 1', new: 'return (1' }, /no longer parse/],
  [{ old: 'return 1', new: '# ... rest of the code' }, /leaves code out/],
  [{ old: 'return 1', new: 'return "[REDACTED]"' }, /hides a secret/],
])('an edit is refused in the words of a tool: %j', async (edit, expected) => {
  const before = 'def first():\n    return 1\ndef second():\n    return 2\n';
  const tree = worktree({ 'a.py': before });
  const refusal = await refusalOf(editFile(tree, 'a.py', edit));
  expect(refusal).toMatch(expected);
  expect(refusal).not.toMatch(/SEARCH|block/);
  expect(tree.read('a.py')).toBe(before);
});

test('a file is written whole, and keeps its line endings and secrets', async () => {
  const tree = worktree({ 'a.txt': `\ufeffkey ${TOKEN}\r\nb\r\n` });
  await writeWhole(tree, 'a.txt', 'key [REDACTED]\nc');
  await writeWhole(tree, 'new/b.bat', 'a\r\nb\r\n');
  await writeWhole(tree, 'new/__init__.py', '');
  expect(['a.txt', 'new/b.bat', 'new/__init__.py'].map(tree.read)).toEqual([
    `\ufeffkey ${TOKEN}\r\nc\r\n`,
    'a\r\nb\r\n',
    '',
  ]);
  expect(await refusalOf(writeWhole(tree, 'c.json', '{"a": 1'))).toMatch(/parse/);
});

test('a script keeps its mode when it is written and moved, and overwrites nothing', async () => {
  const tree = worktree({ 'a.sh': 'a\n', 'b.png': Uint8Array.of(0, 255) });
  chmodSync(path.join(tree.root, 'a.sh'), 0o755);
  const { mode } = statSync(path.join(tree.root, 'a.sh'));
  await writeWhole(tree, 'a.sh', 'b\n');
  expect(await refusalOf(moveFile(tree, 'a.sh', 'b.png'))).toMatch(/already exists/);
  await moveFile(tree, 'a.sh', 'bin/a.sh');
  expect(statSync(path.join(tree.root, 'bin/a.sh')).mode).toBe(mode);
  await deleteFile(tree, 'b.png');
  expect(existsSync(path.join(tree.root, 'b.png'))).toBe(false);
  expect(await refusalOf(deleteFile(tree, 'a.sh'))).toMatch(/does not exist/);
  expect(await refusalOf(deleteFile(tree, 'bin'))).toMatch(/not a file/);
});
