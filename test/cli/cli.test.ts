import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { runCli, spawnCli } from '../support/cli';
import { startModelServer } from '../support/model-server';
import {
  CART_FIX,
  CART_ISSUE,
  checkoutState,
  commandLineFor,
  openTestProject,
  SHOP,
} from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { edit, nameOf, script } from '../support/script';

const FIX = ['fix', '--issue', '-', '--model', 'ollama:stand-in', '--embedder', 'none'];

async function setUp(answers = {}) {
  const repository = makeRepository(SHOP);
  const server = await startModelServer({
    models: { 'stand-in': {}, other: {} },
    reply: script(['src/cart.js'], { code: CART_FIX, ...answers }),
  });
  onTestFinished(() => server.close());
  const home = scratchFolder();
  writeFileSync(path.join(home, 'config.json'), '\ufeff{ "embedder": "none", /* as people write it */ }');
  const options = { cwd: repository.root, env: { OLLAMA_HOST: server.url, FIXWRIGHT_HOME: home } };
  return {
    repository,
    server,
    options,
    run: (args, input?, node?) => runCli(args, { ...options, ...(input !== undefined && { input }) }, node),
  };
}

test('index and locate need no model, and see untracked files', async () => {
  const repository = makeRepository({ ...SHOP, 'logo.js': Buffer.from([0, 1, 2]) });
  const index = await runCli(['index', '--repo', path.join(repository.root, 'src')]);
  expect(index.json).toEqual({
    files: 4,
    chunks: expect.any(Number),
    skipped: [{ path: 'logo.js', reason: 'binary' }],
  });

  repository.write({ 'src/tax.js': 'export function salesTax(net) {\n  return net * 0.2;\n}\n' });
  repository.write({ 'bug.md': 'salesTax is too high' });
  const { json } = await runCli(['locate', '--issue', 'bug.md', '--top', '4'], { cwd: repository.root });
  expect(json.files[0]).toEqual({
    path: 'src/tax.js',
    score: expect.any(Number),
    reasons: expect.any(Array),
  });
  expect(json.files.map((file) => file.path)).not.toContain('bug.md');
  expect(json.files.length).toBeLessThanOrEqual(4);
  expect(json.context[0]).toEqual({ path: 'src/tax.js', start: 1, end: 3 });
});

test('locate --rerank puts the model’s choice first', async () => {
  const { run } = await setUp({
    chooseFiles: { places: [{ path: 'src/receipt.js', functions: ['receipt'] }] },
  });
  const { json } = await run(
    ['locate', '--issue', '-', '--rerank', '--model', 'ollama:stand-in'],
    CART_ISSUE,
  );
  expect(json.files.slice(0, 2).map((file) => file.path)).toEqual(['src/receipt.js', 'src/cart.js']);
});

test('locate --rerank does not wait for a model that is too small to judge', async () => {
  const opened = await openTestProject({ models: { 'stand-in': { parameters: 1e9 } } });
  const options = { ...commandLineFor(opened), input: CART_ISSUE };
  const { json, stderr } = await runCli(['locate', '--issue', '-', '--rerank'], options);
  expect(json.files[0].path).toBe('src/cart.js');
  expect(stderr).toContain('too small');
  expect(opened.server.requests).toEqual([]);
});

// The Node that the developer has, which may be older than the one that npm scripts run on.
const ownNode =
  which.sync('node', { all: true }).find((file) => !file.includes('node_modules')) ?? process.execPath;

test('fix --yes gives a patch that applies, never delivers, and ignores where GIT_DIR points', async () => {
  const { repository, run, options } = await setUp({ diagnose: { confidence: 10 } });
  const other = makeRepository({ 'other.js': '' });
  repository.write({ 'notes.txt': 'mine' });
  const state = () => [checkoutState(repository), other.git('for-each-ref'), other.bytes('.git/index')];
  const before = state();
  const GIT_DIR = path.join(other.root, '.git');
  const env = { ...options.env, GIT_DIR, GIT_INDEX_FILE: path.join(GIT_DIR, 'index'), CI: 'true' };
  const { exitCode, json, stderr } = await runCli(
    [...FIX, '--yes'],
    { ...options, env, input: CART_ISSUE },
    ownNode,
  );
  expect(exitCode).toBe(0);
  expect(json).toMatchObject({
    status: 'ready',
    branch: expect.stringContaining(json.job),
    proof: { result: 'unverified' },
    usage: { dollars: 0 },
  });
  expect(stderr).toContain('starts from your files as they are, 1 of them uncommitted');
  // The branch holds notes.txt too, so nothing invites pushing it.
  expect(stderr).not.toContain(json.branch);
  expect(stderr).toContain(`| git -C "${repository.root}" apply`);
  // Neither a model's raw reply nor, in a pipe, a colour.
  expect(stderr).not.toMatch(/"summary"|SEARCH|\p{Cc}\[/u);
  expect(state()).toEqual(before);
  execFileSync('git', ['apply'], { cwd: repository.root, input: json.diff });
  expect(repository.read('src/cart.js')).toContain('item.price * item.quantity');
  expect((await run(['issues', 'list'])).json).toMatchObject([
    { title: 'The total ignores quantities', status: 'open' },
  ]);
});

test('without --yes or a terminal a job waits at each gate, and resume takes it on', async () => {
  const { run, repository, server, options } = await setUp({ diagnose: [{ confidence: 10 }, {}] });
  const asked = await run(FIX, CART_ISSUE);
  expect(asked).toMatchObject({
    exitCode: 3,
    json: { status: 'waiting', diff: '', gate: { stage: 'question' } },
  });
  const { job } = asked.json;
  repository.write({ 'src/cart.js': `// Rewritten.\n${SHOP['src/cart.js']}` });
  repository.git('commit', '-qa', '--amend', '--no-edit');
  expect(await run(['resume', job, '--answer', 'The first'])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringMatching(/To continue, run: .* --approve\n.*Add --rebase/),
    json: { gate: { stage: 'approval' } },
  });
  const first = await run(['resume', job, '--approve', '--rebase']);
  expect([first.exitCode, first.json.diff]).toEqual([0, expect.stringContaining(' // Rewritten.')]);
  const done = await run(['resume', job, '--request-changes', 'Once more.', '--model', 'ollama:other']);
  expect([done.exitCode, server.requests.at(-1).model]).toEqual([0, 'other']);
  expect((await run(['diff', job])).json.diff).toBe(done.json.diff);

  const moved = `${repository.root}-moved`;
  renameSync(repository.root, moved);
  const followed = await runCli(['jobs'], { ...options, cwd: moved });
  renameSync(moved, repository.root);
  expect(followed.json).toMatchObject([{ job }]);

  writeFiles(done.json.worktree, { 'notes.txt': 'mine' });
  const [, ref] = /git show (\S+)/.exec((await run(['discard', job])).stderr);
  expect(repository.git('show', `${ref}:notes.txt`)).toBe('mine');
  expect(repository.git('for-each-ref', '--format=%(refname)')).toBe(`${ref}\nrefs/heads/main`);
  expect((await run(['jobs'])).json).toEqual([]);
});

test('a job whose process was killed shows as interrupted and resumes', async () => {
  const { run, server, options } = await setUp({
    code: [{ text: '', delayMilliseconds: 600_000 }, CART_FIX],
  });
  const child = spawnCli([...FIX, '--yes'], { ...options, input: CART_ISSUE });
  await vi.waitFor(() => expect(server.requests.map(nameOf)).toContain('code'), { timeout: 60_000 });
  child.kill('SIGKILL');
  await child;
  const [{ job, status }] = (await run(['jobs'])).json;
  expect(status).toBe('interrupted');
  expect((await run(['resume', job])).json.status).toBe('ready');
  expect(server.requests.filter((request) => nameOf(request) === 'plan')).toHaveLength(1);
});

test('a server that is down fails the job with exit code 1', async () => {
  const { run, server } = await setUp();
  await server.close();
  const { exitCode, json } = await run([...FIX, '--yes'], CART_ISSUE);
  expect({ exitCode, ...json }).toMatchObject({
    exitCode: 1,
    status: 'failed',
    error: expect.stringContaining('ollama serve'),
  });
});

test.each([
  [['fix'], undefined, '--issue'],
  [['locate', '--issue', 'absent.md'], undefined, 'absent.md cannot be read'],
  [['locate', '--issue', '-'], ' \n', 'The issue is empty'],
  [['locate', '--issue', '-'], Buffer.from('café crash', 'latin1'), 'Save it as UTF-8'],
  [['locate', '--issue', '-'], '{\\rtf1\\ansi crash}', 'Save it as plain text'],
  [['locate', '--issue', '-', '--top', '0'], undefined, 'whole number above 0'],
  [['fix', '--issue', '-', '--model', 'nobody:x'], 'crash', 'no provider named "nobody"'],
  [['chains', 'check', '-'], '{"steps": [{"role": "coder", "model": "nobody:x"}]}', 'no provider named'],
  [['diff', 'abc'], undefined, 'There is no job abc'],
])('%j is bad input', async (args, input, cause) => {
  const { run } = await setUp();
  const { exitCode, json } = await run(args, input);
  expect({ exitCode, ...json }).toEqual({ exitCode: 2, error: expect.stringContaining(cause) });
});

test('a folder that is no repository, or has no commit, is told what to do', async () => {
  const { run } = await setUp();
  const folders = [scratchFolder(), makeRepository(SHOP, { commit: false }).root];
  expect(
    await Promise.all(folders.map((folder) => run([...FIX, '--repo', folder], CART_ISSUE))),
  ).toMatchObject([
    { exitCode: 2, json: { error: expect.stringContaining('git init') } },
    { exitCode: 2, json: { error: expect.stringContaining('Commit your files') } },
  ]);
});

const SAMPLE = ['sample', '--model', 'ollama:stand-in'];

test('the sample runs to the end with nobody at the keyboard', async () => {
  const { run } = await setUp({
    code: edit('src/cart.js', '    total += item.price;', '    total += item.price * item.quantity;'),
  });
  const { exitCode, json } = await run([...SAMPLE, '--terminal']);
  expect(exitCode).toBe(0);
  expect(json.diff).toContain('+    total += item.price * item.quantity;');
});

test('where `code` is on PATH, the sample queues its job and opens the editor on it', async () => {
  const { options, run } = await setUp();
  const bin = scratchFolder();
  writeFiles(bin, {
    'code.js': `require('fs').writeFileSync(__dirname + '/args', JSON.stringify(process.argv.slice(2)))`,
    'code.cmd': '@node "%~dp0code.js" %*',
  });
  writeFileSync(path.join(bin, 'code'), '#!/usr/bin/env node\nrequire("./code.js")', { mode: 0o755 });
  const { json } = await runCli(SAMPLE, {
    ...options,
    env: { ...options.env, PATH: bin + path.delimiter + process.env.PATH },
  });
  expect(JSON.parse(readFileSync(path.join(bin, 'args'), 'utf8'))).toEqual([
    '--new-window',
    `--extensionDevelopmentPath=${path.resolve()}`,
    json.repository,
  ]);
  expect((await run(['jobs', '--repo', json.repository])).json).toMatchObject([{ status: 'queued' }]);
});
