import { describe, expect, test } from 'vitest';
import { commandsToAllow, detectChecks } from '../../../src/checks/detect';
import { affectedSuites, testFilesOf, testSuiteFor } from '../../../src/checks/suites';
import { makeRepository, writeFiles } from '../../support/repository';

const detect = (files) => detectChecks(makeRepository(files).root, 'HEAD');
const manifest = (test?: string, more = {}) => JSON.stringify({ scripts: { test }, ...more });
const empty = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));
const reached = (checks, path: string) =>
  affectedSuites(checks, [path]).flatMap(({ kind, folder }) => (kind === 'test' ? folder : []));

describe.concurrent('suites', () => {
  test.for([
    [
      { 'package.json': manifest('mocha'), 'test/mocha.opts': '--recursive\n--require test/setup' },
      ['test/a.js', 'test/deep/b.js'],
      ['test/setup.js', 'test/fixtures/c.js', 'src/a.test.js'],
    ],
    [
      { 'package.json': manifest('ava', { ava: { extensions: { ts: 'module' } } }) },
      ['test/a.ts'],
      ['test/b.js', 'test/_c.ts', 'test/helpers/d.ts'],
    ],
    [
      { 'package.json': manifest('jest', { jest: { roots: ['<rootDir>/test'], testRegex: 'check\\.js$' } }) },
      ['test/a.check.js'],
      ['test/b.test.js', 'src/c.check.js'],
    ],
    [
      {
        'package.json': manifest('vitest'),
        'vitest.config.ts': `export default { test: { projects: [
          { test: { name: 'unit' } },
          { test: { name: 'pages', include: ['pages/*.spec.ts'], browser: { enabled: true } } },
        ] } }`,
      },
      ['src/a.spec.ts'],
      ['pages/b.spec.ts'],
    ],
    [
      {
        'setup.cfg':
          '[tool:pytest]\ntestpaths = checks\npython_files =\n  check_*.py\nnorecursedirs = data\n',
      },
      ['checks/check_a.py', 'checks/deep/check_b.py'],
      ['checks/test_c.py', 'checks/data/check_d.py', 'docs/check_e.py'],
    ],
  ])('the test files of %j', async ([settings, tests, others]) => {
    const checks = await detect({ ...settings, ...empty([...tests, ...others]) });
    expect(testFilesOf(checks, checks.suites[0], [...tests, ...others])).toEqual(tests);
  });

  test('a change reaches what imports it without listing it, and no example of the published package', async () => {
    const checks = await detect({
      'package.json': manifest('jest', { workspaces: ['packages/*'] }),
      'test/all.test.js': "require('@shop/sums/add');",
      'packages/sums/package.json': manifest('jest', { name: '@shop/sums' }),
      'packages/cart/package.json': manifest('jest'),
      'packages/cart/index.js': "import { add } from '../sums/add.js';",
      'packages/words/package.json': manifest('jest'),
      'examples/till/package.json': manifest('jest', { dependencies: { '@shop/sums': '^1.0.0' } }),
      'examples/till/index.js': "require('@shop/sums');",
    });
    expect(reached(checks, 'packages/sums/add.js')).toEqual(['packages/sums', '', 'packages/cart']);
    expect(reached(checks, 'packages/words/join.js')).toEqual(['packages/words']);
    expect(reached(checks, 'package-lock.json')).toEqual([
      '',
      'packages/cart',
      'packages/sums',
      'packages/words',
    ]);
  });

  test('tests at the top reach a Python project below by its import', async () => {
    const checks = await detect({
      'tests/test_all.py': 'import sums',
      ...empty(['libs/a/pyproject.toml', 'libs/a/src/sums/__init__.py', 'libs/a/tests/test_a.py']),
    });
    expect(reached(checks, 'libs/a/src/sums/__init__.py')).toEqual(['libs/a', '']);
  });

  test('the Vitest above runs a package whose own script would borrow its settings', async () => {
    const checks = await detect({
      'package.json': manifest('vitest run'),
      'vitest.workspace.json': '["packages/*"]',
      'packages/a/package.json': manifest('vitest'),
      'packages/a/a.test.ts': '',
    });
    expect(testSuiteFor(checks, 'packages/a/a.test.ts').folder).toBe('');
  });

  test('the runner that a script of the project starts is found, with its options', async () => {
    const checks = await detect({
      'package.json': manifest('node build.js test', { devDependencies: { mocha: '3' } }),
      'build.js': "spawn(require.resolve('mocha/bin/mocha'), ['--ui', 'tdd']);",
      'test/a.js': '',
    });
    expect(checks.suites.map(({ command }) => command)).toEqual(['mocha --ui=tdd', 'node build.js test']);
    expect(testSuiteFor(checks, 'test/a.js').runner).toBe('mocha');
  });

  test.for([
    ['[tool.mypy]\nfiles = "shop"', 'mypy'],
    ['[tool.mypy]\nstrict = true', 'mypy src/shop'],
  ])('with %j, types are checked by `%s`', async ([settings, command]) => {
    const checks = await detect({
      'pyproject.toml': settings,
      ...empty(['src/shop/__init__.py', 'tests/__init__.py']),
    });
    expect(checks.suites.find(({ kind }) => kind === 'typecheck').command).toBe(command);
  });

  test('Cargo gets the features that tests ask for, and runs both ways where they disagree', async () => {
    const gated = (condition: string) => `#[cfg(${condition})]\n#[test]\nfn one() {}\n`;
    const checks = await detect({
      'Cargo.toml': '[package]\nname = "a"\n[features]\nraw = []\nexact = []\ntrace = []\n',
      'src/lib.rs': '',
      'tests/a.rs': gated('feature = "raw"') + gated('all(shop_unstable, feature = "trace")'),
      'tests/b.rs': gated('feature = "exact"') + gated('not(feature = "exact")'),
    });
    expect(commandsToAllow(checks, ['src/lib.rs'])).toEqual([
      'cargo test --features=raw',
      'cargo test --features=raw,exact',
    ]);
    expect(checks.suites[0].variants[0].only).toEqual(['tests/b.rs']);
  });

  test('CMake is configured with the options of the user’s own build, but for paths into the checkout', async () => {
    const { root } = makeRepository({
      'CMakeLists.txt': 'option(SHOP_FAST "" OFF)\nset(SHOP_OUT "")\nenable_testing()',
    });
    writeFiles(root, {
      'build/CMakeCache.txt': `CMAKE_BUILD_TYPE:STRING=Debug\nSHOP_FAST:BOOL=ON\nSHOP_OUT:PATH=${root}/out\nCMAKE_AR:FILEPATH=ar\n`,
    });
    expect(commandsToAllow(await detectChecks(root, 'HEAD'), ['a.cc'])).toEqual([
      'cmake -DCMAKE_BUILD_TYPE=Debug -DSHOP_FAST=ON',
      'cmake --build',
      'ctest',
    ]);
  });
});
