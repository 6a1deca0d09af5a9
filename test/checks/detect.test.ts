import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { Config } from '../../src/checks/config';
import { commandsToAllow, detectChecks, testSuiteFor } from '../../src/checks/detect';
import { lineOf } from '../../src/checks/detect/command-line';
import { runsFile } from '../../src/checks/suites';
import { CheckSet } from '../../src/domain/proof/checks';
import { makeRepository } from '../support/repository';

const detect = async (files, testCommand?: string) =>
  CheckSet.parse(await detectChecks(makeRepository(files).root, 'HEAD', { testCommand }));
const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

describe.concurrent('detection', () => {
  test.for([
    [{ 'package.json': manifest({ test: 'vitest' }) }, 'a.ts', 'vitest'],
    [
      { 'package.json': manifest({ test: 'npm run unit', unit: 'cross-env TZ=UTC nyc mocha' }) },
      'a.js',
      'mocha',
    ],
    [{ 'package.json': manifest({}, { devDependencies: { jest: '1' } }) }, 'a.js', 'jest'],
    [{ 'package.json': manifest({ test: 'ava' }) }, 'a.js', 'ava'],
    [{ 'package.json': manifest({ test: 'jest | tee log' }) }, 'a.js', 'other'],
    [{ 'package.json': manifest({ test: 'npm test' }) }, 'a.js', 'other'],
    [{ 'package.json': manifest({ test: 'echo "Error: no test specified" && exit 1' }) }, 'a.js', undefined],
    [{ 'package.json': '{ broken', 'a.test.mjs': '' }, 'a.js', 'node:test'],
    [{ 'pytest.ini': '', 'a.py': '' }, 'a.py', 'pytest'],
    [{ 'test_a.py': '', 'package.json': manifest({ test: 'jest' }) }, 'a.py', 'pytest'],
    [{ 'api/go.mod': 'module a' }, 'api/a.go', 'go'],
    [{ 'Cargo.toml': '[workspace]', 'a/Cargo.toml': '[package]\nname = "a"' }, 'a/src/lib.rs', 'cargo'],
    [{ 'pom.xml': '', 'a/pom.xml': '' }, 'a/src/main/java/A.java', 'maven'],
    [{ 'settings.gradle.kts': '' }, 'A.kt', 'gradle'],
    [{ 'README.md': '' }, 'a.js', undefined],
  ])('%j runs %s with %s', async ([files, path, runner]) => {
    expect(testSuiteFor(await detect(files), path)?.runner).toBe(runner);
  });

  test('takes a script apart into set-up, tests and lint', async () => {
    const scripts = {
      pretest: 'tsc',
      test: 'eslint . && TZ=UTC mocha -r ./hooks.js --exit test && date && tsd',
    };
    const { suites } = await detect({ 'package.json': manifest(scripts), 'test/a.js': '' });
    expect(suites).toMatchObject([
      {
        kind: 'test',
        before: ['tsc'],
        words: ['mocha', '-r', './hooks.js', '--exit'],
        targets: ['test'],
        variables: { TZ: 'UTC' },
      },
      { kind: 'typecheck', command: 'tsd' },
      { kind: 'lint', command: 'eslint .' },
    ]);
  });

  test.for([
    ['node --test test/*.js dist/b.js', ['test/*.js', 'dist/b.js']],
    ['node --test dist/test/', ['dist/test/']],
    ['mocha --spec test/*.js', []],
    ['jest --outputFile out/report.json --runInBand test', ['test']],
    ['pytest --junitxml out/report.xml -q test/a.js::test_b', ['test/a.js::test_b']],
    ['go test -coverpkg ./... -coverprofile out/cover -race ./...', ['./...']],
  ])('tells the files of `%s` from the values of its options', async ([command, targets]) => {
    expect((await detect({ 'test/a.js': '' }, command)).suites).toMatchObject([{ targets }]);
  });

  test('in a monorepo, a change reaches its package and those that depend on it', async () => {
    const member = (name: string, needs?: string) => ({
      [`packages/${name}/package.json`]: manifest(
        { test: 'jest' },
        { name, dependencies: needs && { [needs]: '*' } },
      ),
    });
    const checks = await detect({
      'package.json': manifest({ test: 'pnpm -r test' }),
      'pnpm-lock.yaml': '',
      ...member('a'),
      ...member('b', 'a'),
      ...member('c', 'b'),
      ...member('d'),
    });
    expect(commandsToAllow(checks, ['packages/a/index.js'])).toEqual([
      'pnpm install --frozen-lockfile',
      ...['a', 'b', 'c'].map((name) => `jest  (in packages/${name})`),
    ]);
  });

  test('the user is shown all that would run, down to the scripts that a command calls', async () => {
    const checks = await detect({
      'package.json': manifest({
        test: 'npm run deep; echo done',
        deep: 'node run.js',
        other: 'node other.js',
      }),
      '.fixwright.json': JSON.stringify({
        setUp: 'make data',
        copy: ['.env.test'],
        sandbox: 'bwrap --bind {worktree} {worktree}',
      }),
    });
    expect(commandsToAllow(checks, ['a.js'])).toEqual([
      'Copy .env.test from your checkout',
      ...['make data', 'npm run deep; echo done', 'script deep = node run.js'].map(
        (line) => `bwrap --bind {worktree} {worktree} ${line}`,
      ),
    ]);
  });

  test('the command line overrides the file, and a known runner in it is still read', async () => {
    const files = {
      '.fixwright.json': '{ "test": "make check" }',
      'package.json': manifest({ test: 'jest' }),
      'api/tests/test_a.py': '',
    };
    expect((await detect(files)).suites).toMatchObject([{ runner: 'other', command: 'make check' }]);
    expect((await detect(files, 'cd api && .venv/bin/python -m pytest -q tests')).suites).toMatchObject([
      { runner: 'pytest', folder: 'api', words: ['python', '-m', 'pytest', '-q'], targets: ['tests'] },
    ]);
  });

  test.for([
    ['{ "tests": "jest" }', /Unrecognized key: "tests"/],
    ['{ "test": 3 }', /"test": expected a command/],
    ['{ "copy": ["../secrets"] }', /"copy.0": expected a path inside/],
    ['{ "timeLimitSeconds": 0 }', /"timeLimitSeconds"/],
    ['{ "sandbox": "docker run -v $PWD:/w" }', /"sandbox"/],
    ['{\n"test" }', /not valid .*JSON: .* on line 2/],
  ])('refuses %j', async ([text, message]) => {
    await expect(detect({ '.fixwright.json': text })).rejects.toMatchObject({
      problem: { kind: 'input', message: expect.stringMatching(message) },
    });
  });
});

// `vitest run -u` writes the file anew.
test('the schema that the editor completes from is that of the configuration', async () => {
  const file = 'media/fixwright.schema.json';
  const schema = JSON.stringify(z.toJSONSchema(Config, { target: 'draft-7' }), null, 2);
  await expect(`${schema}\n`).toMatchFileSnapshot(`../../${file}`);
  const { contributes } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(contributes.jsonValidation).toEqual([{ fileMatch: '.fixwright.json', url: `./${file}` }]);
});

test('a command is shown as a person would type it', () => {
  expect(lineOf(['go', 'test', '-run=^(A|B)$', './a', "it's"])).toBe(`go test '-run=^(A|B)$' ./a "it's"`);
});

test.each([
  [[], true],
  [['.'], true],
  [['./...'], true],
  [['tests/unit/'], true],
  [['tests/**/*.py'], true],
  [['./tests/slow/...', 'tests/unit_more'], false],
])('a command that names %j runs api/tests/unit/test_a.py: %s', (targets, expected) => {
  expect(runsFile({ folder: 'api', targets }, 'api/tests/unit/test_a.py')).toBe(expected);
});
