import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { cutMiddle, estimateTokens, fitPrompt, listPart, textPart } from '../../src/models/budget';
import { readJson } from '../../src/models/structured';

const TEMPLATE = 'First.\n{{#a}}\n## A\n{{a}}\n{{/a}}\n{{b}}\n{{c}}\nLast.';

test('a prompt fits its budget, whatever goes in, and says what it left out', () => {
  const text = fc
    .tuple(fc.string({ unit: 'grapheme' }), fc.nat(200))
    .map(([unit, times]) => unit.repeat(times));
  fc.assert(
    fc.property(
      text,
      text,
      fc.array(text, { maxLength: 5 }),
      fc.integer({ min: 40, max: 3000 }),
      (a, b, c, tokens) => {
        const values = { a: textPart('a', a, 0.5), b: textPart('b', b, 0.6), c: listPart('c', c, 0.1) };
        const { text: prompt, leftOut } = fitPrompt(TEMPLATE, values, tokens);
        expect(estimateTokens(prompt)).toBeLessThanOrEqual(tokens);
        expect(prompt).toMatch(/^First\.[^]*Last\.$/);
        if (!leftOut.includes('a')) expect(prompt).toContain(a);
      },
    ),
  );
});

test('text goes in as it is, and a variable with no value is an error', () => {
  const text = '<b>{{c}} $& &amp;';
  expect(fitPrompt('{{#a}}{{a}} {{search}}{{/a}}', { a: text, search: 'x' }, 100).text).toBe(`${text} x`);
  expect(() => fitPrompt('{{nothing}}', {}, 100)).toThrow('{{nothing}}');
});

test('cutting keeps the start and the end', () => {
  expect(cutMiddle(`Title ${'word '.repeat(5000)}the error`, 100)).toMatch(
    /^Title [^]*left out[^]*the error$/,
  );
});

test.each([
  ['{"x": 1}', { value: { x: 1 } }],
  ['Here, not {this}:\n```json\n{"x": 1,}\n```\nDone.', { value: { x: 1 } }],
  ['Sure! {"x": 1, "note": "a <think> and ``` inside"}', { value: { x: 1 } }],
  ['{"x": 1', { error: expect.stringContaining('no valid JSON') }],
  ['{"x": "one"}', { error: expect.stringContaining('at x') }],
])('reads the reply %j', (reply, result) => {
  expect(readJson(reply, z.object({ x: z.number() }))).toEqual(result);
});
