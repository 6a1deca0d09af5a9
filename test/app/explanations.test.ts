import { expect, test } from 'vitest';
import { whyStopped } from '../../src/domain/job/stopped';
import { openTestProject } from '../support/project';

test('a rejected plan is not called a cancelled job', async () => {
  const { start, act } = await openTestProject();
  const { job } = await act(await start(), { type: 'reject' });
  expect(whyStopped(job)).toBe('The plan was rejected, and your files are unchanged.');
});

test('a reply in the wrong format is explained in words, and only the model gets the validator’s text', async () => {
  const { start, requestsFor } = await openTestProject({ answers: { plan: { tasks: 7 } } });
  const { job } = await start();
  expect(job.problem).toMatchObject({
    message: expect.stringMatching(/not in the format.*Choose another model, or resume/),
    remedy: { action: 'chooseModel' },
  });
  expect(job.problem.message).not.toMatch(/expected|✖|→/);
  expect(requestsFor('plan')[1].messages.at(-1).content).toContain('expected array');
});
