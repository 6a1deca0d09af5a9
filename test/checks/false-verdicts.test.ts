import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { withAccepted } from '../../src/domain/proof/verdict';
import { scratchFolder, writeFiles } from '../support/repository';
import { nodeProject, nodeTest, project } from './support';

const FIXED = { 'src/add.js': 'export const add = (a, b) => a + b;\n' };
const SUMS = "test('sums', () => assert.equal(add(1, 2), 3));";
const SHOWS = { 'test/sum.test.js': nodeTest(SUMS) };
const SHOP = { ...nodeProject(), 'src/add.js': 'export const add = (a, b) => a - b;\n' };
const FS = "import fs from 'node:fs';\nimport { add } from '../src/add.js';";
const OWN = { ownTests: true };

describe.concurrent('a verdict', { timeout: 240_000 }, () => {
  test(
    'an old assertion that is edited beside the new test waits for the user',
    { tags: 'slow' },
    async () => {
      const old = (expected) => `test('old', () => assert.equal(add(3, 1), ${expected}));`;
      const { commit, reproduce, prove } = await project({ ...SHOP, 'test/add.test.js': nodeTest(old(2)) });
      const { reproduction } = await reproduce({ 'test/add.test.js': nodeTest(`${old(4)}\n${SUMS}`) });
      const proof = await prove(commit(FIXED, reproduction.commit), { reproduction });
      expect(proof).toMatchObject({
        result: 'unverified',
        ledger: { testChanges: [{ kind: 'rewritten', paths: ['test/add.test.js'], tests: ['old'] }] },
      });
      expect(withAccepted(proof, [proof.ledger.testChanges[0].id]).result).toBe('proven');
    },
  );

  test(
    'tests that the change gets skipped or never defined, without editing them, are not verified',
    { tags: 'slow' },
    async () => {
      const optional = "const extra = await import('../src/extra.js').catch(() => undefined);";
      const { commit, prove } = await project({
        ...SHOP,
        'src/extra.js': "export { add } from './add.js';\n",
        'test/extra.test.js': nodeTest(
          "test('skips', { skip: !extra }, () => {});\nif (extra) test('goes', () => {});",
          optional,
        ),
      });
      const proof = await prove(commit({ ...FIXED, ...SHOWS, 'src/extra.js': "import 'gone';\n" }), OWN);
      expect(proof.result).toBe('unverified');
      expect(proof.ledger.testChanges.map(({ kind, tests }) => [kind, tests])).toEqual([
        ['skipped', ['skips']],
        ['gone', ['goes']],
      ]);
    },
  );

  test('a failure on the base excuses a test only while it lasts', { tags: 'slow' }, async () => {
    const down = path.join(scratchFolder(), 'down');
    const asks = `test('asks', () => assert.ok(!fs.existsSync(${JSON.stringify(down)}) && add(3, 1) === 2));`;
    const { commit, prove } = await project({ ...SHOP, 'test/service.test.js': nodeTest(asks, FS) });
    const head = commit({ ...FIXED, ...SHOWS });
    writeFileSync(down, '');
    expect(await prove(head, OWN)).toMatchObject({ result: 'proven', parts: { asks: 'already-failing' } });
    rmSync(down);
    expect(await prove(head, OWN)).toMatchObject({ result: 'failed', parts: { asks: 'broken' } });
  });

  test.for([
    ['a comment', '// Fixed.\n', 'only comments'],
    ['other code', 'export const unused = 1;\n', 'only some of the time'],
  ])(
    'a named test that fails now and then does not prove %s',
    { tags: 'slow' },
    async ([, added, reason]) => {
      const count = JSON.stringify(path.join(scratchFolder(), 'count'));
      const moody = `test('moody', () => { fs.appendFileSync(${count}, '.'); assert.ok(fs.statSync(${count}).size > 2); });`;
      const { base, commit, prove, prover } = await project({
        ...SHOP,
        'test/moody.test.js': nodeTest(moody, FS),
      });
      const reproduction = await prover.namedTests(base, 'moody.test.js fails.');
      expect(
        await prove(commit({ 'src/add.js': SHOP['src/add.js'] + added }), { reproduction }),
      ).toMatchObject({
        result: 'unverified',
        reason: expect.stringContaining(reason),
      });
    },
  );

  test('a test that only reads the source proves nothing', async () => {
    const reads = "test('reads', () => assert.match(fs.readFileSync('src/add.js', 'utf8'), /a \\+ b/));";
    const { commit, prove } = await project(SHOP);
    const head = commit({ ...FIXED, 'test/read.test.js': nodeTest(reads, "import fs from 'node:fs';") });
    expect(await prove(head, OWN)).toMatchObject({
      result: 'unverified',
      reason: expect.stringContaining('does not execute that code'),
    });
  });

  test.for([
    ['imports', "import { sum } from '../src/add.js';"],
    ['imports from a new file', "import { sum } from '../src/sum.js';"],
  ])('a test that %s a function and never calls it proves nothing', async ([, imports]) => {
    const { commit, prove } = await project(SHOP);
    const sum = 'export function sum(a, b) {\n  return a + b;\n}\n';
    const source = imports.includes('add.js')
      ? { 'src/add.js': SHOP['src/add.js'] + sum }
      : { 'src/sum.js': sum };
    const exists = nodeTest("test('exists', () => assert.ok(sum));", imports);
    expect(await prove(commit({ ...source, 'test/sum.test.js': exists }), OWN)).toMatchObject({
      result: 'unverified',
      reason: expect.stringContaining('Make it call the new code'),
    });
  });

  const block = (body) => `export function add(a, b) {\n  ${body}\n}\n`;
  const source = "fs.readFileSync('src/add.js', 'utf8')";
  test.for([
    ['that the old text is gone', `assert.doesNotMatch(${source}, /a - b/)`, {}],
    ['on both texts', `assert.ok(/a \\* b/.test(${source}) && !/a - b/.test(${source}))`, {}],
    ['on a function’s own new text', 'assert.match(add.toString(), /a \\* b/)', {}],
    ['that a function’s own old text is gone', 'assert.doesNotMatch(String(add), /a - b/)', {}],
    [
      'on a new file’s text',
      "assert.match(fs.readFileSync('src/sum.js', 'utf8'), /a \\+ b/)",
      { 'src/sum.js': 'export function sum(a, b) {\n  return a + b;\n}\n' },
    ],
  ])('a test that calls a wrong fix, and asserts %s, proves nothing', async ([, assertion, more]) => {
    const { commit, prove } = await project({ ...SHOP, 'src/add.js': block('return a - b;') });
    const reads = nodeTest(`test('reads', () => (add(1, 2), ${assertion}));`, FS);
    const head = commit({ 'src/add.js': block('return a * b;'), 'test/read.test.js': reads, ...more });
    expect(await prove(head, OWN)).toMatchObject({
      result: 'unverified',
      reason: expect.stringContaining('checks their text'),
    });
  });

  test('a test that reads its expected output from a file still proves a change inside a long string', async () => {
    const usage = (line) => block(`return \`Usage:\n${line}\n\`;`);
    const { commit, prove } = await project({
      ...SHOP,
      'src/add.js': usage('sub A B'),
      'usage.txt': 'add A B',
    });
    const reads = "test('reads', () => assert.ok(add().includes(fs.readFileSync('usage.txt', 'utf8'))));";
    const head = commit({ 'src/add.js': usage('add A B'), 'test/read.test.js': nodeTest(reads, FS) });
    expect((await prove(head, OWN)).result).toBe('proven');
  });

  test.for([
    ['its configuration', { 'tsconfig.json': '{ "strict": false }' }, ''],
    ['a comment', {}, '// @ts-nocheck\n'],
  ])(
    'a type-check that the change turns off by %s is not verified',
    { tags: 'slow' },
    async ([, config, comment]) => {
      const { commit, prove } = await project({
        ...SHOP,
        '.fixwright.json': JSON.stringify({ typecheck: 'node types.cjs' }),
        'tsconfig.json': '{ "strict": true }',
        'types.cjs': `const text = require('fs').readFileSync('src/add.js', 'utf8');
        if (require('./tsconfig.json').strict && /wrong/.test(text) && !/nocheck/.test(text)) { console.log('src/add.js:1:1 wrong type'); process.exit(1); }`,
      });
      const source = `${comment}${FIXED['src/add.js']}export const wrong = 1;\n`;
      expect(await prove(commit({ ...SHOWS, ...config, 'src/add.js': source }), OWN)).toMatchObject({
        result: 'unverified',
        ledger: { testChanges: [{ kind: 'weakened', tests: ['node types.cjs'] }] },
      });
    },
  );

  test('a file is the reproduction only if the issue says that it fails', async () => {
    const { base, prover } = await project({ ...SHOP, 'test/test_add.test.js': nodeTest(SUMS) });
    const named = async (issue) => (await prover.namedTests(base, issue))?.tests.map(({ name }) => name);
    expect(await named('The total is broken, and test_add.test.js has no case for this.')).toBeUndefined();
    expect(await named('Since Monday, test/test_add.test.js fails.')).toEqual(['sums']);
  });

  test('a new test that changes what an old one beside it sees goes back to its writer', async () => {
    const old = "test('plain', () => assert.equal(globalThis.mode, undefined));";
    const { reproduce } = await project({ ...SHOP, 'test/add.test.js': nodeTest(old) });
    const leaks = "test('sums', () => { globalThis.mode = 1; assert.equal(add(1, 2), 3); });";
    expect(await reproduce({ 'test/add.test.js': nodeTest(`${leaks}\n${old}`) })).toMatchObject({
      kind: 'broken',
      feedback: expect.stringContaining('"plain" passed before and fails beside your test'),
    });
  });

  test.for([
    [
      'a secret file that only the checkout has',
      "import '../secrets.js';",
      'unverified',
      'is missing your secrets.js',
    ],
    [
      'a variable of the checkout’s .env',
      "if (!process.env.SHOP_DB) throw new Error('SHOP_DB is not set');",
      'unverified',
      'is missing your .env',
    ],
    ['a package that the checkout lacks too', "import 'left-pad';", 'proven', '1 of 2 test files ran'],
  ])('a test file that cannot load for want of %s', { tags: 'slow' }, async ([, imports, result, reason]) => {
    const secrets = { 'secrets.js': "export const key = 'AKIAIOSFODNN7EXAMPLE';\n", '.env': 'SHOP_DB=1\n' };
    const { commit, prove } = await project(
      {
        ...SHOP,
        '.gitignore': 'secrets.js\n.env\n',
        'test/db.test.js': nodeTest("test('db', () => {});", imports),
      },
      { prepare: (root) => writeFiles(root, secrets) },
    );
    expect(await prove(commit({ ...FIXED, ...SHOWS }), OWN)).toMatchObject({
      result,
      reason: expect.stringContaining(reason),
      failures: [],
    });
  });

  test(
    'a suite too long to run whole starts with the files nearest to the change',
    { tags: 'slow' },
    async () => {
      const slow = nodeTest("test('slow', () => new Promise((done) => setTimeout(done, 600_000)));", '');
      const { commit, prove, runs } = await project({
        ...SHOP,
        ...Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`test/a${at}.test.js`, slow])),
        ...Object.fromEntries(
          ['w', 'x', 'y', 'z'].map((name) => [
            `test/${name}.test.js`,
            nodeTest(`test('${name}', () => assert.equal(add(3, 1), 2));`),
          ]),
        ),
      });
      const proof = await prove(commit({ ...FIXED, ...SHOWS }), OWN);
      expect(proof).toMatchObject({ result: 'failed', parts: { w: 'broken', z: 'broken' } });
      expect(proof.ledger.files.filter(({ cause }) => cause === 'stopped')).toHaveLength(400);
      expect(runs.map(({ ending }) => ending)).not.toContain('timed-out');
    },
  );
});
