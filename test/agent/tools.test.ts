import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from '../../src/agent/tool';
import { commitFiles, worktreeFiles } from '../../src/agent/tools/files';
import { lookupTools } from '../../src/agent/tools/lookup';
import { testTool } from '../../src/agent/tools/test';
import { writeTools } from '../../src/agent/tools/write';
import { Workspace } from '../../src/agent/workspace';
import { matchesPattern, patternOf } from '../../src/domain/job/permission';
import { Worktree } from '../../src/git/worktree';
import { installsPackages } from '../../src/stages/tools/permission';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';

const FILES = {
  '.gitignore': 'dist\n',
  '.env': 'RATE=hunter-two\n',
  'docs/rate.md': 'The rate.\n',
  'src/tax.js': 'export const rate = 1;\nexport const twice = rate * 2;\n',
  'src/long.js': Array.from({ length: 900 }, (_, line) => `line(${line + 1});\n`).join(''),
  'bundle.js': `${'rate;'.repeat(500)}\n`,
  'logo.png': Buffer.from([1, 0, 2]),
};
const outline = async () => ({
  definitions: [{ qualifiedName: 'last', start: 880, end: 900 }],
  errorLines: [],
});
const codebase = {
  outline,
  search: async () => ({
    files: [{ path: 'src/tax.js' }],
    context: [{ path: 'src/tax.js', start: 1, end: 2 }],
  }),
};
const caller = (tools) => (name, input) =>
  callTool(
    tools,
    { name, input: JSON.stringify(input) },
    { tokens: 600, signal: new AbortController().signal },
  );

async function open() {
  const repository = makeRepository(FILES);
  const { root } = repository;
  const base = repository.git('rev-parse', 'HEAD');
  const worktree = new Worktree(root, path.join(scratchFolder(), 'job'), { id: 'job', branch: 'fix' });
  await worktree.moveTo(base);
  const workspace = new Workspace({ id: 'job', root, worktree }, base);
  await workspace.goTo(base);
  const files = worktreeFiles(worktree.folder, () => workspace.commit);
  const writing = writeTools({ workspace, outline, check() {}, remarkOn() {} });
  return {
    ...{ repository, base, workspace },
    inWorktree: caller([...lookupTools({ files, codebase }, {}), ...writing]),
    inCommit: caller(lookupTools({ files: commitFiles(root, base), codebase }, {})),
  };
}

test('a commit and a worktree read and search alike', async () => {
  const { inWorktree, inCommit } = await open();
  for (const call of [inWorktree, inCommit]) {
    const text = async (name, input) => (await call(name, input)).text;
    expect(await text('read', { path: './src\\tax.js', start: '2' })).toBe(
      'src/tax.js (lines 2-2 of 2)\n```\nexport const twice = rate * 2;\n```',
    );
    expect(await text('read', { path: 'src/long.js' })).toMatch(
      /lines 1-(\d+) of 900[^]*read from line \d+\.\nIt defines: last 880-900$/,
    );
    expect(await text('read', { path: 'src' })).toBe('long.js\ntax.js');
    expect(await text('read', { path: '.' })).toContain('docs/');
    expect(await text('read', { path: 'tax.js' })).toBe('tax.js does not exist.\nThere is src/tax.js.');
    expect(await text('read', { path: 'src/tax.js', start: 9 })).toContain('has lines 1-2');
    expect(await text('read', { path: 'logo.png' })).toContain('binary');
    expect(await text('read', { path: '.env' })).toContain('may hold secrets');
    for (const outside of ['../x', '/etc/hostname', 'C:\\x', '.git/config'])
      expect(await text('read', { path: outside })).toContain('is outside the repository');

    expect(await text('search', { query: 'rate' })).toBe(
      'Found in 3 files.\nbundle.js (1 line)\nsrc/tax.js\n  1: export const rate = 1;\n  2: export const twice = rate * 2;\ndocs/rate.md\n  1: The rate.',
    );
    expect(await text('search', { query: '\\* \\d', regex: true, path: 'src' })).toContain(
      '2: export const twice',
    );
    expect(await text('search', { query: 'hunter' })).toMatch(/^No line contains[^]*\nsrc\/tax\.js 1-2$/);
    expect(await call('search', { query: '(', regex: true })).toMatchObject({ isError: true });
  }
});

test('a search of a commit does not depend on what the checkout holds', async () => {
  const { inCommit, repository } = await open();
  const search = async (path?) => (await inCommit('search', { query: 'rate', path })).text;
  const [everywhere, inSource] = [await search(), await search('src')];
  const steps = [
    () => repository.write({ 'src/tax.js': 'gone\n', 'src/long.js': 'rate\n' }),
    () => repository.git('update-index', '--assume-unchanged', 'src/tax.js'),
    () => repository.git('rm', '-q', 'docs/rate.md'),
    () => repository.git('mv', 'bundle.js', 'src/bundle.js'),
    () => repository.commit(),
  ];
  for (const step of steps) {
    step();
    expect([await search(), await search('src')]).toEqual([everywhere, inSource]);
  }
});

test('each write is a commit at once, and the branch and the checkout stay', async () => {
  const { inWorktree: call, workspace, repository, base } = await open();
  expect(await call('edit', { path: 'src/tax.js', old: 'rate', new: 'share', all: true })).toMatchObject({
    text: 'Replaced 2 places in src/tax.js.',
    diff: expect.stringContaining('+export const share = 1;'),
  });
  await call('write', { path: 'src/new.js', content: 'share;\n' });
  await call('move', { path: 'docs/rate.md', to: 'docs/share.md' });
  await call('delete', { path: 'bundle.js' });
  expect((await call('search', { query: 'share;' })).text).toContain('src/new.js');
  for (const refused of ['dist/x.js', '.env', '../x.js', '.git/hooks/pre-commit'])
    expect(await call('write', { path: refused, content: 'x' })).toMatchObject({ isError: true });

  await workspace.undo(['bundle.js']);
  expect(
    repository.git('diff', '--name-only', '--no-renames', base, await workspace.squash('Rename')).split('\n'),
  ).toEqual(['docs/rate.md', 'docs/share.md', 'src/new.js', 'src/tax.js']);
  expect([repository.git('rev-parse', 'fix'), repository.git('status', '--porcelain')]).toEqual([base, '']);
});

test.skipIf(process.platform === 'win32')(
  'no link leads a tool out of the worktree, or to a secret',
  async () => {
    const { inWorktree: call, workspace } = await open();
    const outside = scratchFolder();
    writeFiles(outside, { 'private.txt': 'hunter-two' });
    symlinkSync(outside, path.join(workspace.folder, 'out'));
    symlinkSync('.env', path.join(workspace.folder, 'notes.txt'));
    for (const name of ['out/private.txt', 'notes.txt']) {
      expect(await call('read', { path: name })).toMatchObject({ isError: true });
      expect(await call('write', { path: name, content: 'x' })).toMatchObject({ isError: true });
    }
  },
);

test('the released limit on look-ups still holds', async () => {
  const { root } = makeRepository(FILES);
  const reader = { files: commitFiles(root, 'HEAD'), codebase };
  const call = caller(lookupTools(reader, { lookups: 1 }));
  expect((await call('read', { path: 'src' })).isError).toBeUndefined();
  expect((await call('search', { query: 'rate' })).text).toContain('used up');
  expect(lookupTools(reader, { lookups: 0 })).toEqual([]);
});

const one = (status, message?) => ({ name: 'adds', path: 'a.test.js', status, message });
test.each([
  [{ ending: 'passed', tests: [one('passed')] }, /^1 passed, 0 failed, 0 skipped\.$/],
  [{ ending: 'failed', tests: [one('failed', '2 !== 6')] }, /FAILED adds \(in a\.test\.js\)\n2 !== 6/],
  [{ ending: 'passed', tests: [one('skipped')] }, /^No test ran \(1 skipped\)/],
  [{ ending: 'timed-out', tests: [one('passed')] }, /But the run was stopped at its time limit/],
  [{ ending: 'failed', purpose: 'build' }, /^No test ran, because `make` failed\.\nits output/],
  [{ ending: 'failed' }, /reported no single tests\.\nits output/],
])('a run %j is told as it was', async (run, told) => {
  const call = caller([
    testTool(async () => [{ command: 'make', purpose: 'test', output: 'its output', ...run }]),
  ]);
  expect((await call('test', { paths: 'a.test.js::adds' })).text).toMatch(told);
});

test('a pattern allows only plain commands that start the same way', () => {
  const unsandboxed = (command) => patternOf({ command, need: 'unsandboxed' });
  expect(['npm run build', 'pytest -k "a or b"', 'ls; id', 'A=1 make'].map(unsandboxed)).toEqual([
    'npm run',
    'pytest',
    undefined,
    undefined,
  ]);
  expect(['node --check a.js', '/bin/bash a.sh'].map(unsandboxed)).toEqual([undefined, undefined]);
  expect(patternOf({ command: 'npm install left-pad', need: 'network' })).toBeUndefined();
  expect(matchesPattern('npm run lint -- --fix', 'npm run')).toBe(true);
  for (const rest of [' a; b', ' a && b', ' a | b', ' $(b)', ' `b`', ' a\nb', ' a > b', ' %B%', 'ner'])
    expect(matchesPattern(`npm run${rest}`, 'npm run')).toBe(false);
});

test('an install is told from other commands', () => {
  for (const command of [
    'npm i ms',
    'cd web && pnpm add ms',
    'python3 -m pip install six',
    'go mod tidy',
    'cargo add itoa',
  ])
    expect(installsPackages(command)).toBe(true);
  for (const command of ['npm test', 'grep "npm install" README.md', 'go test ./...', 'npm info ms'])
    expect(installsPackages(command)).toBe(false);
});
