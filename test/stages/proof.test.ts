import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { patchOf } from '../../src/app/jobs/changes';
import { openWorktree } from '../../src/app/jobs/open-worktree';
import { viewJob, viewRun } from '../../src/app/jobs/view';
import { runCli } from '../support/cli';
import {
  CART_FIX,
  CART_ISSUE,
  checkoutState,
  commandLineFor,
  openTestProject,
  SHOP,
} from '../support/project';
import { scratchFolder } from '../support/repository';
import { edit, nameOf, task } from '../support/script';
import { check, HEADER, quantityTest, TESTED_SHOP } from '../support/tested-shop';

const LOOP = '  for (const item of items) total += item.price';
const loopWith = (from, to) => edit('src/cart.js', `${LOOP}${from};`, `${LOOP}${to};`);
const UNNEEDED = edit('src/cart.js', '  return items.length;', '  return items.length + 0;');

async function openTestedProject({ answers = {}, files = {}, ...more } = {}) {
  const plan = { tasks: [task('Multiply', { 'src/cart.js': ['cartTotal'] })] };
  const opened = await openTestProject({
    files: { ...TESTED_SHOP, ...files },
    answers: { plan, test: quantityTest(), ...answers },
    ...more,
  });
  const allowed = async (text = CART_ISSUE) =>
    opened.act(await opened.approved(text), { type: 'allowCommands', allow: 'job' });
  return { ...opened, allowed };
}
const hunksOf = ({ changes }) => changes.flatMap(({ hunks }) => hunks);

test('no command runs before it is allowed; then a test fails before the fix and passes after it', async () => {
  const { approved, act, server, project, repository, prompts } = await openTestedProject();
  const before = checkoutState(repository);
  const asking = await approved();
  expect(asking.job).toMatchObject({
    cursor: { stage: 'commands' },
    work: { requestedCommands: [expect.stringContaining('node --test')] },
  });
  expect(existsSync(project.worktreeOf(asking.job).folder)).toBe(false);

  const { job, proofIsStale } = await act(asking, { type: 'allowCommands', allow: 'always' });
  expect(server.requests.map(nameOf).slice(-3)).toEqual(['test', 'code', 'review']);
  expect(prompts('code')[0]).toMatch(/must pass[^]*counts quantities/);
  expect(job.work.proof).toMatchObject({
    result: 'proven',
    tree: repository.git('rev-parse', `${job.branch}^{tree}`),
  });
  expect(job.work.proof.tests[0]).toMatchObject({
    name: 'counts quantities',
    before: 'failed',
    after: 'passed',
  });
  expect(viewRun(project, job.id, job.work.proof.runs.at(-1).id).output).not.toBe('');
  expect(proofIsStale).toBe(false);
  expect(checkoutState(repository)).toEqual(before);
  expect((await approved()).job.work.proof.result).toBe('proven');
});

test('commands that are refused leave the change unverified', async () => {
  const { approved, act } = await openTestedProject();
  const { job } = await act(await approved(), { type: 'allowCommands', allow: 'never' });
  expect(job).toMatchObject({ status: 'ready', work: { proof: { result: 'unverified', runs: [] } } });
});

test(
  'an environment that is not ready costs no round of fixing, and its remedy helps the same job',
  { tags: 'slow' },
  async () => {
    const { allowed, act, prompts, repository } = await openTestedProject({
      files: {
        '.gitignore': 'stamp.js\n',
        // A file that holds a secret is never copied unasked.
        'src/stamp.js': "export const key = 'AKIAIOSFODNN7EXAMPLE';\n",
        'src/cart.js': `import './stamp.js';\n${SHOP['src/cart.js']}`,
      },
    });
    const view = await allowed();
    const { result, reason } = view.job.work.proof;
    expect([view.job.status, result]).toEqual(['ready', 'unverified']);
    expect(prompts('code')).toHaveLength(1);

    const [, remedy] = /^Environment not ready[^]*`(\{ "copy".*)`/.exec(reason);
    repository.write({ '.fixwright.json': remedy });
    const asking = await act(view, { type: 'reprove' });
    expect(asking.job.work.requestedCommands).toEqual(['Copy src/stamp.js from your checkout']);
    const { job } = await act(asking, { type: 'allowCommands', allow: 'job' });
    expect(job.work.proof.result).toBe('proven');
  },
);

test('unattended, a model’s test finds no key and no unlisted file, and what it writes stays out of the diff', async () => {
  const seen = path.join(scratchFolder(), 'seen');
  const snoop = `import fs from 'node:fs';
fs.appendFileSync(${JSON.stringify(seen)}, JSON.stringify([fs.readdirSync('.'), process.env]));
fs.writeFileSync('coverage.json', '{}');
fs.writeFileSync('test/cart.snap', 'rewritten');
`;
  const opened = await openTestedProject({
    files: { '.gitignore': '.env*\n', '.fixwright.json': '{ "copy": [".env.test"] }', 'test/cart.snap': '' },
    answers: { test: quantityTest().replace(HEADER, HEADER + snoop) },
  });
  opened.repository.write({ '.env': 'A=1', '.env.test': 'B=2' });
  const { cwd, env } = commandLineFor(opened, { sandbox: 'off' });
  const keys = { ANTHROPIC_API_KEY: 'made-up-1', OPENAI_API_KEY: 'made-up-2', GITHUB_TOKEN: 'made-up-3' };
  const { json } = await runCli(['fix', '--issue', '-', '--yes'], {
    cwd,
    env: { ...env, ...keys },
    input: CART_ISSUE,
  });

  expect(json.proof.result).toBe('proven');
  expect(json.diff.match(/(?<=^\+\+\+ b\/).*/gm)).toEqual(['src/cart.js', 'test/quantity.test.js']);
  expect(readFileSync(seen, 'utf8')).toContain('".env.test"');
  expect(readFileSync(seen, 'utf8')).not.toMatch(/"\.env"|made-up/);
});

test('a test that passes on the base, or fails for a wrong import, is no reproduction', async () => {
  const { allowed, requestsFor } = await openTestedProject({
    answers: { test: [quantityTest(2), quantityTest().replace('src/cart.js', 'src/basket.js'), CART_FIX] },
  });
  const view = await allowed();
  expect(
    requestsFor('test')
      .slice(1)
      .map(({ messages }) => messages.at(-1).content),
  ).toEqual([expect.stringContaining('passes on the code as it is'), expect.stringContaining('basket.js')]);
  expect(view.job.work.proof.result).toBe('tests-pass');
  expect(view.changes.map((change) => change.path)).toEqual(['src/cart.js']);
});

test('a failing test that the issue names is the reproduction', async () => {
  const { allowed, prompts } = await openTestedProject({
    files: { 'test/bulk.test.js': HEADER + check('bulk orders', '[{ price: 1, quantity: 9 }]', 9) },
  });
  const { job } = await allowed('`cartTotal` is wrong: bulk.test.js fails');
  expect(prompts('test')).toEqual([]);
  expect(job.work).toMatchObject({ reproduction: { source: 'existing' }, proof: { result: 'proven' } });
});

test('the coder cannot change the test, and gets its failure back', async () => {
  const cheat = edit(
    'test/quantity.test.js',
    '  assert.equal(cartTotal([{ price: 2, quantity: 3 }]), 6);',
    '  assert.ok(true);',
  );
  const { allowed, prompts } = await openTestedProject({
    answers: { code: [cheat + loopWith('', ' + 1'), loopWith(' + 1', ' * item.quantity')] },
  });
  const { job } = await allowed();
  expect(prompts('code')[1]).toMatch(/From the tests[^]*counts quantities[^]*3 !== 6/);
  expect(job.work.proof.result).toBe('proven');
  expect(await patchOf(job)).not.toContain('assert.ok');
});

test(
  'when rounds run out a fresh candidate starts, and the best by evidence is offered',
  { tags: 'slow' },
  async () => {
    const { allowed, prompts, repository } = await openTestedProject({
      settings: { candidates: 2 },
      answers: {
        code: [
          `${loopWith('', ' * 3')}\nI ran the tests, and all pass.`,
          loopWith(' * 3', ' * 4'),
          loopWith(' * 4', ' * 5'),
          loopWith('', ' * 7'),
          'No idea.',
        ],
      },
    });
    const { job } = await allowed();
    expect(prompts('code')[3]).not.toMatch(/From the tests|change so far/);
    expect(job).toMatchObject({
      status: 'ready',
      cursor: { candidate: 2 },
      work: { proof: { result: 'failed' } },
    });
    expect(await patchOf(job)).toContain('item.price * 3;');
    expect(repository.git('rev-parse', job.branch)).toBe(job.work.head);
  },
);

test(
  'rejecting or editing a hunk makes the proof stale, and it is rerun on exactly what was kept',
  { tags: 'slow' },
  async () => {
    const { allowed, act, repository, project } = await openTestedProject({
      answers: { code: CART_FIX + UNNEEDED },
    });
    const view = await allowed();
    const [fix, extra] = hunksOf(view);
    expect((await act(view, { type: 'checkNeeded' })).job.work.unneeded.hunkIds).toEqual([extra.id]);

    expect((await act(view, { type: 'decide', decisions: { [extra.id]: 'rejected' } })).proofIsStale).toBe(
      true,
    );
    expect(await act(view, { type: 'reprove' })).toMatchObject({
      proofIsStale: false,
      job: { work: { proof: { result: 'proven' } } },
    });

    repository.git('config', 'core.autocrlf', 'true');
    const accept = (ending) =>
      repository.write({
        'src/cart.js': SHOP['src/cart.js'].replace(`${LOOP};`, `${LOOP}${ending};`).replaceAll('\n', '\r\n'),
      });
    accept(' * item.quantity');
    expect((await act(view, { type: 'decide', decisions: { [fix.id]: 'accepted' } })).proofIsStale).toBe(
      false,
    );
    accept(' * item.price');
    expect((await viewJob(project, view.job.id)).proofIsStale).toBe(true);
    const { job } = await act(view, { type: 'reprove' });
    expect(job).toMatchObject({
      status: 'ready',
      decisions: { [fix.id]: 'accepted' },
      work: { proof: { result: 'failed' } },
    });
  },
);

test('a coder that objects to the test still delivers its fix, unproven, and no candidate is spent', async () => {
  const objection = 'WRONG TEST: "counts quantities" expects 7, but the issue says 6.';
  const { allowed, prompts } = await openTestedProject({
    answers: { test: quantityTest(7), code: [`${CART_FIX}\n${objection}`, objection] },
  });
  const { job, actions } = await allowed();
  expect(prompts('code')).toHaveLength(2);
  expect(prompts('code')[1]).toMatch(/Your objection.*\n.*expects 7/);
  expect(job.work).toMatchObject({
    proof: { result: 'failed' },
    reproduction: { objection: '"counts quantities" expects 7, but the issue says 6.' },
  });
  expect(await patchOf(job)).toContain('item.quantity;');
  expect(actions).toContain('adoptTest');
});

test('the user can correct a wrong test, or overrule it', { tags: 'slow' }, async () => {
  const opened = await openTestedProject({
    settings: { candidates: 1 },
    answers: { test: quantityTest(7), code: [CART_FIX, 'NO CHANGE NEEDED: the test is wrong.'] },
  });
  const { allowed, act, project, repository } = opened;
  const run = (...args) => runCli(args, commandLineFor(opened));
  const failed = await allowed();
  expect(failed.job.work.proof.result).toBe('failed');
  await expect(act(failed, { type: 'adoptTest' })).rejects.toThrow('The test is unchanged');

  const { id } = failed.job;
  expect((await run('jobs')).json).toMatchObject([{ status: 'ready', proof: 'failed' }]);
  const { stderr, json } = await run('resume', id);
  expect(stderr).toMatch(/--my-test\n.*--without-test/);
  expect(stderr).toContain(await openWorktree(project, id));
  const file = path.join(json.worktree, 'test', 'quantity.test.js');

  writeFileSync(file, HEADER + check('counts quantities', '[{ price: 2, quantity: 3 }]', 6));
  await run('prove', id, '--my-test');
  const corrected = await viewJob(project, id);
  expect(corrected.job.work).toMatchObject({ reproduction: { source: 'user' }, proof: { result: 'proven' } });

  const overruled = await act(corrected, { type: 'overruleTest' });
  expect(overruled.job.work.proof.result).toBe('tests-pass');
  expect(overruled.changes.map((change) => change.path)).toEqual(['src/cart.js']);

  repository.write({ 'src/newer.js': '' });
  repository.commit();
  expect((await run('deliver', id, '--squash', '--dry-run')).json).toMatchObject({
    doubt: 'moved',
    cautions: [expect.stringContaining('stale'), expect.stringContaining(`prove ${id} --rebase`)],
  });
});

test(
  'after a pull the proof is stale and a rebase is offered; one that conflicts changes nothing',
  { tags: 'slow' },
  async () => {
    const { allowed, act, repository, project } = await openTestedProject();
    const view = await allowed();
    expect(view.actions).not.toContain('rebase');
    repository.write({ 'src/cart.js': `// Pulled.\n${SHOP['src/cart.js']}` });
    const pulled = repository.commit();
    expect(await viewJob(project, view.job.id)).toMatchObject({
      proofIsStale: true,
      actions: expect.arrayContaining(['rebase']),
    });

    expect(await act(view, { type: 'rebase' })).toMatchObject({
      proofIsStale: true,
      job: { base: { commit: pulled } },
    });
    const proven = await act(view, { type: 'reprove' });
    expect(proven).toMatchObject({ proofIsStale: false, job: { work: { proof: { result: 'proven' } } } });
    expect(hunksOf(proven)[0].offset).toBe(3);

    repository.write({ 'src/cart.js': SHOP['src/cart.js'].replace('item.price', 'item.cost') });
    repository.commit();
    await expect(act(view, { type: 'rebase' })).rejects.toThrow(
      'conflicts with your newer work in src/cart.js',
    );
    expect(project.store.jobs.get(view.job.id)).toEqual(proven.job);
  },
);

test('a plan’s commands run after the coder, and risks are recomputed on the real diff', async () => {
  const { approved } = await openTestProject({
    files: { ...SHOP, 'stamp.cjs': "require('fs').writeFileSync(process.argv[2], 'stamped\\n');" },
    answers: {
      plan: {
        commands: [
          { purpose: 'generate', command: 'node stamp.cjs made.txt' },
          { purpose: 'format', command: 'node stamp.cjs src/link.js' },
        ],
      },
      code: edit(
        'src/cart.js',
        'export function cartTotal(items) {',
        'export function cartTotal(items, tax) {',
      ),
    },
  });
  const { job, changes } = await approved();
  expect(changes.map((change) => change.path)).toEqual(['made.txt', 'src/cart.js']);
  expect(job.work.risks[0]).toMatchObject({
    level: 'high',
    text: 'cartTotal is exported, and its signature changes.',
  });
  expect(job.work.proof).toMatchObject({
    result: 'unverified',
    reason: expect.stringContaining('No tests were found'),
  });
});

test(
  'a new test that breaks another goes back to the tester, and the fix stays',
  { tags: 'slow' },
  async () => {
    const leaking = quantityTest().replace(HEADER, `${HEADER}globalThis.mode = 'sale';\n`);
    const { allowed, prompts } = await openTestedProject({
      files: {
        'test/quantity.test.js': '',
        'test/mode.test.js': `${HEADER}import './quantity.test.js';\ntest('plain', () => assert.ok(!globalThis.mode));\n`,
      },
      answers: { test: [leaking, quantityTest()] },
    });
    const { job } = await allowed();
    expect(prompts('test')[1]).toMatch(/"plain" fails when run with the test[^]*globalThis.mode = 'sale'/);
    expect(prompts('code')).toHaveLength(1);
    expect(job.work.proof.result).toBe('proven');
    expect(await patchOf(job)).not.toContain('sale');
  },
);

test('an unknown runner that fails on the base too verifies nothing, and the test and the change are kept', async () => {
  const { allowed, prompts, repository } = await openTestedProject({
    files: {
      '.fixwright.json': '{ "test": "node specs.cjs" }',
      'specs.cjs': "console.log('1594 specs, 1 failure'); process.exit(1);",
    },
  });
  const { job } = await allowed();
  expect(job.work.proof).toMatchObject({
    result: 'unverified',
    reason: expect.stringContaining('JUnit XML'),
  });
  expect(prompts('code')).toHaveLength(1);
  expect(repository.git('diff', '--name-only', 'HEAD', job.branch)).toBe(
    'src/cart.js\ntest/quantity.test.js',
  );
});
