import { expect, test } from 'vitest';
import { hardCodesExample } from '../../src/stages/small/cheats';
import { openTestProject } from '../support/project';

const half = (...body: string[]) => ['export function half(n) {', '  const m = n;', ...body, '}'].join('\n');

test('a small model is resampled on one prompt, then with the body hidden, and may not answer by heart', async () => {
  const { approved, act, prompts, server } = await openTestProject({
    files: {
      'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
      'src/half.js': `${half('  return m;')}\n`,
    },
    models: { 'stand-in': { parameters: 1e9 } },
    settings: { profiles: { 'ollama:stand-in': { tries: 2 } } },
    answers: {
      rewrite: [
        half('  return m + 1;'),
        half('  if (n === 4) return 2;', '  return m;'),
        half('  return m + 1;'),
        half('  return m;'),
        half('  return m;'),
        half('  return m / 2;'),
      ],
    },
  });
  let view = await approved('half is wrong\n\nhalf(4) should be 2.');
  if (view.job.cursor.stage === 'commands') view = await act(view, { type: 'allowCommands', allow: 'job' });

  const [first, ...later] = prompts('rewrite');
  const fromScratch = later.pop();
  expect(later).toEqual([first, first, first, first]);
  expect(fromScratch).toContain('export function half(n) {\n  ...\n}');
  expect(server.requests[0].messages.at(-1).content).toBe('```javascript\nexport function half(n) {');
  expect(view.attempts.flatMap(({ notices }) => notices).join()).toContain('hard-coded');
  expect(view.job.work.proof.result).toBe('proven');
  expect(view.changes[0].hunks).toMatchObject([{ added: [expect.stringContaining('m / 2')] }]);
});

test.each([
  [true, 'if n == 2:\n    return [2]'],
  [true, 'if word == "a": return [2]'],
  [false, 'if n == 2:\n    return [n]'],
  [false, 'if n == 3:\n    return [2]'],
  [false, 'if 1 < n == 2:\n    return [2]'],
])('hard-coding is %s of %j', (expected, body) => {
  const before = ['def f(n, word):', '  if 1 < n == 2:', '    return []'];
  expect(hardCodesExample("f(2, 'a') should be [2]", 'f', 'python', before, body)).toBe(expected);
});
