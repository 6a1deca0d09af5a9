import { expect, test } from 'vitest';
import { diffLines } from '../../src/protocol/diff-lines';
import { attemptsOfLastStep, toolRowsOf } from '../../src/protocol/tool-row';

const PATCH = [
  ...['diff --git a/a.sql b/a.sql', 'index 1..2 100644', '--- a/a.sql', '+++ b/a.sql'],
  ...['@@ -4,2 +4,2 @@ table', ' same', '--- a comment', '+++ counter', '\\ No newline at end of file'],
  ...['@@ -20 +20,2 @@', '+cut sho…'],
].join('\n');

test('a diff is read line by line, also where its lines look like headers or it was cut short', () => {
  expect(diffLines(PATCH)).toEqual([
    { kind: 'file', text: 'a.sql' },
    { kind: 'context', text: 'same', number: 4 },
    { kind: 'removed', text: '-- a comment', number: 5 },
    { kind: 'added', text: '++ counter', number: 5 },
    { kind: 'gap', text: '' },
    { kind: 'added', text: 'cut sho…', number: 20 },
  ]);
  expect(diffLines('diff --git a/old name b/new\nrename from old name')).toEqual([
    { kind: 'file', text: 'old name → new' },
  ]);
});

test.each([
  ['edit', { text: 'Edited a.sql at line 5.', diff: PATCH }, '+2 −1'],
  ['read', { text: 'a.js (lines 1-40 of 90)\n```\nx\n```' }, 'lines 1-40 of 90'],
  ['read', { text: 'a.js\nb.js\nc/' }, '3 lines'],
  ['search', { text: 'Found in 2 files.\na.js\n1: x' }, 'Found in 2 files'],
  [
    'test',
    { text: '3 passed, 1 failed, 0 skipped.\nFAILED adds', isError: true },
    '3 passed, 1 failed, 0 skipped',
  ],
  ['run', { text: 'It failed.\nlong output', isError: true, diff: PATCH }, 'It failed'],
])('%s with %j ends as "%s"', (name, result, text) => {
  const [row] = toolRowsOf({
    id: 1,
    attemptId: 'a',
    uses: [{ id: '1', name, input: '{}', title: name, result }],
  });
  expect(row.outcome).toEqual({ text, failed: 'isError' in result });
});

test('a step’s attempts reach back over its gates and interruptions, and no further', () => {
  const attempt = (id, stage, kind, task = 0) => ({ id, cursor: { stage, task }, outcome: kind && { kind } });
  const attempts = [
    attempt('other task', 'code', 'needs-input', 1),
    attempt('asked', 'code', 'needs-input'),
    attempt('gate', 'permission', 'passed'),
    attempt('cut off', 'code', undefined),
    attempt('now', 'code', undefined),
  ];
  const idsOf = (some) => attemptsOfLastStep(some).map(({ id }) => id);
  expect(idsOf(attempts)).toEqual(['asked', 'cut off', 'now']);
  expect(idsOf([attempt('retried', 'code', 'passed'), attempt('now', 'code', undefined)])).toEqual(['now']);
});
