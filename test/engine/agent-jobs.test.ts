import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listCalls } from '../../src/app/jobs/view';
import { chainOf, scriptedAgent } from '../support/chains';
import { CART_ISSUE, checkoutState, openTestProject, SHOP } from '../support/project';
import { scratchFolder, writeFiles } from '../support/repository';
import { task } from '../support/script';
import { findTool } from '../support/tools';

const model = 'agent:helper';
const bubblewrap = process.platform === 'linux' && findTool('bwrap', 'bubblewrap');
const FIXED = { 'src/cart.js': SHOP['src/cart.js'].replace('item.price', 'item.price * item.quantity') };
const answer = (value) => ({ say: JSON.stringify(value) });

test('an agent does a whole job alone; work that ends over the cap is kept, and the next call waits', async () => {
  const diff = {
    type: 'diff',
    path: 'src/cart.js',
    oldText: SHOP['src/cart.js'],
    newText: FIXED['src/cart.js'],
  };
  const { setting, logged } = scriptedAgent(
    [answer({ language: 'English', summary: 'Wrong total.', type: 'bug', keywords: [], areas: [] })],
    [
      { write: { 'NOTES.md': 'Notes.' } },
      answer({
        problem: 'No quantities.',
        files: ['src/cart.js'],
        confidence: 100,
        question: '',
        suggestions: [],
      }),
    ],
    [
      answer({
        summary: 'Multiply.',
        tasks: [task('Multiply', { 'src/cart.js': [] })],
        risks: [],
        tests: [],
      }),
    ],
    [
      { ask: { title: 'Edit the cart', kind: 'edit', content: [diff] } },
      { write: FIXED },
      { update: { sessionUpdate: 'tool_call_update', toolCallId: 'Edit the cart', status: 'completed' } },
      { ask: { title: 'npm publish', kind: 'execute' } },
      { spend: 3 },
    ],
    [{ say: 'VERDICT: passed' }],
  );
  const { start, act, project, repository, server } = await openTestProject({
    settings: { model, agents: [setting] },
  });
  const state = () => [
    checkoutState(repository),
    repository.git('branch'),
    repository.git('worktree', 'list'),
  ];
  const before = state();
  const planned = await start(CART_ISSUE, {
    chain: chainOf('planner', 'coder', 'reviewer'),
    images: [{ name: 'cart.png', mediaType: 'image/png', data: 'AAAA' }],
  });
  expect(planned.job.cursor.stage).toBe('approval');
  expect(planned.attempts[1].notices).toContainEqual(expect.stringContaining('NOTES.md were undone'));
  expect(state()).toEqual(before);
  expect(logged('prompt').filter(({ cwd }) => existsSync(cwd))).toEqual([]);

  const capped = await act(planned, { type: 'approve' });
  expect(capped.job).toMatchObject({
    cursor: { stage: 'review' },
    problem: { remedy: { action: 'raiseCap' } },
  });
  expect(listCalls(project, capped.attempts.at(-2).id)[0].uses).toMatchObject([
    { title: 'Edit the cart', result: { diff: expect.stringMatching(/^\+.*item\.quantity/m) } },
    { title: 'npm publish', result: { isError: true, text: expect.stringContaining('Refused') } },
  ]);

  const { job, changes } = await act(capped, { type: 'resume', caps: { dollars: 5, minutes: 60 } });
  expect(job.status).toBe('ready');
  expect(changes).toMatchObject([{ after: FIXED['src/cart.js'] }]);
  expect(
    logged('prompt')
      .map(({ mode }) => mode)
      .join(),
  ).toBe('read-only,read-only,read-only,default,read-only');
  for (const { images } of logged('prompt'))
    expect(images).toEqual([{ type: 'image', mimeType: 'image/png', data: 'AAAA' }]);
  expect(server.requests).toEqual([]);
  await expect(project.host.models.open(model)).rejects.toThrow('This needs a plain model');
});

test.skipIf(!bubblewrap)(
  'in the sandbox an agent has its folders, the network and the tools, and no more',
  async () => {
    const home = scratchFolder('user-');
    writeFiles(home, {
      '.helper/sign-in': 'ours',
      '.ssh/id_test': 'hunter-two',
      '.npmrc': '_authToken=hunter-two',
    });
    vi.stubEnv('HOME', home).stubEnv(
      'PATH',
      [path.dirname(bubblewrap), process.env.PATH].join(path.delimiter),
    );
    onTestFinished(() => void vi.unstubAllEnvs());
    const { open, repository, server } = await openTestProject({
      files: { ...SHOP, '.gitignore': 'dist\n' },
      settings: { memory: { backend: 'local' } },
    });
    const commands = {
      'cp ~/.helper/sign-in ~/.helper/state': true,
      [`node -e "fetch('${server.url}/api/tags')"`]: true,
      'grep -r hunter-two ~': false,
      [`touch ${repository.root}/outside.txt`]: false,
      'git commit --allow-empty -m Mine': false,
    };
    const { setting, logged } = scriptedAgent([
      ...Object.keys(commands).map((run) => ({ run })),
      { ask: { title: 'make all', kind: 'execute' } },
      { call: [['memory_search', { query: 'cents' }]] },
      { write: { ...FIXED, 'dist/cart.js': '' } },
    ]);
    // The stand-in loads our own packages, and logs beside its script.
    const folders = ['~/.helper', '$NOT_SET/helper', path.resolve('node_modules'), setting.args[1]];
    const agents = [{ ...setting, passEnv: [], allow: [], folders }];
    const { start, project } = await open({ agents });
    const { job, attempts } = await start(CART_ISSUE, { chain: chainOf({ role: 'coder', model }) });

    expect(job.problem).toBeUndefined();
    expect(Object.fromEntries(logged('ran').map(({ ran, status }) => [ran, status === 0]))).toEqual(commands);
    expect(existsSync(path.join(home, '.helper', 'state'))).toBe(true);
    expect(logged('asked')).toMatchObject([{ answer: 'allow_once' }]);
    expect(logged('result')).toHaveLength(1);
    expect(attempts.at(-1).notices).toEqual([expect.stringContaining('wrote to dist, which git ignores')]);
    expect(existsSync(path.join(project.worktreeOf(job).folder, 'dist'))).toBe(false);
  },
);
