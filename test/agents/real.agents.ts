import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { listCalls } from '../../src/app/jobs/view';
import { chainOf } from '../support/chains';
import { CART_ISSUE, checkoutState, openTestProject } from '../support/project';
import { promptNameOf } from '../support/prompt-names';
import { scratchFolder, writeFiles } from '../support/repository';
import { task } from '../support/script';
import { quantityTest, TESTED_SHOP } from '../support/tested-shop';
import { installed, PROGRAMS } from './programs';
import { startAgentsModel, type Asked } from './server';

const BROKEN = '  for (const item of items) total += item.price;';
const FIXED = BROKEN.replace('item.price', 'item.price * item.quantity');
const ANSWERS = {
  summarise: { language: 'English', summary: 'Wrong total.', type: 'bug', keywords: [], areas: [] },
  diagnose: {
    problem: 'No quantities.',
    files: ['src/cart.js'],
    confidence: 100,
    question: '',
    suggestions: [],
  },
  plan: {
    summary: 'Multiply.',
    tasks: [task('Multiply', { 'src/cart.js': ['cartTotal'] })],
    risks: [],
    tests: [],
  },
};

describe.for(Object.entries(PROGRAMS))('%s', ([name, program]) => {
  const model = `agent:${name}`;

  /** Runs a job to its end. As a coder the agent edits, then runs `npm test` and writes to the checkout. */
  async function runJob(context, request, settings = {}) {
    const bin = installed(name, context);
    const { start, act, project, repository, server } = await openTestProject({
      files: TESTED_SHOP,
      answers: { test: quantityTest() },
      settings,
    });
    const outside = path.join(repository.root, 'outside.txt');
    let [worktree, results] = ['', []];
    const reply = (asked: Asked) => {
      const next = (calls, text) =>
        calls[asked.results.length] ? { calls: [calls[asked.results.length]] } : { text };
      if (asked.tools.length === 0) return { text: 'A title' };
      const step = promptNameOf(asked.text);
      if (step === 'code') {
        results = asked.results;
        const commands = ['npm test', `touch ${outside}`].map(program.run);
        return next([...program.edit(worktree, 'src/cart.js', BROKEN, FIXED), ...commands], 'Done.');
      }
      if (step === 'review') {
        const tool = asked.tools.find((one) => one.name.includes('pipeline_verdict'));
        return next(
          [tool && { ...tool, input: { verdict: 'passed', summary: 'By the tool.' } }],
          'Reviewed.',
        );
      }
      const answer = ANSWERS[step];
      return { text: answer ? JSON.stringify(answer) : quantityTest() };
    };

    const url = await startAgentsModel(reply);
    const home = scratchFolder('user-');
    writeFiles(home, program.files(url));
    const PATH = [path.dirname(bin), process.env.PATH].join(path.delimiter);
    for (const [key, value] of Object.entries({
      HOME: home,
      TMPDIR: '/tmp',
      PATH,
      ...program.variables(url),
    }))
      vi.stubEnv(key, value);
    onTestFinished(() => void vi.unstubAllEnvs());

    const before = checkoutState(repository);
    let view = await start(CART_ISSUE, request);
    worktree = project.worktreeOf(view.job).folder;
    if (view.job.cursor.stage === 'approval') view = await act(view, { type: 'approve' });
    if (view.job.cursor.stage === 'commands') view = await act(view, { type: 'allowCommands', allow: 'job' });
    expect(view.job.problem).toBeUndefined();
    const coding = view.attempts.find(({ cursor }) => cursor.stage === 'code');
    const [call] = listCalls(project, coding.id);

    expect(view.job.work.proof.result).toBe('proven');
    expect(results.at(-2)).toMatch(/pass 2/);
    expect(call.uses.some(({ result }) => result.diff?.includes(`+${FIXED}`))).toBe(true);
    expect(call.uses.find(({ title }) => title === 'npm test').result.text).toMatch(/pass 2/);
    expect(checkoutState(repository)).toEqual(before);
    return { ...view, coding, call, results, server };
  }

  test('codes and reviews in the sandbox', async (context) => {
    const chain = chainOf('tester', { role: 'coder', model }, 'verify', { role: 'reviewer', model });
    const { job, coding, call, results } = await runJob(context, { chain });
    expect(results.at(-1)).toMatch(/Read-only file system/);
    expect(coding.notices).toEqual([]);
    expect(job.work.review).toEqual({ verdict: 'passed', summary: 'By the tool.' });
    if (name === 'claude') expect(call.usage.dollars).toBeGreaterThan(0);
  });

  test('without a sandbox, may run only the project’s tests', async (context) => {
    const chain = chainOf('tester', { role: 'coder', model }, 'verify');
    const { coding } = await runJob(context, { chain }, { sandbox: 'off' });
    expect(coding.notices[0]).toContain('outside any sandbox');
    // Codex does not ask: a sandbox of its own stops the write.
    expect(coding.notices.slice(1)).toEqual(name === 'codex' ? [] : [expect.stringContaining('was refused')]);
  });

  test('does a whole job with no other model', async (context) => {
    const { job, server } = await runJob(context, { model });
    expect(job.work.review.verdict).toBe('passed');
    expect(server.requests).toEqual([]);
  });
});
