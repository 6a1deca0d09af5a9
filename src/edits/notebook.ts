import { createHash } from 'node:crypto';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { cellsIn, unescapeMarkers } from '../../grammars/cells';
import { type Cell, notebookIn, strictJson } from '../codebase/notebook';
import { changedRanges, isBlank, splitLines } from '../domain/hunks/hunk';
import { EditError } from './edit-error';

const EMPTY = '{\n "cells": [],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": 5\n}\n';

const endOf = ({ offset, length }: Node) => offset + length;
const trimmed = (source: string) => source.replace(/(\r?\n)+$/, '');

function cellsWritten(path: string, text: string): Cell[] {
  const lines = text.split('\n');
  const cells = cellsIn(lines);
  if (!lines.slice(0, (cells[0]?.start ?? Infinity) - 1).every(isBlank)) {
    throw new EditError(
      `The edit puts text outside the cells of ${path}.`,
      'A notebook is edited as its cells, not as JSON. Start each with a line such as `# %% [python]` or `# %% [markdown]`.',
    );
  }
  return cells.map(({ kind, start, end }) => ({
    cell_type: kind === 'markdown' || kind === 'raw' ? kind : 'code',
    source: trimmed(unescapeMarkers(lines.slice(start, end).join('\n'))),
  }));
}

/** For each cell, the index of the old one that it is or was made from. Outputs and metadata go with that. */
function originsOf(old: Cell[], cells: Cell[]): (number | undefined)[] {
  const keyOf = ({ cell_type, source }: Cell) => `${cell_type} ${trimmed(source)}`;
  const wordsOf = (cell?: Cell) => new Set(cell?.source.match(/[\p{L}\p{N}_]+/gu));
  const origins: (number | undefined)[] = [];
  let next = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of changedRanges(old.map(keyOf), cells.map(keyOf))) {
    while (origins.length < newStart) origins.push(next++);
    while (origins.length < newEnd) origins.push(undefined);
    next = oldEnd;
    if (
      oldEnd - oldStart === 1 &&
      newEnd - newStart === 1 &&
      old[oldStart]?.cell_type === cells[newStart]?.cell_type
    )
      origins[newStart] = oldStart;
  }
  while (origins.length < cells.length) origins.push(next++);

  const spare = [...old.keys()].filter((index) => !origins.includes(index));
  const pairs = cells.flatMap((cell, at) =>
    spare
      .filter((index) => origins[at] === undefined && old[index]?.cell_type === cell.cell_type)
      .map((index) => {
        const [words, oldWords] = [wordsOf(cell), wordsOf(old[index])];
        const shared = [...words].filter((word) => oldWords.has(word)).length;
        return { at, index, likeness: shared / Math.max(1, words.size, oldWords.size) };
      }),
  );
  for (const { at, index, likeness } of pairs.sort((a, b) => b.likeness - a.likeness))
    if (likeness >= 1 / 3 && origins[at] === undefined && !origins.includes(index)) origins[at] = index;
  return origins;
}

/** Writes values as the notebook's JSON does. */
function styleOf(json: string) {
  const [, ending = '', unit = ''] = /^\ufeff?\s*\{(\r?\n)([ \t]*)/.exec(json) ?? [];
  const breakAt = (depth: number) => ending + unit.repeat(depth);
  return {
    /** `items` in place of those of the list `old`, spaced as they were. */
    list(old: Node, items: string[], depth: number) {
      if (items.length === 0) return '[]';
      const children = old.children ?? [];
      const ends = [old.offset + 1, ...children.map(endOf)];
      const [first = breakAt(depth + 1), ...gaps] = children.map(({ offset }, at) =>
        json.slice(ends[at], offset),
      );
      const last = children.length > 0 ? json.slice(ends.at(-1), endOf(old) - 1) : breakAt(depth);
      const gapAt = (at: number) => (at === 0 ? first : (gaps[at - 1] ?? gaps.at(-1) ?? `,${first}`));
      return `[${items.map((item, at) => gapAt(at) + item).join('')}${last}]`;
    },
    value: (value: unknown, depth: number) =>
      JSON.stringify(value, null, unit).replaceAll('\n', breakAt(depth)),
  };
}

/** The JSON of a notebook whose cells now read as `text`. All that the edit did not touch keeps its bytes. */
export function notebookWith(path: string, original: string | undefined, text: string): string {
  const json = original === undefined || isBlank(original) ? EMPTY : original;
  const notebook = notebookIn(path, json);
  const tree = notebook && parseTree(strictJson(json));
  const list = tree && findNodeAtLocation(tree, ['cells']);
  // A broken notebook is shown as JSON, and a new one may be written so.
  if (!list || (json !== original && text.trimStart().startsWith('{'))) return text;

  const style = styleOf(json);
  const raw = (node: Node) => json.slice(node.offset, endOf(node));
  const cells = cellsWritten(path, text);
  const origins = originsOf(notebook.cells, cells);
  const written = cells.map(({ cell_type, source }, at) => {
    const origin = origins[at] ?? -1;
    const node = list.children?.[origin];
    const old = node && findNodeAtLocation(node, ['source']);
    if (!node || !old) {
      const id = createHash('sha1').update(`${at} ${json}${source}`).digest('hex').slice(0, 8);
      const isCode = cell_type === 'code';
      const cell = {
        cell_type,
        execution_count: isCode ? null : undefined,
        id: notebook.nbformat_minor >= 5 ? id : undefined,
        metadata: {},
        outputs: isCode ? [] : undefined,
        source: splitLines(source),
      };
      return style.value(cell, 2);
    }
    const before = notebook.cells[origin]?.source ?? '';
    if (trimmed(before) === source) return raw(node);
    const whole = source + before.slice(trimmed(before).length);
    const spelt = new Map(old.children?.map((line) => [String(line.value), raw(line)]));
    const lines = splitLines(whole).map((line) => spelt.get(line) ?? JSON.stringify(line));
    const value = old.type === 'string' ? JSON.stringify(whole) : style.list(old, lines, 3);
    return json.slice(node.offset, old.offset) + value + json.slice(endOf(old), endOf(node));
  });
  return json.slice(0, list.offset) + style.list(list, written, 1) + json.slice(endOf(list));
}
