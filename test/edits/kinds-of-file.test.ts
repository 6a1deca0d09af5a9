import { chmodSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { outline } from '../../src/codebase/parse/outline';
import { editFile, writeWhole } from '../../src/edits/tool-edits';
import { edited, fenced, refusalOf, replace, worktree } from './support';

const FUNCTIONS = { format: 'whole-function' };
const VUE = `<template>
  <p>{{ total() }}</p>
</template>

<script setup lang="ts" generic="T extends Box<number>">
const items: number[] = [];
function total(): number {
  return 0;
}
</script>
`;
const SVELTE = `<script>
  import { a } from './a';

  function total() {
    return a;
  }
</script>

<p>{total()}</p>
`;
const YAML = 'name: shop\nbuild:\n  os: linux\n  node: 20\n  cache: true\ndeploy:\n  to: web\n';

describe('a part never replaces a whole', () => {
  test('a function lands in the script of a Vue file', async () => {
    const reply = fenced('A.vue', 'function total(): number {\n  return items.length;\n}\n');
    for (const format of ['whole-function', 'whole-file', 'search-replace'])
      expect(await edited('A.vue', VUE, reply, { format })).toBe(VUE.replace('0;', 'items.length;'));
  });

  test('an import and a new function land inside the script of a Svelte file, at its margin', async () => {
    const code =
      "import { b } from './b';\nfunction total() {\n  return twice(b);\n}\nfunction twice(n) {\n  return 2 * n;\n}\n";
    expect(await edited('A.svelte', SVELTE, fenced('A.svelte', code), FUNCTIONS)).toBe(
      SVELTE.replace("a';\n", "a';\n  import { b } from './b';\n").replace(
        'return a;\n  }\n',
        'return twice(b);\n  }\n\n  function twice(n) {\n    return 2 * n;\n  }\n',
      ),
    );
  });

  test.each([
    ['A.vue', VUE, VUE.slice(VUE.indexOf('<script')).replace('0', '1')],
    ['A.vue', VUE, '  <p>Sum: {{ total() }}</p>\n'],
    ['a.yml', YAML, '  os: linux\n  node: 22\n  cache: true\ndeploy:\n  to: web\n'],
    ['a.yml', YAML, 'deploy:\n  to: cloud\n'],
  ])('a piece of %s is refused, in a reply and by the tool', async (name, before, piece) => {
    const tree = worktree({ [name]: before });
    for (const format of ['whole-function', 'whole-file'])
      expect((await tree.apply(fenced(name, piece), { format })).kind).toBe('refused');
    expect(await refusalOf(writeWhole(tree, name, piece))).toMatch(/only a part/);
    expect(tree.read(name)).toBe(before);
  });

  test.each(['whole-function', 'whole-file'])('most of a file is not all of it: %s', async (format) => {
    const most = 'name: shop\nbuild:\n  os: linux\n  node: 22\n  cache: true\n';
    const tree = worktree({ 'a.yml': YAML });
    expect((await tree.apply(fenced('a.yml', most), { format })).summary).toMatch(/neither whole/);
    const whole = `${most}deploy:\n  to: cloud\n`;
    expect(await edited('a.yml', YAML, fenced('a.yml', whole), { format })).toBe(whole);
  });
});

describe('markup', () => {
  const CSS = 'a {\n  color: red;\n}\n';
  const block = (inside: string) => `a.css\n<<<<<<< SEARCH\n${inside}\n`;

  test.each([
    ':start_line:2\n-------\n  color: red;\n=======\n  color: blue;\n>>>>>>> REPLACE',
    '  color: red;\n=======\n  color: blue;\n+++++++ REPLACE',
    '  color: red;\n=======\n  color: blue;\n+++++++ REPLACE\n>>>>>>> REPLACE',
  ])('of other formats is understood: %j', async (inside) => {
    expect(await edited('a.css', CSS, block(inside))).toBe(CSS.replace('red', 'blue'));
  });

  test.each([
    '=======',
    ':start_line:2',
    '+++++++ REPLACE',
    '>>>>>>> UPDATED',
    '*** End Patch',
    '</tool_call>',
  ])('%s lands in no file', async (marker) => {
    const files = {
      'a.css': CSS,
      'a.yml': 'a: |\n  color: red;\n',
      'a.md': '  color: red;\n',
      'a.js': '/*\n  color: red;\n*/\n',
    };
    const tree = worktree(files);
    const text = `  color: blue;\n${marker}\n  top: 0;`;
    for (const [name, before] of Object.entries(files)) {
      expect((await tree.apply(replace(name, '  color: red;', text))).summary).toMatch(/write the marker/);
      expect(await refusalOf(editFile(tree, name, { old: '  color: red;', new: text }))).toMatch(/marker/);
      expect(tree.read(name)).toBe(before);
    }
  });

  test('a fence around a whole file is refused, and what only looks like markup lands', async () => {
    const tree = worktree({});
    expect(await refusalOf(writeWhole(tree, 'a.css', `\`\`\`css\n${CSS}\`\`\`\n`))).toMatch(/marker/);
    const files = {
      'a.py': '"""\nReturns\n=======\n"""\n',
      'test/merge.txt': '<<<<<<< HEAD\na;\n=======\nb;\n>>>>>>> theirs\n',
      'a.md': '```js\na\n```\n',
    };
    for (const [name, text] of Object.entries(files)) await writeWhole(tree, name, text);
    expect(Object.keys(files).map(tree.read)).toEqual(Object.values(files));
  });
});

describe('a file that parsed still parses', () => {
  test.each([
    ['a.yml', YAML, 'node: 20', 'node: [20', 'node: 22'],
    ['a.yaml', YAML, 'node: 20', 'os: mac', 'node: !Ref x'],
    ['a.yml', 'a: &x 1\nb: *x\n', 'a: &x 1', 'a: 1', 'a: &x 2'],
    ['a.toml', '[a]\nb = "c"\n', 'b = "c"', 'b = "c', 'b = 9223372036854775807'],
    ['a.json', '{\n"a": 1,\n"b": 2\n}\n', '"a": 1,', '"a": 3', '"a": 3,'],
    ['A.vue', VUE, 'return 0;', 'return (0;', 'return 1;'],
    ['A.svelte', SVELTE, '</script>', '</scrip>', '  let b;\n</script>'],
  ])('%s', async (name, before, old, broken, sound) => {
    const tree = worktree({ [name]: before });
    expect((await tree.apply(replace(name, old, broken))).summary).toMatch(/no longer parse, at line \d/);
    expect(await refusalOf(editFile(tree, name, { old, new: broken }))).toMatch(/no longer parse/);
    await editFile(tree, name, { old, new: sound });
    expect(tree.read(name)).toBe(before.replace(old, sound));
  });

  test('a template of YAML stays editable', async () => {
    const tree = worktree({ 'chart/templates/a.yaml': 'a: 1\n' });
    await editFile(tree, 'chart/templates/a.yaml', { old: 'a: 1', new: '{{- if .x }}\na: 1\n{{- end }}' });
    expect(tree.read('chart/templates/a.yaml')).toContain('{{- end }}');
  });

  test('of a long Python file, only the edited definition is parsed, unless a string may have changed', async () => {
    const methods = Array.from({ length: 200 }, (_, n) => `    def m${n}(self):\n        return ${n} + 0\n`);
    const docstring = '    """\n    def example():\n        pass\n    """ # end\n';
    const parsed: string[] = [];
    const tree = {
      ...worktree({ 'a.py': `class A:\n${docstring}${methods.join('')}` }),
      outline: (name: string, text: string) => (parsed.push(text), outline(name, text)),
    };
    await editFile(tree, 'a.py', { old: 'return 77 + 0', new: 'return 78' });
    expect(parsed).toEqual(['class _:\n    def m77(self):\n        return 78\n    def _(): pass\n']);
    expect(await refusalOf(editFile(tree, 'a.py', { old: ' 99 + 0', new: ' (99' }))).toMatch(
      /no longer parse/,
    );
    expect(await refusalOf(editFile(tree, 'a.py', { old: '""" # end', new: '' }))).toMatch(/no longer parse/);
  });
});

describe('a Makefile', () => {
  test.each([
    [
      'a line of a recipe',
      'all:\n\tcc a.c\n',
      '\tcc a.c',
      '\tcc a.c\n    strip a',
      'all:\n\tcc a.c\n\tstrip a\n',
    ],
    [
      'a search line with spaces',
      'all:\n\tcc a.c\n',
      '    cc a.c',
      '    cc a.c\n    CC=x cc b.c',
      'all:\n\tcc a.c\n\tCC=x cc b.c\n',
    ],
    ['a new rule', 'A := 1\n', 'A := 1', 'A := 1\n$(A:.c=.o): b\n  cc', 'A := 1\n$(A:.c=.o): b\n\tcc\n'],
    ['a continued list', 'A = a\n', 'A = a', 'A = a \\\n    b', 'A = a \\\n    b\n'],
    [
      'a condition',
      'a:\n\tb\n',
      '\tb',
      '\tb\nifdef X\n  Y := 1\nendif',
      'a:\n\tb\nifdef X\n  Y := 1\nendif\n',
    ],
  ])('has tabs in recipes and nowhere else: %s', async (_, before, old, text, after) => {
    expect(await edited('Makefile', before, replace('Makefile', old, text))).toBe(after);
    const tree = worktree({ 'rules.mk': before });
    await editFile(tree, 'rules.mk', { old, new: text });
    expect(tree.read('rules.mk')).toBe(after);
  });
});

test('a script that a reply renames keeps its mode, and another new file does not get it', async () => {
  const tree = worktree({ 'old.sh': '#!/bin/sh\necho a\n', 'plain.txt': '' });
  const modeOf = (name: string) => statSync(path.join(tree.root, name)).mode;
  chmodSync(path.join(tree.root, 'old.sh'), 0o755);
  const mode = modeOf('old.sh');
  const reply = `${fenced('new.sh', '#!/bin/sh\necho b\n')}${fenced('a.txt', 'a\n')}DELETE old.sh\n`;
  await tree.apply(reply, { allowed: ['old.sh', 'new.sh', 'a.txt'] });
  expect([modeOf('new.sh'), modeOf('a.txt')]).toEqual([mode, modeOf('plain.txt')]);
});
