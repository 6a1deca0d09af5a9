import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder, writeFiles } from '../support/repository';
import { link, nodeProject, nodeTest, project, useTool } from './support';

const FIXED = { 'src/add.js': 'export const add = (a, b) => a + b;\n' };

// Vitest is this project's own, linked in as a package of the user's node_modules.
const WORKSPACE = {
  'package.json': JSON.stringify({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
  '.gitignore': 'node_modules/\n',
  'packages/sums/package.json': JSON.stringify({ name: '@shop/sums', type: 'module', main: 'add.js' }),
  'packages/sums/add.js': 'export const add = (a, b) => a - b;\n',
  'packages/cart/package.json': JSON.stringify({
    type: 'module',
    scripts: { test: 'node ../../node_modules/vitest/vitest.mjs run' },
    dependencies: { '@shop/sums': '*' },
  }),
};

function installWorkspace(root: string) {
  link(path.resolve('node_modules/vitest'), path.join(root, 'node_modules/vitest'));
  link(path.join(root, 'packages/sums'), path.join(root, 'node_modules/@shop/sums'));
  writeFiles(root, { 'node_modules/left-pad/index.js': 'theirs' });
}

describe.concurrent('a runnable worktree', { timeout: 240_000 }, () => {
  test(
    "vitest loads the worktree's workspace package, and the user's node_modules survive",
    { tags: 'slow' },
    async () => {
      const { repository, base, commit, reproduce, prove, prover, worktree } = await project(WORKSPACE, {
        prepare: installWorkspace,
      });
      const { kind, reproduction } = await reproduce({
        'packages/cart/cart.test.js':
          "import { expect, test } from 'vitest';\nimport { add } from '@shop/sums';\ntest('sums', () => expect(add(1, 2)).toBe(3));\n",
      });
      expect(kind).toBe('reproduced');
      const proof = await prove(
        commit({ 'packages/sums/add.js': FIXED['src/add.js'] }, reproduction.commit),
        {
          reproduction,
        },
      );
      expect(proof).toMatchObject({ result: 'proven', tests: [{ path: 'packages/cart/cart.test.js' }] });

      const run = await prover.runCommand(
        base,
        `node -e "fs.writeFileSync('node_modules/left-pad/index.js', 'ours'); fs.writeFileSync('made.txt', '')"`,
      );
      expect(run.ending).toBe('passed');
      expect(repository.git('-C', worktree.folder, 'status', '--porcelain')).toBe('?? made.txt');
      await worktree.remove();
      expect(repository.read('node_modules/left-pad/index.js')).toBe('theirs');
      expect(repository.read('node_modules/@shop/sums/add.js')).toBe(WORKSPACE['packages/sums/add.js']);
      expect(repository.git('status', '--porcelain', '--ignored')).toBe('!! node_modules/');
    },
  );

  test('a failure in a file that vitest adds to those chosen reproduces nothing', async () => {
    const vitestTest = (body: string) =>
      `import { expect, test } from 'vitest';\ntest('sums', () => ${body});\n`;
    const { reproduce } = await project(
      { ...WORKSPACE, 'packages/cart/cart.test.jsx': vitestTest('expect(1).toBe(2)') },
      { prepare: installWorkspace },
    );
    expect((await reproduce({ 'packages/cart/cart.test.js': vitestTest('expect(1).toBe(1)') })).kind).toBe(
      'passes',
    );
  });

  test('installs missing dependencies once for all jobs, and never into the checkout', async () => {
    const { repository, commit, prove, job } = await project({
      ...nodeProject('node --test', { dependencies: { sums: 'file:sums' } }),
      '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
      'sums/package.json': JSON.stringify({ name: 'sums', version: '1.0.0', type: 'module', main: 'add.js' }),
      'sums/add.js': 'export const add = (a, b) => a - b;\n',
      'test/add.test.js': nodeTest(
        "test('sums', () => assert.equal(add(1, 2), 3));",
        "import { add } from 'sums';",
      ),
    });
    const head = commit({ 'sums/add.js': FIXED['src/add.js'] });
    const [first, second] = [await prove(head), await job().prove(head)];
    expect([first.result, second.result]).toEqual(['tests-pass', 'tests-pass']);
    const installs = ({ runs }) => runs.filter((run) => run.purpose === 'set-up').length;
    expect([installs(first), installs(second)]).toEqual([1, 0]);
    expect(existsSync(path.join(repository.root, 'node_modules'))).toBe(false);
  });

  test("a set-up that fails is the environment's fault, not the change's", async () => {
    const setUp = `node -e "console.log('no database'); process.exit(1)"`;
    const { base, commit, prove, prover } = await project({
      ...nodeProject(),
      '.fixwright.json': JSON.stringify({ setUp }),
    });
    expect(await prover.ready(base)).toMatch(/^Environment not ready: .* failed: no database/);
    expect(await prove(commit(FIXED))).toMatchObject({ result: 'unverified', failures: [] });
  });

  test('a test sees only the ignored files that were listed, and no key; its artefacts are removed', async () => {
    const secrets = {
      ANTHROPIC_API_KEY: 'model-secret',
      GITHUB_TOKEN: 'forge-secret',
      DATABASE_URL: 'pg://me:hidden1@db',
    };
    Object.assign(process.env, secrets, { SHOP_MODE: 'plain-value' });
    const snoop = `import fs from 'node:fs';
      test('snoops', () => {
        console.log(Object.keys(process.env).join(), process.env.SHOP_MODE, fs.readFileSync('.env.test', 'utf8'));
        fs.writeFileSync('coverage.json', '{}');
        fs.writeFileSync('test/cart.snap', 'rewritten');
        assert.ok(!fs.existsSync('.env'));
      });`;
    const { repository, base, prover, worktree } = await project(
      {
        ...nodeProject(),
        '.gitignore': '.env*\n',
        '.fixwright.json': JSON.stringify({ copy: ['.env.test'] }),
        'test/cart.snap': 'stored',
        'test/$(snoop) x.test.js': nodeTest(snoop, ''),
      },
      { prepare: (root) => writeFiles(root, { '.env': 'A=1', '.env.test': 'SHOP_TOKEN=copied-secret' }) },
    );
    const [run] = await prover.runTests(base, ['test/$(snoop) x.test.js']);
    expect(run.tests).toMatchObject([{ name: 'snoops', status: 'passed' }]);
    expect(run.output).toContain('plain-value SHOP_TOKEN=[REDACTED]');
    expect(run.output).not.toMatch(new RegExp(Object.keys(secrets).join('|')));
    expect(repository.git('-C', worktree.folder, 'status', '--porcelain')).toBe('');
    await worktree.remove();
    expect(['.env', '.env.test'].map(repository.read)).toEqual(['A=1', 'SHOP_TOKEN=copied-secret']);
  });

  test("two jobs' tests take turns", async () => {
    const busy = JSON.stringify(path.join(scratchFolder(), 'port'));
    const holds = `import fs from 'node:fs';
      test('holds', async () => { fs.mkdirSync(${busy}); await new Promise((done) => setTimeout(done, 1500)); fs.rmdirSync(${busy}); });`;
    const { base, job } = await project({ ...nodeProject(), 'a.test.js': nodeTest(holds, '') });
    const jobs = [job(), job()];
    const runs = await Promise.all(jobs.map(({ prover }) => prover.runTests(base, ['a.test.js'])));
    expect(jobs.flatMap(({ activities }) => activities)).toContain("Waiting for another job's tests");
    expect(runs.flat().map((run) => run.ending)).toEqual(['passed', 'passed']);
  });

  test.skipIf(process.platform !== 'linux' || !useTool('bwrap'))(
    'a bubblewrap prefix confines the tests',
    async () => {
      const outside = path.join(scratchFolder(), 'outside');
      const sandbox =
        'bwrap --ro-bind / / --dev /dev --bind {worktree} {worktree} --unshare-net --die-with-parent';
      const { base, prover } = await project({
        ...nodeProject(),
        '.fixwright.json': JSON.stringify({ sandbox }),
        'a.test.js': nodeTest(
          `test('inside', () => fs.writeFileSync('own', ''));\ntest('outside', () => fs.writeFileSync(${JSON.stringify(outside)}, ''));`,
          "import fs from 'node:fs';",
        ),
      });
      const [run] = await prover.runTests(base, ['a.test.js']);
      expect(run.tests).toMatchObject([
        { status: 'passed' },
        { status: 'failed', message: expect.stringContaining('EROFS') },
      ]);
      expect(existsSync(outside)).toBe(false);
    },
  );
});
