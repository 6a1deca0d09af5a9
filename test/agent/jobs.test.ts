import { expect, test, vi } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { CART_ISSUE, openTestProject } from '../support/project';
import { calls, resultsIn } from '../support/script';
import { chainOf } from '../support/chains';
import { TESTED_SHOP } from '../support/tested-shop';

const FIX = ['edit', { path: 'src/cart.js', old: 'item.price', new: 'item.price * item.quantity' }];
const SILENCE = { text: '', delayMilliseconds: 600_000 };
const coderOnly = { chain: chainOf({ role: 'coder' }) };
const changed = ({ changes }) => changes.map(({ path }) => path);
const writing = (name) => `node -e "require('fs').writeFileSync('${name}', 'made')"`;

test('locating finds a cause that the ranking missed', async () => {
  const lookalikes = Object.fromEntries(
    [...'abcdefghij'].map((name) => [
      `src/${name}.js`,
      `// Totals of quantities.\nexport const ${name} = 1;\n`,
    ]),
  );
  const { start, prompts } = await openTestProject({
    files: {
      ...TESTED_SHOP,
      ...lookalikes,
      'lib/units.js': 'export function howMany(line) {\n  return 1;\n}\n',
    },
    answers: {
      diagnose: [
        calls(['read', { path: 'lib/units.js' }]),
        { files: ['lib/units.js'], functions: ['howMany'] },
      ],
    },
  });
  const { job } = await start();
  expect(prompts('diagnose')[0]).not.toContain('howMany');
  expect(job.cursor.stage).toBe('approval');
  expect(job.work.understanding.context).toEqual([{ path: 'lib/units.js', start: 1, end: 3 }]);
});

test('an interrupted step continues from its last turn, and hears what the user said', async () => {
  const first = await openTestProject({ answers: { code: [calls(FIX), SILENCE, 'Done.'] } });
  const { id } = await first.queue(CART_ISSUE, coderOnly);
  first.project.engine.serve();
  await vi.waitFor(() => expect(first.requestsFor('code')).toHaveLength(2), { timeout: 60_000 });
  await actOnJob(first.project, id, { type: 'instruct', instruction: 'Keep it in cents.' });
  await first.project.close();

  const { act, project } = await first.open();
  const view = await act({ job: { id } }, { type: 'resume' });
  const [, cutOff, continued, ...more] = first.requestsFor('code');
  expect(more).toEqual([]);
  expect(continued.messages).toEqual([
    ...cutOff.messages,
    { role: 'user', content: expect.stringContaining('Keep it in cents.') },
  ]);
  expect(view.changes[0].hunks).toMatchObject([{ added: [expect.stringContaining('item.quantity')] }]);
  expect(project.store.instructions.list(id)).toMatchObject([{ isRead: true }]);
});

test('without a sandbox a command needs permission, and what it writes is held to the plan', async () => {
  const { start, act, requestsFor } = await openTestProject({
    settings: { sandbox: 'off' },
    answers: {
      code: [
        calls(FIX, ['run', { command: writing('made.txt') }], ['run', { command: writing('made.txt') }]),
        calls(['run', { command: 'git status' }]),
        'Done.',
      ],
    },
  });
  const asking = await start(CART_ISSUE, coderOnly);
  expect(asking.job).toMatchObject({
    cursor: { stage: 'permission' },
    work: { commandRequest: { command: writing('made.txt') }, sandbox: { state: 'off' } },
  });
  const again = await act(asking, { type: 'permit', allow: 'once' });
  expect(again.job.cursor.stage).toBe('permission');
  const outside = await act(again, { type: 'permit', allow: 'unattended' });
  expect(resultsIn(requestsFor('code')[1]).slice(1)).toEqual([
    expect.stringContaining('It changed made.txt. made.txt is outside the plan'),
    expect.stringContaining('the author has not allowed this command'),
  ]);
  expect(outside.job).toMatchObject({ cursor: { stage: 'scope' }, work: { requested: ['made.txt'] } });

  expect(changed(await act(outside, { type: 'widen', paths: [] }))).toEqual(['src/cart.js']);
  expect(requestsFor('code')).toHaveLength(4);
  expect(resultsIn(requestsFor('code')[3])[0]).toContain('Your changes to made.txt were undone.');
});

test('a coder that cannot continue stops the job with its reason, and is not asked again', async () => {
  const { start, requestsFor } = await openTestProject({
    answers: { code: 'CANNOT CONTINUE: The registry refuses ms.' },
  });
  const { job } = await start(CART_ISSUE, coderOnly);
  expect(job).toMatchObject({
    status: 'failed',
    problem: { message: expect.stringContaining('The registry refuses ms.') },
  });
  expect(requestsFor('code')).toHaveLength(1);
});
