import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openTestProject } from '../support/project';
import { task } from '../support/script';

test('a plan names real places in dependency order, with computed risks, and nothing is written yet', async () => {
  const tasks = [
    task('Use the helper', { 'Cart.js': ['cartTotal()', 'lineTotal'] }, { after: [2] }),
    task('Add a helper', { 'src/auth/price.js': 'create' }),
  ];
  const { start, requestsFor, project, repository } = await openTestProject({
    answers: {
      plan: [
        { tasks: [task('Guess', { 'src/basket.js': [], '../x': 'create' })] },
        { tasks, risks: [{ level: 'medium', text: 'Totals rise.' }] },
      ],
    },
  });
  const { job } = await start();
  expect(requestsFor('plan')[1].messages.at(-1).content).toMatch(
    /"src\/basket.js" does not exist[^]*"..\/x" is not a path inside/,
  );
  expect(job.work.plan.tasks.map(({ files }) => files)).toEqual([
    [{ path: 'src/auth/price.js', action: 'create', functions: [] }],
    [
      {
        path: 'src/cart.js',
        action: 'change',
        functions: [{ name: 'cartTotal', start: 1, end: 5 }, { name: 'lineTotal' }],
      },
    ],
  ]);
  expect(job.work.plan.risks).toMatchObject([
    { source: 'computed', level: 'high', text: 'src/auth/price.js looks like security code.' },
    { source: 'computed', text: 'The symbol graph shows no existing test that reaches cartTotal.' },
    { source: 'model', text: 'Totals rise.' },
    { source: 'computed', text: 'cartTotal has 1 caller.', places: [{ path: 'src/receipt.js' }] },
    { source: 'computed', text: 'src/cart.js is imported by 1 file.' },
  ]);
  expect(existsSync(project.worktreeOf(job).folder)).toBe(false);
  expect(repository.git('branch', '--list', 'fixwright*')).toBe('');
});

test('the user can ask for another plan, edit it, or reject it', async () => {
  const { start, act, prompts } = await openTestProject();
  const second = await act(await start(), { type: 'replan', instruction: 'Keep it to one line.' });
  expect(prompts('plan')[1]).toMatch(/## The earlier plan\n1\. Correct it[^]*- Keep it to one line\./);

  const { plan } = second.job.work;
  const withFile = (path) => ({
    ...plan,
    tasks: [{ ...plan.tasks[0], files: [{ path, action: 'change', functions: [{ name: 'receipt' }] }] }],
  });
  await expect(act(second, { type: 'editPlan', plan: withFile('src/none.js') })).rejects.toThrow(
    'does not exist',
  );
  const edited = await act(second, { type: 'editPlan', plan: withFile('src/receipt.js') });
  expect(edited.job.work.plan.tasks[0].files[0].functions).toEqual([{ name: 'receipt', start: 3, end: 5 }]);
  expect(edited.job.work.plan.risks.at(-1).text).toMatch(/^Isolated/);

  const rejected = await act(edited, { type: 'reject' });
  expect(rejected.job.status).toBe('cancelled');
  expect(prompts('code')).toEqual([]);
  await expect(act(rejected, { type: 'approve' })).rejects.toThrow('not possible now');
});

test('a model that talks nonsense fails the step after three tries, with a remedy', async () => {
  const { start, prompts } = await openTestProject({ answers: { plan: 'Certainly!' } });
  const { job } = await start();
  expect(prompts('plan')).toHaveLength(3);
  expect(job).toMatchObject({
    status: 'failed',
    cursor: { stage: 'plan' },
    problem: { remedy: { action: 'chooseModel' } },
  });
});

const WRITER = `class Writer {
${['String', 'boolean', 'long', 'double'].map((type) => `  void value(${type} it) {\n    write(it);\n  }\n`).join('')}
  void next() {
    position++;
  }

  void stripMargin() {
    throw new Error("mismatched margin in block");
  }
}
`;

test('an overload is told by its parameter types', async () => {
  const { start } = await openTestProject({
    files: { 'Writer.java': WRITER },
    located: ['Writer.java'],
    answers: { plan: { tasks: [task('Allow NaN', { 'Writer.java': ['Writer#value(double)'] })] } },
  });
  const { job } = await start('Writer refuses NaN');
  expect(job.work.plan.tasks[0].files[0].functions).toEqual([{ name: 'Writer.value', start: 11, end: 13 }]);
});

test('for a small model, a word of the prose names no function, and the named overload is the one rewritten', async () => {
  const { start, act, prompts, server } = await openTestProject({
    files: { 'Writer.java': WRITER },
    models: { 'stand-in': { parameters: 1e9 } },
    answers: { rewrite: '  void value(double it) {\n    write(0);\n  }' },
  });
  const titleFor = (view) => view.job.work.plan.tasks[0].title;
  const planned = await start('In Writer.java, the next line fails with "mismatched margin in block"');
  expect(titleFor(planned)).toBe('Change Writer.stripMargin');

  const replanned = await act(planned, { type: 'replan', instruction: 'It is in value(double).' });
  const { changes } = await act(replanned, { type: 'approve' });
  expect(prompts('rewrite')).toHaveLength(1);
  expect(server.requests[0].messages.at(-1).content).toContain('value(double it)');
  expect(changes[0].hunks).toMatchObject([{ offset: 11 }]);
});
