import { expect, test } from 'vitest';
import { confidenceOf } from '../../src/stages/locate/confidence';
import { openTestProject } from '../support/project';

const VAGUE = 'target is wrong, fix it';

test('a vague issue gets one question, however sure the model claims to be, and the answer settles it', async () => {
  const { start, act, prompts } = await openTestProject({
    located: ['src/link.js'],
    answers: { diagnose: { confidence: 85 } },
  });
  const asked = await start(VAGUE);
  expect(asked.job).toMatchObject({ status: 'waiting', cursor: { stage: 'question' } });
  expect(asked.job.work.understanding.question).toEqual({
    text: 'Which one do you mean?',
    suggestions: ['The first', 'The second'],
  });

  const { job } = await act(asked, { type: 'answer', text: 'linkTarget should open a new tab' });
  expect(prompts('diagnose')[1]).toContain('the author answered: linkTarget should open a new tab');
  expect(job.cursor.stage).toBe('approval');
  expect(job.work.understanding.confidence).toBeGreaterThan(70);
});

test('still unsure after the answer, it shows the candidates and takes those picked', async () => {
  const { start, act } = await openTestProject({
    located: ['src/link.js'],
    answers: { diagnose: { confidence: 20 } },
  });
  const unsure = await act(await start(VAGUE), { type: 'answer', text: 'the usual one' });
  expect(unsure.job.cursor.stage).toBe('candidates');
  expect(unsure.job.work.understanding.candidates.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['src/link.js', 'src/build.js']),
  );
  await expect(act(unsure, { type: 'pickFiles', paths: ['none.js'] })).rejects.toThrow(
    'none.js is not among',
  );
  const { job } = await act(unsure, { type: 'pickFiles', paths: ['src/build.js'] });
  expect(job.cursor.stage).toBe('approval');
  expect(job.work.understanding.files[0]).toBe('src/build.js');
});

test('skipping the question and the candidates repeats no call', async () => {
  const { start, act, prompts } = await openTestProject({ answers: { diagnose: { confidence: 20 } } });
  const skipped = await act(await start(VAGUE), { type: 'answer', text: '' });
  expect((await act(skipped, { type: 'pickFiles', paths: [] })).job.cursor.stage).toBe('approval');
  expect(prompts('diagnose')).toHaveLength(1);
});

test('a dropped file is kept out even if the model names it', async () => {
  const { start, act } = await openTestProject({ located: ['src/cart.js', 'src/receipt.js'] });
  const { job } = await act(await start(), { type: 'relocate', pinned: [], dropped: ['src/receipt.js'] });
  expect(job.work.understanding.files).toEqual(['src/cart.js']);
});

test.each([
  [50, 100, 'a', 70],
  [60, 90, 'a', 82],
  [60, 90, 'elsewhere', 62],
  [100, 40, 'a', 70],
])('search %i and model %i, choosing %s, give %i', (evidence, modelConfidence, chosen, confidence) => {
  const found = { files: [{ path: 'a' }], evidence: { confidence: evidence, reasons: [] } };
  expect(confidenceOf(found, { files: [chosen], modelConfidence }, false).confidence).toBe(confidence);
});
