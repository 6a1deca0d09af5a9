import { describe, expect, test } from 'vitest';
import { nodeProject, nodeTest, project } from './support';

const FIXED = { 'src/add.js': 'export const add = (a, b) => a + b;\n' };
const SHOWS = { 'test/sum.test.js': nodeTest("test('sums', () => assert.equal(add(1, 2), 3));") };
const SHOP = {
  ...nodeProject(),
  'src/add.js': 'export const add = (a, b) => a - b;\n',
  'test/add.test.js': nodeTest(
    "test('zero', () => assert.equal(add(1, 0), 1));\ntest('old', () => assert.fail());",
  ),
};

describe.concurrent('a proof with node:test', { timeout: 240_000 }, () => {
  test('proves a fix, and blames it only for what it breaks', async () => {
    const { repository, commit, reproduce, prove, runs, activities } = await project(SHOP);
    const { kind, reproduction } = await reproduce(SHOWS);
    expect(kind).toBe('reproduced');

    const useless = await prove(
      commit({ 'src/add.js': 'export const add = (a) => a;\n' }, reproduction.commit),
      { reproduction },
    );
    expect(useless).toMatchObject({
      result: 'failed',
      reason: '"sums", which shows the issue, still fails.',
    });
    expect(useless.runs.map((run) => [run.on, run.command])).toEqual([
      ['change', 'node --test ./test/sum.test.js'],
    ]);
    expect(useless.failures).toEqual([{ path: 'test/sum.test.js', text: expect.stringContaining('1 == 3') }]);
    expect(useless.failures[0].text).not.toMatch(/node:internal|work tree|work%20tree/);

    const harmful = await prove(
      commit({ 'src/add.js': 'export const add = () => 3;\n' }, reproduction.commit),
      { reproduction },
    );
    expect(harmful).toMatchObject({ result: 'failed', parts: { zero: 'broken', old: 'already-failing' } });
    expect(harmful.failures).toHaveLength(1);

    const head = commit(FIXED, reproduction.commit);
    const proof = await prove(head, { reproduction });
    expect(proof).toMatchObject({ result: 'proven', passed: 2, failed: 1, failures: [], caveats: [] });
    expect(proof.tests[0]).toMatchObject({
      name: 'sums',
      before: 'failed',
      after: 'passed',
      part: 'reproduction',
    });
    expect(proof.tree).toBe(repository.git('rev-parse', `${head}^{tree}`));
    expect(proof.reason).toBe('1 test fails on the base and passes with the change; 2 of 2 test files ran.');
    expect(proof.ledger.files).toEqual([
      { name: 'test/sum.test.js', state: 'passed', passed: 1 },
      { name: 'test/add.test.js', state: 'failing-on-base', passed: 1 },
    ]);
    expect(activities).toContain('Running test/sum.test.js with node --test on the base again');
    expect(runs.map((run) => run.id)).toEqual(expect.arrayContaining(proof.runs.map((run) => run.id)));
    expect(new Set(runs.map((run) => run.id)).size).toBe(runs.length);
  });

  test('runs the reproduction as written when the change guts it', async () => {
    const { commit, reproduce, prove } = await project(SHOP);
    const { reproduction } = await reproduce(SHOWS);
    const gutted = commit({ 'test/sum.test.js': nodeTest("test('sums', () => {});") });
    const proof = await prove(gutted, { reproduction });
    expect(proof.result).toBe('failed');
    expect(proof.caveats).toEqual([
      expect.stringContaining('test/sum.test.js, so it was run as first written'),
    ]);
  });

  test('a reproduction that the change gets skipped is no proof', { tags: 'slow' }, async () => {
    const { commit, reproduce, prove } = await project(SHOP);
    const { reproduction } = await reproduce({
      'test/sum.test.js': nodeTest("test('sums', { skip: add.off }, () => assert.equal(add(1, 2), 3));"),
    });
    const head = commit({ 'src/add.js': `${SHOP['src/add.js']}add.off = true;\n` }, reproduction.commit);
    expect(await prove(head, { reproduction })).toMatchObject({
      result: 'unverified',
      reason: expect.stringContaining('was skipped'),
    });
  });

  test(
    'a fix that skips or deletes a test that passed is not proven; one that renames it is',
    { tags: 'slow' },
    async () => {
      const { commit, reproduce, prove } = await project({
        ...SHOP,
        'test/gone.test.js': nodeTest("test('gone', () => {});"),
      });
      const { reproduction } = await reproduce(SHOWS);
      const proveWith = (tests) =>
        prove(commit({ ...FIXED, ...tests }, reproduction.commit), { reproduction });
      const zero = (as: string) => ({
        'test/add.test.js': SHOP['test/add.test.js'].replace("test('zero'", as),
      });

      expect(await proveWith({ 'test/gone.test.js': null, ...zero("test.skip('zero'") })).toMatchObject({
        result: 'unverified',
        ledger: {
          testChanges: expect.arrayContaining([
            expect.objectContaining({ kind: 'skipped', paths: ['test/add.test.js'], tests: ['zero'] }),
            expect.objectContaining({ kind: 'gone', paths: ['test/gone.test.js'], tests: ['gone'] }),
          ]),
        },
        parts: { sums: 'reproduction', gone: 'removed', zero: 'removed' },
        caveats: [],
        failures: [],
      });
      expect(await proveWith(zero("test('nought'"))).toMatchObject({
        result: 'proven',
        caveats: ['The change removes or alters an assertion in test/add.test.js.'],
        parts: { zero: 'removed', nought: 'passing' },
      });
    },
  );

  test.for(['node --test', 'node test/add.test.js'])(
    'a change that needs a test to be rewritten is not verified by `%s`',
    async (script) => {
      const zero = (expected: number) => ({
        'test/add.test.js': nodeTest(`test('zero', () => assert.equal(add(1, 0), ${expected}));`),
      });
      const { commit, prove } = await project({ ...SHOP, ...nodeProject(script), ...zero(1) });
      expect(
        await prove(commit({ 'src/add.js': 'export const add = () => 3;\n', ...zero(3) })),
      ).toMatchObject({
        result: 'unverified',
        reason: expect.stringContaining("fails without the change's edits to test/add.test.js"),
        ledger: { testChanges: [{ kind: 'rewritten', paths: ['test/add.test.js'] }] },
      });
    },
  );

  test(
    'reads a command that names its files, and says so when it runs none of them',
    { tags: 'slow' },
    async () => {
      const { commit, reproduce, prove } = await project({
        ...nodeProject('node --test unit/*.js'),
        'src/add.js': SHOP['src/add.js'],
        'unit/empty.js': '',
      });
      const { reproduction } = await reproduce(SHOWS);
      expect(await prove(commit(FIXED, reproduction.commit), { reproduction })).toMatchObject({
        parts: { sums: 'reproduction' },
        caveats: [expect.stringMatching(/^`node --test unit.*` ran no tests/)],
      });
    },
  );

  test('reruns a flaky test and names it', async () => {
    const flaky =
      "test('moody', () => { if (add(1, 2) === 3 && !fs.existsSync('seen')) { fs.writeFileSync('seen', ''); assert.fail(); } });";
    const { commit, prove } = await project({
      ...SHOP,
      '.gitignore': 'seen\n',
      'test/add.test.js': nodeTest(`import fs from 'node:fs';\n${flaky}`),
    });
    expect(await prove(commit(FIXED))).toMatchObject({
      result: 'tests-pass',
      parts: { moody: 'flaky' },
      caveats: ['"moody" is flaky: it failed, then passed.'],
    });
  });

  test('blames a change only for the lint complaints that it adds', async () => {
    const { commit, prove } = await project({
      ...SHOP,
      '.fixwright.json': JSON.stringify({ lint: 'node lint.cjs', test: [] }),
      'src/add.js': '// TODO old\n',
      'lint.cjs': `require('fs').readFileSync('src/add.js', 'utf8').split('\\n').forEach((line, at) => {
        if (line.includes('TODO')) { console.log('src/add.js:' + (at + 1) + ' ' + line); process.exitCode = 1; }
      });`,
    });
    expect(await prove(commit({ 'src/add.js': '\n// TODO old\n' }))).toMatchObject({
      result: 'unverified',
      caveats: [expect.stringContaining('fails without the change too')],
    });
    const worse = await prove(commit({ 'src/add.js': '// TODO new\n// TODO old\n' }));
    expect(worse.failures).toEqual([
      { text: '`node lint.cjs` reports new problems.\nsrc/add.js:1 // TODO new' },
    ]);
  });

  test.for([
    [
      'prints that all passed and exits 1',
      'node run.js',
      "console.log('all passed'); process.exit(1);",
      'unverified',
    ],
    ['exits 0 having run nothing', 'node run.js', "console.log('0 tests');", 'unverified'],
    ['exits 0 in silence', 'node run.js', '', 'unverified'],
    ['finds only a file with no test', 'node --test run.js', '', 'unverified'],
    ['is unknown, and passes', 'node run.js', "console.log('3 checks hold');", 'tests-pass'],
    ['is not installed', 'no-such-runner --all', '', 'unverified'],
  ])('a runner that %s', async ([, script, code, result]) => {
    const { commit, prove } = await project({ ...nodeProject(script), 'run.js': code });
    expect((await prove(commit(FIXED))).result).toBe(result);
  });
});

describe.concurrent('a reproduction with node:test', { timeout: 240_000 }, () => {
  test.for([
    ['a syntax error', nodeTest("test('x', () => {"), 'could not be loaded'],
    [
      'a wrong import',
      nodeTest("test('x', () => {});", "import '../src/plus.js';"),
      'plus, which cannot be found',
    ],
    [
      'an undefined name',
      nodeTest("test('x', () => assert.equal(sum(1, 2), 3));"),
      'neither defines nor imports',
    ],
    ['no test', nodeTest(''), 'No new test ran'],
  ])('is sent back for %s', async ([, text, feedback]) => {
    const { reproduce } = await project(SHOP);
    expect(await reproduce({ 'test/sum.test.js': text })).toMatchObject({
      kind: 'broken',
      feedback: expect.stringContaining(feedback),
    });
  });

  test('is not sent back when no test of the project loads', async () => {
    const { reproduce } = await project({ ...SHOP, 'src/add.js': "export * from './generated.js';\n" });
    expect(await reproduce(SHOWS)).toMatchObject({
      kind: 'unrunnable',
      reason: expect.stringMatching(/^Environment not ready/),
    });
  });

  test(
    'does not take a test that failed before for its own, and may skip none that passed',
    { tags: 'slow' },
    async () => {
      const { reproduce } = await project(SHOP);
      const more = `${SHOP['test/add.test.js']}test('new', () => assert.equal(add(0, 0), 0));\n`;
      expect((await reproduce({ 'test/add.test.js': more })).kind).toBe('passes');
      const skipping = more
        .replace("test('zero'", "test.skip('zero'")
        .replace('add(0, 0), 0', 'add(1, 2), 3');
      expect((await reproduce({ 'test/add.test.js': skipping })).feedback).toContain('no longer run: zero');
    },
  );

  test('may import a name that a feature asks for', { tags: 'slow' }, async () => {
    const { commit, reproduce, prove } = await project(SHOP);
    const tests = {
      'test/twice.test.js': nodeTest(
        "test('doubles', () => assert.equal(twice(2), 4));",
        "import { twice } from '../src/add.js';",
      ),
    };
    const { kind, reproduction } = await reproduce(tests, 'Add `twice(n)`', true);
    expect(kind).toBe('reproduced');
    expect((await reproduce(tests, 'Add `double(n)`', true)).kind).toBe('broken');
    const head = commit(
      { 'src/add.js': `${SHOP['src/add.js']}export const twice = (n) => 2 * n;\n` },
      reproduction.commit,
    );
    expect(await prove(head, { reproduction })).toMatchObject({
      result: 'proven',
      parts: { doubles: 'reproduction' },
    });
  });
});
