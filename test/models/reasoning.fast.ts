import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { hideReasoning, withoutReasoning } from '../../src/models/reasoning';
import { readJson } from '../../src/models/structured';
import { ask, standIn, unhurried } from './support';

const fenced = '```json\n{"x":1}\n```';

test.each([
  [`<think>maybe {"x":0}</think>${fenced}`, fenced],
  [`\n<think>\nmaybe {"x":0}\n</think>\n\n${fenced}`, fenced],
  [`maybe {"x":0}</think>\n${fenced}`, fenced],
  ['maybe {"x":0}</think>{"x":1}', '{"x":1}'],
  [`maybe {"x":0}</think> ${fenced}`, ` ${fenced}`],
  ["Let's see.\n</think>\nIt is one.", 'It is one.'],
  ['It is 5" wide.\n</think>\n{"x":1}', '{"x":1}'],
  ['I think so.</think>It is one.', 'It is one.'],
  ['<think>hm</think>\n    return 1', '    return 1'],
  ['<think>hm</think>{"tag":"</think>"}', '{"tag":"</think>"}'],
  ['<think>cut off in mid', ''],
])('reasoning is removed from %j', (text, answer) => {
  expect(withoutReasoning(text)).toBe(answer);
});

test.each([
  '{"x":"<think>"}',
  '{"x":"a <think>b</think> c"}',
  '```html\n<p>\n</think>\n```',
  'a.py\n<<<<<<< SEARCH\n</think>\n=======\nx\n>>>>>>> REPLACE',
  "const close = '</think>';",
  'The parser drops `</think>` too early.',
  'The parser drops </think> too early.',
])('an answer that merely holds a tag stays whole: %j', (text) => {
  expect(withoutReasoning(text)).toBe(text);
});

test('no JSON document is changed, whatever its strings hold', () => {
  const pieces = fc.constantFrom('<think>', '</think>', '"', '\\', '\n', '```', '{', 'a ');
  const text = fc.array(pieces).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.dictionary(text, fc.array(text)), fc.constantFrom(0, 2), (value, indent) => {
      const json = JSON.stringify(value, null, indent);
      expect(withoutReasoning(json)).toBe(json);
    }),
  );
});

test('reasoning is not streamed, however the text is split', () => {
  const text = ' <think>secret</think>The <think> tag';
  for (let size = 1; size <= text.length; size++) {
    let shown = '';
    const take = hideReasoning(
      (delta) => (shown += delta),
      () => undefined,
    );
    for (let at = 0; at < text.length; at += size) take(text.slice(at, at + size));
    expect(shown).toBe('The <think> tag');
  }
});

test.each([
  [`<think>maybe {"x":0}</think>${fenced}`, 1],
  [`maybe {"x":0}</think>${fenced}`, 1],
  ['{"x":"a <think>b</think> c"}', 'a <think>b</think> c'],
])("a model's reply %j is read without its reasoning", async (reply, x) => {
  const { models } = await standIn('ollama', { reply: () => reply });
  const { text } = await (await models.open('box:stand-in')).complete(ask(), unhurried);
  expect(readJson(text, z.object({ x: z.unknown() }))).toEqual({ value: { x } });
});
