import { expect, test } from 'vitest';
import { suitesOf } from '../../../src/checks/detect/command-line';
import { literalsOf } from '../../../src/checks/detect/literals';
import { wireitLine } from '../../../src/checks/detect/scripts';

const suites = (scripts, more = {}) =>
  suitesOf('test', 'npm test', { folder: '', scripts, paths: ['test/a.js', 'test/zone.test.js'], ...more });
const told = (scripts, more = {}) =>
  suites(scripts, more).map(({ kind, runner, command, before }) =>
    [...before, `${kind === 'test' ? runner : kind}: ${command}`].join(' → '),
  );

test.for([
  [
    {
      test: 'run-s format lint build test:*',
      format: 'prettier --write .',
      lint: 'eslint --fix src',
      build: 'node make.js',
      'test:unit': 'jest',
      'test:e2e': 'node serve.js',
      'test:types': 'tsc -p test',
      'test:unit:watch': 'jest --watch',
    },
    ['lint: eslint src', 'node make.js → jest: jest', 'typecheck: tsc -p test'],
  ],
  [{ test: 'npm-run-all -p lint "unit -b"', lint: 'xo', unit: 'mocha' }, ['lint: xo', 'mocha: mocha -b']],
  [
    { test: 'concurrently -n a,b "npm:check:*" "ava"', 'check:types': 'tsc --noEmit' },
    ['typecheck: tsc --noEmit', 'ava: ava'],
  ],
  [{ test: 'c8 --reporter html --lines 100 npm run unit', unit: 'jasmine' }, ['jasmine: jasmine']],
  [{ test: 'c8 -r lcov --100 node --import tsx --test' }, ['node:test: node --import tsx --test']],
  [{ test: 'istanbul cover _mocha -- -u tdd' }, ['mocha: _mocha -u tdd']],
  [{ test: 'dotenv -e .env.ci -- npm run unit', unit: 'vitest' }, ['vitest: dotenv -e .env.ci -- vitest']],
  [{ test: 'jest && karma start && nyc report | coveralls && size-limit' }, ['jest: jest']],
  [{ test: 'npm run test:browser', 'test:browser': 'jest --env=jsdom' }, ['jest: jest --env=jsdom']],
  [{ test: 'standard && tape test/*.js' }, ['lint: standard', 'other: tape test/*.js']],
  [{ test: 'playwright test' }, ['other: playwright test']],
  [{ test: 'node build.js jest' }, ['other: node build.js jest']],
  [{ test: 'pnpm --filter shop jest' }, ['other: pnpm --filter shop jest']],
  [{ test: 'echo start; jest' }, ['other: echo start; jest']],
  [{ test: 'poetry run pytest -q' }, ['pytest: pytest -q']],
  [{ test: 'uv run --frozen python -m pytest' }, ['pytest: python -m pytest']],
])('%j', ([scripts, expected]) => {
  expect(told(scripts)).toEqual(expected);
});

test('no check of a command that the user gives is left out', () => {
  expect(told({ test: 'jest && playwright test' }, { isGiven: true })).toEqual([
    'jest: jest',
    'other: playwright test',
  ]);
});

test('nyc stays where it loads a module, but without its threshold', () => {
  expect(suites({ test: 'nyc --require esm --check-coverage mocha' })).toMatchObject([
    { words: ['nyc', '--require', 'esm', '--check-coverage=false', 'mocha'] },
  ]);
});

test('runs that differ in their variables are one suite', () => {
  const scripts = {
    test: 'cross-env TZ=A npm run zone && cross-env TZ=B npm run zone && npm run zone && jest --coverage',
    zone: 'date && jest test/zone.test --coverage=false',
  };
  const variants = ['TZ=A', 'TZ=B'].map((label) => ({ label, targets: ['test/zone.test'] }));
  expect(suites(scripts)).toMatchObject([{ targets: [], variables: {}, variants }]);
});

test('a Wireit script is its dependencies, then its command', () => {
  const script = { command: 'mocha', dependencies: ['build', '../core:build'], env: { TZ: 'UTC' } };
  expect(told({ test: wireitLine(script), build: 'tsc' })).toEqual([
    'tsc → npm --prefix ../core run build → mocha: TZ=UTC mocha',
  ]);
});

test('settings give their literal values, and none that is computed or in a comment', () => {
  const text = `export default define({ test: {
    // include: ['old'],
    include: ['src/**/*.ts', join(top, 'b'), \`\${top}/c\`],
    coverage: { "include": ["lib"] },
  } })`;
  expect(literalsOf(text).map(({ key, value }) => [key, value])).toEqual([
    ['test.include', 'src/**/*.ts'],
    ['test.coverage.include', 'lib'],
  ]);
});
