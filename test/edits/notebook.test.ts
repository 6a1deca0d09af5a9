import { expect, test } from 'vitest';
import { textForModel } from '../../src/edits/shown';
import { editFile, writeWhole } from '../../src/edits/tool-edits';
import { NOTEBOOK } from '../support/notebook';
import { edited, fenced, refusalOf, replace, worktree } from './support';

const CELLS = `# %% [markdown]
# Sales (€)
# %%% [raw]
# %% [python]
%matplotlib inline
def revenue(rows):
    return sum(rows)
plot("a")
# %% [python]
print(1)
`;

test('a model sees a notebook’s cells without outputs, and any other file as it is', () => {
  expect(textForModel('a.ipynb', NOTEBOOK)).toBe(CELLS);
  expect(textForModel('a.json', NOTEBOOK)).toBe(NOTEBOOK);
  expect(textForModel('a.ipynb', '{"cells": [')).toBe('{"cells": [');
});

test.each([
  ['as Jupyter saves it', NOTEBOOK],
  ['with CRLF and a mark', `\ufeff${NOTEBOOK.replaceAll('\n', '\r\n')}`],
  ['as Python dumps it', NOTEBOOK.replace(/,\n */g, ', ').replace('count": 2', 'count": NaN')],
  ['on one line, with escapes', JSON.stringify(JSON.parse(NOTEBOOK)).replace('€', '\\u20ac')],
])('an edit changes one line of a notebook %s', async (_, before) => {
  const after = before.replace('sum(rows)', 'max(rows)');
  expect(await edited('a.ipynb', before, replace('a.ipynb', 'sum(rows)', 'max(rows)'))).toBe(after);
  const reply = fenced('a.ipynb', 'def revenue(rows):\n    return max(rows)\n');
  expect(await edited('a.ipynb', before, reply, { format: 'whole-function' })).toBe(after);
  const tree = worktree({ 'a.ipynb': before });
  await editFile(tree, 'a.ipynb', { old: '[raw]', new: '[r]' });
  await editFile(tree, 'a.ipynb', { old: 'print(1)', new: 'print("a")' });
  expect(tree.read('a.ipynb')).toBe(before.replace('[raw]', '[r]').replace('print(1)', 'print(\\"a\\")'));
});

test('cells are added, changed and removed, and outputs stay with their cell', async () => {
  const tree = worktree({ 'a.ipynb': NOTEBOOK });
  const text = CELLS.replace('# %% [python]', '# %% [python]\nimport os\n\n$&').replace('sum', 'max');
  await writeWhole(tree, 'a.ipynb', text.replace('# %% [python]\nprint(1)\n', ''));
  const [title, plot] = JSON.parse(NOTEBOOK.replace('sum', 'max')).cells;
  const id = expect.stringMatching(/^\w{8}$/);
  const added = {
    cell_type: 'code',
    execution_count: null,
    id,
    metadata: {},
    outputs: [],
    source: ['import os'],
  };
  const saved = JSON.parse(tree.read('a.ipynb'));
  expect(saved.cells).toEqual([title, added, plot]);
  expect(tree.read('a.ipynb')).toBe(`${JSON.stringify(saved, null, 1)}\n`);
});

test('a new notebook is written as cells or as JSON, and never broken', async () => {
  const tree = worktree({});
  await writeWhole(tree, 'a.ipynb', CELLS);
  expect(textForModel('a.ipynb', tree.read('a.ipynb'))).toBe(CELLS);
  await writeWhole(tree, 'b.ipynb', NOTEBOOK);
  expect(await refusalOf(writeWhole(tree, 'c.ipynb', NOTEBOOK.replace('],', ']')))).toMatch(/not parse/);
  expect(await refusalOf(writeWhole(tree, 'b.ipynb', '{"cells": []}'))).toMatch(/not as JSON/);
  expect(await refusalOf(editFile(tree, 'b.ipynb', { old: 'print(1)', new: 'print(1' }))).toMatch(/parse/);
  expect(tree.read('b.ipynb')).toBe(NOTEBOOK);
});
