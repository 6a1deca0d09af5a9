import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { casesInFile } from '../../src/trial/case-file';
import { casesInHistory } from '../../src/trial/commits';
import { calibrate, judge } from '../../src/trial/judge';
import { CaseRepository } from '../../src/trial/scratch';
import { runCli, spawnCli } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { checkoutState } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { script } from '../support/script';

const TRIAL = ['trial', '--model', 'ollama:stand-in', '--embedder', 'none', '--yes'];

const half = (body: string) => `export function half(n) {\n  return ${body};\n}\n`;
const testOf = (...pairs: number[][]) =>
  [
    "import assert from 'node:assert';",
    "import { test } from 'node:test';",
    "import { half } from '../src/half.js';",
    ...pairs.map(
      ([given, wanted]) => `test('half of ${given}', () => assert.equal(half(${given}), ${wanted}));`,
    ),
    '',
  ].join('\n');
const FILES = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'src/half.js': half('n'),
  'test/half.test.js': testOf([0, 0]),
};
const ISSUE = 'Fix half\n\nhalf(4) should be 2.';
const JUDGE = { 'test/half.test.js': testOf([0, 0], [4, 2], [9876, 4938]) };

function casesFile(...rows: (object | string)[]) {
  const folder = scratchFolder();
  writeFiles(folder, {
    'cases.jsonl': rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n'),
  });
  return path.join(folder, 'cases.jsonl');
}

/** A small model that gives these replies in turn. */
async function setUp(...replies) {
  const server = await startModelServer({
    models: { 'stand-in': { parameters: 1e9 } },
    reply: script([], { rewrite: replies }),
  });
  onTestFinished(() => server.close());
  const home = scratchFolder();
  return { server, home, env: { OLLAMA_HOST: server.url, FIXWRIGHT_HOME: home } };
}

test(
  'replays fix commits without showing their answers, and leaves the repository alone',
  { tags: 'slow' },
  async () => {
    const repository = makeRepository(FILES);
    repository.write({ 'src/half.js': half('n / 2'), ...JUDGE });
    const fix = repository.commit(ISSUE);
    repository.write({ 'src/half.js': half('0.5 * n'), 'test/half.test.js': testOf([2, 1]) });
    repository.commit('Fix the style');
    repository.write({ 'README.md': 'Halves.' });
    repository.commit('Fix a typo');
    const before = [
      checkoutState(repository),
      repository.git('for-each-ref'),
      repository.git('count-objects'),
    ];

    const { server, home, env } = await setUp(half('n /'), half('n'), half('n * 0.5'));
    // The user's own chain, which a case's scratch home does not hold.
    const steps = ['planner', 'tester', 'coder', { role: 'verify', loopTo: 'code' }];
    writeFiles(home, { 'config.json': '{ "chain": "mine" }', 'chains/mine.json': JSON.stringify({ steps }) });
    const { json, exitCode } = await runCli(TRIAL, { cwd: repository.root, env });
    expect(json).toMatchObject({
      cases: 1,
      resolved: 1,
      provenButWrong: 0,
      edits: { replies: 3, wellFormed: 2 },
      results: [{ id: fix.slice(0, 12), proof: 'proven', stage: null }],
      skipped: [{ reason: expect.stringContaining('None of its tests fails without') }],
    });
    expect(exitCode).toBe(0);
    expect(JSON.stringify(server.requests.map(({ messages }) => messages))).not.toMatch(/9876|n \/ 2/);
    expect(readFileSync(json.results[0].transcript, 'utf8')).toMatch(
      /Reply, malformed[^]*\+ {2}return n \* 0\.5;[^]*The judgement: resolved/,
    );
    expect([
      checkoutState(repository),
      repository.git('for-each-ref'),
      repository.git('count-objects'),
    ]).toEqual(before);
    expect(readdirSync(home)).not.toContain('repositories');
    expect(existsSync(path.join(json.folder, 'scratch'))).toBe(false);
  },
);

test(
  'counts a proven fix that the judge refuses, and continues where it was stopped',
  { tags: 'slow' },
  async () => {
    const repos = scratchFolder();
    const repository = makeRepository(FILES, { root: path.join(repos, 'acme+maths', 'repo') });
    const base = repository.git('rev-parse', 'HEAD');
    repository.write(JUDGE);
    const common = { repo: 'acme/maths', base_commit: base, issue: ISSUE };
    const cases = casesFile(
      { id: 'wrong', ...common, judge: JUDGE },
      {
        id: 'right',
        tests_commit: repository.commit(),
        test_files: Object.keys(JUDGE),
        fail_to_pass: ['half of 4'],
      },
      { id: 'unwanted', ...common, judge: JUDGE },
    );
    const args = [...TRIAL, '--cases', cases, '--issues', casesFile({ id: 'right', ...common })];
    args.push('--repos', repos, '--only', 'wrong', 'right');

    const stopAndHang = () => new Promise(() => first.kill('SIGINT'));
    const { server, env } = await setUp(half('Math.sqrt(n)'), stopAndHang, half('n / 2'));
    const first = spawnCli(args, { env });
    expect((await first).stderr).toMatch(
      /wrong: called proven but wrong.*half of 9876[^]*The trial was stopped/,
    );

    const { stdout } = await spawnCli(args, { env });
    expect(stdout).toMatch(
      /Resolved +1 of 2\nCalled proven but wrong +1 of 2\n.*\nFailures by stage +verify 1\n/,
    );
    expect(server.requests).toHaveLength(3);
  },
);

test('a scratch repository holds the kept and added files, and no other object of its source', async () => {
  const repository = makeRepository({ ...FILES, 'src/answer.js': 'secret', 'docs/a.md': 'a' });
  const row = { id: 'a', base_commit: repository.git('rev-parse', 'HEAD'), issue: ISSUE, judge: JUDGE };
  const cases = casesFile({ ...row, keep: ['src/*', '!**/answer.js'], add: { 'b/c.ini': 'c\r\n' } });
  const [trialCase] = await casesInFile({ cases, repo: repository.root });
  const scratch = new CaseRepository(scratchFolder(), trialCase);
  await scratch.fill(trialCase.base);
  const copy = makeRepository({}, { root: scratch.folder, commit: false });
  expect(copy.git('ls-files').split('\n')).toEqual(['b/c.ini', 'src/half.js']);
  expect(copy.read('b/c.ini')).toBe('c\r\n');
  expect(copy.git('cat-file', '--batch-all-objects', '--batch-check').match(/blob|commit/g)).toHaveLength(3);
});

test('a change that hangs is given a time drawn from the real fix’s', async () => {
  const repository = makeRepository(FILES);
  repository.write({ 'src/half.js': half('n / 2'), ...JUDGE });
  repository.commit(ISSUE);
  const [trialCase] = await casesInHistory(repository.root, 1);
  const scratch = new CaseRepository(scratchFolder(), trialCase);
  const context = { trialCase, scratch, stateFolder: scratchFolder(), signal: new AbortController().signal };
  const bar = await calibrate(context);
  expect(bar.seconds).toBeLessThan(300);

  const hanging = makeRepository({ 'src/half.js': 'for (;;);\nexport let half;' }, { root: scratch.folder });
  const { reason } = await judge(context, { ...bar, seconds: 0.2 }, hanging.git('rev-parse', 'HEAD'));
  expect(reason).toContain('raise --time-limit');
});

const ROW = { id: 'a', base_commit: 'abcdef1', issue: ISSUE, judge: JUDGE };

test.each([
  [[ROW, '{"id":'], /line 2 .* one JSON object/],
  [[ROW, ROW], /line 2 .* already taken/],
  [[{ ...ROW, id: '../a' }], /letters, digits/],
  [[{ ...ROW, add: { '../x': '' } }], /the case a [^]*add/],
  [[{ ...ROW, base_commit: '--all' }], /commit’s hash/],
  [[{ ...ROW, judge: {} }], /"judge", or "tests_commit"/],
  [[], /no cases/],
])('a bad file of cases is refused: %#', async (rows, message) => {
  await expect(casesInFile({ cases: casesFile(...rows), repo: '.' })).rejects.toThrow(message);
});

test('nothing runs without consent, or with a commit missing', async () => {
  const { env, server } = await setUp();
  const options = { cwd: makeRepository(FILES).root, env };
  const cases = ['--cases', casesFile(ROW)];
  const answers = [await runCli(['trial', ...cases], options), await runCli([...TRIAL, ...cases], options)];
  expect(answers).toMatchObject([
    { exitCode: 2, json: { error: expect.stringContaining('--yes') } },
    { exitCode: 2, json: { error: expect.stringContaining('needs the commit abcdef1') } },
  ]);
  expect(server.requests).toEqual([]);
});
