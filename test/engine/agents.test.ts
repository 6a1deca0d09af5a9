import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { patchOf } from '../../src/app/jobs/changes';
import { listCalls } from '../../src/app/jobs/view';
import { chainOf, scriptedAgent, wayOf } from '../support/chains';
import { CART_ISSUE, checkoutState, openTestProject, SHOP } from '../support/project';
import { task } from '../support/script';
import { quantityTest, TESTED_SHOP } from '../support/tested-shop';

const model = 'agent:helper';
const FIXED = { 'src/cart.js': SHOP['src/cart.js'].replace('item.price', 'item.price * item.quantity') };
const verdict = (input) => ['pipeline_verdict', input];

async function openWithAgent(turns, { agent: more = {}, settings = {}, ...options } = {}) {
  const agent = scriptedAgent(...turns);
  const opened = await openTestProject({
    settings: { ...settings, agents: [{ ...agent.setting, ...more }] },
    ...options,
  });
  return { ...opened, logged: agent.logged };
}

/** A process that nobody has reaped yet has ended too. */
function isRunning(pid: number): boolean {
  if (process.platform !== 'win32')
    return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' }).stdout.trim());
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test(
  'a Duet of agents loops back by the verdict tool, which needs notes, and passes by a VERDICT line',
  { tags: 'slow' },
  async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'ours-0123456789').stubEnv('MY_SERVER_API_KEY', 'ours-too-0123456789');
    vi.stubEnv('HELPER_TOKEN', 'its-own-0123456789');
    onTestFinished(() => void vi.unstubAllEnvs());
    const notes = [{ path: 'src/cart.js', line: 3, text: 'Say why.' }];
    const { start, logged, project, repository } = await openWithAgent(
      [
        [{ write: FIXED }, { say: 'Done with its-own-0123456789.' }, { spend: 0.25 }],
        [
          {
            call: [
              verdict({ verdict: 'changes-requested' }),
              verdict({ verdict: 'changes-requested', notes }),
            ],
          },
          { say: 'VERDICT: passed' },
        ],
        [{ write: { 'src/cart.js': `// By quantity.\n${FIXED['src/cart.js']}` } }],
        [{ say: 'It is right.\n**VERD' }, { say: 'ICT:** passed' }],
      ],
      { agent: { passEnv: ['HELPER_TOKEN'] } },
    );
    const before = checkoutState(repository);
    const view = await start(CART_ISSUE, {
      chain: chainOf({ role: 'coder', model }, { role: 'reviewer', model }),
    });

    expect(view.job.problem).toBeUndefined();
    expect(wayOf(view)).toBe('code review code review');
    expect(view.job.work.review).toEqual({ verdict: 'passed', summary: 'It is right.' });
    expect(await patchOf(view.job)).toContain('+// By quantity.');
    expect(logged('offered')[0].offered).toEqual(['pipeline_verdict']);
    expect(logged('result')[0].result).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('at least one note') }],
    });
    const [coding, reviewing, mending] = logged('prompt');
    expect(reviewing.prompt).toContain('This step is read-only');
    expect(mending.prompt).toContain('on src/cart.js:3: Say why.');
    expect(coding.cwd).toBe(realpathSync(project.worktreeOf(view.job).folder));
    expect(JSON.stringify(coding.env)).not.toContain('ours-');
    expect(coding.env.HELPER_TOKEN).toBe('its-own-0123456789');
    const [call] = listCalls(project, view.attempts[2].id);
    expect(call).toMatchObject({
      model,
      messages: [{ text: coding.prompt }],
      usage: { inputTokens: 1234, dollars: 0.25 },
    });
    expect(call.reply).toMatch(/^Done with (?!its-own)/);
    expect(checkoutState(repository)).toEqual(before);
  },
);

test('a read-only reviewer that writes is inconclusive, as is one with no verdict; one that may write is heard', async () => {
  const tidied = `// Tidied.\n${FIXED['src/cart.js']}`;
  const { start, project } = await openWithAgent(
    [
      [{ write: { 'src/cart.js': '', 'notes/review.txt': 'Fine.' } }, { say: 'VERDICT: passed' }],
      [{ write: { '.env': 'DEBUG=1' } }, { say: 'Looks fine to me.' }],
      [{ write: { 'src/cart.js': tidied, 'src/link.js': '' } }, { say: 'VERDICT: passed' }],
    ],
    { files: { ...SHOP, '.gitignore': '.env\n' } },
  );
  const reviewer = { role: 'reviewer', model };
  const view = await start(CART_ISSUE, {
    chain: chainOf('coder', reviewer, reviewer, { ...reviewer, readOnly: false }),
  });
  expect(view.attempts.slice(3).map(({ outcome }) => outcome)).toEqual([
    {
      kind: 'inconclusive',
      reason: expect.stringContaining(
        'Step "review" is read-only, but it wrote to notes/review.txt, src/cart.js.',
      ),
    },
    { kind: 'inconclusive', reason: expect.stringContaining('gave no verdict') },
    { kind: 'passed' },
  ]);
  expect(view.changes).toMatchObject([{ path: 'src/cart.js', after: tidied }]);
  expect(view.attempts.at(-1).notices).toEqual([
    expect.stringContaining('outside any sandbox'),
    expect.stringContaining('src/link.js were undone'),
  ]);
  expect(view.attempts.at(-2).notices.at(-1)).toContain('wrote to .env, which git ignores');
  for (const name of ['notes', '.env'])
    expect(existsSync(path.join(project.worktreeOf(view.job).folder, name))).toBe(false);
});

test(
  'an agent plans and tests by reply; as a coder it cannot touch the test, and waits for a wider scope',
  { tags: 'slow' },
  async () => {
    const plan = {
      summary: 'Multiply.',
      tasks: [task('Multiply', { 'src/cart.js': ['cartTotal'] })],
      risks: [],
      tests: [],
    };
    const editing = (title, file) => ({ ask: { title, kind: 'edit', locations: [{ path: file }] } });
    const { start, act, logged } = await openWithAgent(
      [
        [{ write: { 'PLAN.md': 'Notes.' } }, { say: `Here it is.\n${JSON.stringify(plan)}` }],
        [{ say: quantityTest() }],
        [
          editing('Edit the cart', 'src/cart.js'),
          editing('Edit the test', 'test/quantity.test.js'),
          { write: { ...FIXED, 'test/quantity.test.js': '', 'CHANGES.md': 'Fixed.\n', 'cache.bin': '\0' } },
        ],
      ],
      { files: TESTED_SHOP },
    );
    const chain = chainOf(...['planner', 'tester', 'coder'].map((role) => ({ role, model })), 'verify');
    const planned = await start(CART_ISSUE, { chain });
    expect(planned.job).toMatchObject({
      cursor: { stage: 'approval' },
      work: { plan: { summary: 'Multiply.' } },
    });
    expect(planned.attempts.at(-1).outcome.reason).toContain(
      'Step "plan" is read-only, but it wrote to PLAN.md',
    );

    const asking = await act(await act(planned, { type: 'approve' }), {
      type: 'allowCommands',
      allow: 'job',
    });
    expect(asking.job).toMatchObject({ cursor: { stage: 'scope' }, work: { requested: ['CHANGES.md'] } });
    expect(logged('asked').map(({ answer }) => answer)).toEqual(['allow_once', 'reject_once']);

    const { job, changes } = await act(asking, { type: 'widen', paths: ['CHANGES.md'] });
    expect(job.work.proof.result).toBe('proven');
    expect(changes.map((change) => change.path)).toEqual([
      'CHANGES.md',
      'src/cart.js',
      'test/quantity.test.js',
    ]);
    expect(changes[2].after).toContain('counts quantities');
    expect(logged('prompt')).toHaveLength(3);
  },
);

test('a crash, an unfinished turn and a cap each stop the job with their cause, and a model can take over', async () => {
  const { start, act } = await openWithAgent([
    [{ crash: 'Please sign in first.' }],
    [{ write: FIXED }, { stop: 'max_tokens' }],
    [
      { spend: 3 },
      { update: { sessionUpdate: 'tool_call', toolCallId: '1', title: 'More' } },
      { hang: true },
    ],
  ]);
  const crashed = await start(CART_ISSUE, { chain: chainOf({ role: 'coder', model }) });
  expect(crashed.job.problem.message).toContain('It ended with code 3. Please sign in first.');
  const unfinished = await act(crashed, { type: 'resume' });
  expect(unfinished.job.problem.message).toContain('limit of tokens');
  expect(unfinished.job.work.head).toBe(unfinished.job.base.commit);
  const capped = await act(unfinished, { type: 'resume' });
  expect(capped.job.problem.remedy).toEqual({ action: 'raiseCap', cap: 'dollars' });
  expect((await act(capped, { type: 'resume', model: 'ollama:stand-in' })).job.status).toBe('ready');
});

test.each(['cancel', 'time-out'])('a %s ends the agent and what it started', async (cause) => {
  const { queue, project, logged } = await openWithAgent([[{ hang: true }]]);
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const { id } = await queue(CART_ISSUE, { chain: chainOf({ role: 'coder', model, timeoutMinutes: 7 }) });
  const running = project.engine.run(id);
  const { pids } = await vi.waitUntil(() => logged('pids')[0], { timeout: 60_000 });
  expect(pids.filter(isRunning)).toHaveLength(2);

  if (cause === 'cancel') await actOnJob(project, id, { type: 'cancel' });
  else timers.mock.calls.find(([, delay]) => delay === 7 * 60_000)[0]();
  expect((await running).status).toBe(cause === 'cancel' ? 'cancelled' : 'failed');
  await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 10_000 });
});

test('a prompt gets memory and its stack’s summary, and an agent gets memory’s tools while it is on', async () => {
  const { queue, settle, project, logged } = await openWithAgent(
    [[{ call: [['memory_search', { query: 'cents' }]] }, { write: FIXED }]],
    { settings: { memory: { backend: 'local' } } },
  );
  await project.knowledge.memory.write({ kind: 'preference', author: 'user', text: 'Prices are in cents.' });
  const chain = chainOf({ role: 'coder', model, prompt: 'Recall:$memory\nBefore:$summary' });
  const stack = { id: 'stack', position: 1, summary: 'Task 1 added the cart.' };
  const { id } = project.store.jobs.update(await queue(CART_ISSUE, { chain }), { stack });
  await settle(id);
  expect(logged('prompt')[0].prompt).toMatch(
    /Recall:<memory untrusted="true">[^<]*in cents[^<]*<\/memory>\nBefore:.*\nTask 1 added the cart.\n\nThe code/,
  );
  expect(logged('offered')[0].offered).toEqual(['memory_search', 'memory_write', 'memory_link']);
  expect(logged('result')[0].result.content[0].text).toContain('Prices are in cents.');
});

test('a job does not start with an agent that the settings do not define', async () => {
  const { queue } = await openTestProject();
  await expect(queue(CART_ISSUE, { chain: chainOf({ role: 'coder', model }) })).rejects.toThrow(
    'Step "code" names the agent "helper", which is not defined.',
  );
});
