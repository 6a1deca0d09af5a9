import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { useTool } from '../support';
import { expectRunner, statusesOf, suiteIn } from './support';

const install = (root: string) =>
  void execaSync('npm', ['install', '--no-audit', '--no-fund', '--no-package-lock', '--prefer-offline'], {
    cwd: root,
  });

const manifest = (script: string, packages: object, more = {}) => ({
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({ scripts: { test: script }, devDependencies: packages, ...more }),
});

const ASSERT = "const assert = require('assert');\n";
const described = (start: string, skip = 'it.skip') => ({
  sums: `${start}describe('add', () => {
    it('zero', () => { assert.equal(0, 0); });
    it('old', () => { assert.equal(1, 2); });
    ${skip}('later', () => {});
  });`,
  words: `${start}describe('join', () => { it('two', () => { assert.ok(true); }); });`,
});
const unloadable = "require('./missing');";

function laidOut(texts, sums: string, words: string, more: object) {
  return { sums, words, unloadable, files: { [sums]: texts.sums, [words]: texts.words, ...more } };
}

test.for([
  ['3.5.3', 'nyc --check-coverage mocha', {}],
  ['11', 'mocha', { '.mocharc.yml': 'spec: test/*.js\nbail: true\n' }],
])('Mocha %s', async ([version, script, settings]) => {
  const more = { ...manifest(script, { mocha: version }), 'test/helpers/shop.js': '', ...settings };
  const layout = laidOut(described(ASSERT), 'test/add.js', 'test/join.js', more);
  // With `spec` in its settings, Mocha loads every file whichever it is given.
  await expectRunner({ runner: 'mocha', ...layout, compilesTogether: version === '11' }, install);
});

test.for(['2.99.0', '5'])('Jasmine %s', async (version) => {
  const more = {
    ...manifest('jasmine', { jasmine: version }),
    'spec/support/jasmine.json': JSON.stringify({
      spec_dir: 'spec',
      spec_files: ['**/*Spec.js'],
      helpers: ['helpers/*.js'],
    }),
    'spec/helpers/shop.js':
      'global.assert = { equal: (a, b) => expect(a).toBe(b), ok: (a) => expect(a).toBe(true) };',
  };
  const layout = laidOut(described('', 'xit'), 'spec/addSpec.js', 'spec/joinSpec.js', more);
  await expectRunner({ runner: 'jasmine', ...layout }, install);
});

test('AVA', async () => {
  const start = "const test = require('ava');\n";
  const texts = {
    sums: `${start}test('zero', (t) => t.is(0, 0)); test('old', (t) => t.is(1, 2)); test.skip('later', () => {});`,
    words: `${start}test('two', (t) => t.pass());`,
  };
  const more = { ...manifest('ava', { ava: '6' }), 'test/_shop.js': '', 'test/helpers/shop.js': '' };
  await expectRunner(
    { runner: 'ava', ...laidOut(texts, 'test/add.js', 'test/text/join.test.js', more) },
    install,
  );
});

test('Jest, in several time zones', async () => {
  const more = { ...manifest('jest', { jest: '29' }), 'test/shop.js': '' };
  const layout = laidOut(described(ASSERT), 'test/add.test.js', 'test/join.test.js', more);
  await expectRunner(
    {
      runner: 'jest',
      ...layout,
      files: {
        ...layout.files,
        'test/add.test.js': layout.files['test/add.test.js'].replace(
          'assert.equal(1, 2)',
          'expect(1).toBe(2)',
        ),
      },
    },
    install,
  );

  const zoned = await suiteIn(
    {
      ...manifest('TZ=Asia/Tokyo jest test/zone && TZ=UTC jest', { jest: '29' }),
      'test/zone.test.js': "it('offset', () => expect(new Date(0).getHours()).toBe(0));",
      'test/join.test.js': "it('two', () => {});",
    },
    install,
  );
  expect(statusesOf(await zoned.run(['test/zone.test.js', 'test/join.test.js']))).toEqual({
    'test/join.test.js::two': 'passed',
    'test/zone.test.js::offset': 'passed',
    'test/zone.test.js::offset [TZ=Asia/Tokyo]': 'failed',
  });
});

test.for([
  ['jest', '29', 'jest --runInBand --no-cache'],
  ['vitest', '3', 'vitest --globals --no-file-parallelism --no-cache'],
])('a run of %s that is ended gives the results so far', async ([name, version, script]) => {
  // Both start with the largest file.
  const files = {
    ...manifest(script, { [name]: version }),
    'a.test.js': `it('quick', () => {});\n${'// More text\n'.repeat(50)}`,
    'b.test.js': "it('endless', () => new Promise(() => setInterval(() => {}, 100)), 600000);",
  };
  const run = await (await suiteIn(files, install)).run(undefined, { milliseconds: 30_000 });
  expect([run.ending, statusesOf(run)], run.output).toEqual(['timed-out', { 'a.test.js::quick': 'passed' }]);
});

test('Node’s runner behind borp', async () => {
  const texts = described(`${ASSERT}const { describe, it } = require('node:test');\n`);
  const more = {
    ...manifest('borp', {}),
    '.borp.yaml': "files:\n  - 'test/**/*.test.js'\n",
    'test/shop.js': '',
  };
  await expectRunner({
    runner: 'node:test',
    ...laidOut(texts, 'test/add.test.js', 'test/join.test.js', more),
  });
});

test.runIf(useTool('bun'))('Bun', async () => {
  const texts = described(
    "import { describe, it, expect } from 'bun:test';\nconst assert = { equal: (a, b) => expect(a).toBe(b), ok() {} };\n",
  );
  await expectRunner({
    runner: 'bun',
    ...laidOut(texts, 'add.test.ts', 'join.test.ts', manifest('bun test', {})),
  });
});

test('Tape is read from the TAP that it prints', async () => {
  const files = {
    ...manifest('tape test/*.js', { tape: '5' }),
    'test/add.js':
      "require('tape')('add', (t) => { t.equal(0, 0, 'zero'); t.equal(1, 2, 'old'); t.end(); });",
  };
  const run = await (await suiteIn(files, install)).run();
  expect(statusesOf(run)).toEqual({ 'add > zero': 'passed', 'add > old': 'failed' });
});
