import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isReallyBuilt } from '../../src/checks/build/linked-output';
import { commandsToAllow, detectChecks } from '../../src/checks/detect';
import { CheckSet } from '../../src/domain/proof/checks';
import { scratchFolder, writeFiles } from '../support/repository';
import { runnableOf } from './runnable';
import { link, nodeProject, nodeTest, project } from './support';

/** Copies src to dist. Like tsc, it leaves old files there, and does nothing if its state says that it has run. */
const BUILD = `import fs from 'node:fs';
if (!fs.existsSync('a.tsbuildinfo')) fs.cpSync('src', 'dist', { recursive: true });
fs.writeFileSync('a.tsbuildinfo', '');`;

const library = (name: string, source: string, more = {}) => ({
  [`packages/${name}/package.json`]: JSON.stringify({
    name: `@shop/${name}`,
    type: 'module',
    main: 'dist/index.js',
    scripts: { build: 'node ../../build.mjs', test: 'node --test' },
    ...more,
  }),
  [`packages/${name}/src/index.js`]: source,
});

const WORKSPACE = {
  'package.json': JSON.stringify({ workspaces: ['packages/*'] }),
  '.gitignore': 'node_modules/\ndist/\n*.tsbuildinfo\n',
  'build.mjs': BUILD,
  ...library('cart', "export { add as total } from '@shop/sums';", { dependencies: { '@shop/sums': '*' } }),
  ...library('sums', 'export const add = (a, b) => a + b;'),
  ...library('unused', ''),
  'packages/sums/src/old.js': '',
  'packages/cart/test/cart.test.js': nodeTest(
    "test('totals', () => assert.equal(total(1, 2), 3));",
    "import { total } from '@shop/cart';",
  ),
};

function install(root: string) {
  for (const name of ['cart', 'sums'])
    link(path.join(root, 'packages', name), path.join(root, 'node_modules/@shop', name));
  writeFiles(root, { 'packages/sums/dist/index.js': 'export const add = (a, b) => a + b;' });
}

const SINGLE = {
  ...nodeProject('', { scripts: { build: 'node build.mjs', test: 'node --test' } }),
  '.gitignore': 'dist/\n*.tsbuildinfo\n',
  'build.mjs': BUILD,
  'src/add.js': 'export const add = (a, b) => a + b;',
  'test/add.test.js': nodeTest(
    "test('adds', () => assert.equal(add(1, 2), 3));",
    "import { add } from '../dist/add.js';",
  ),
};
const BROKEN = 'export const add = (a, b) => a - b;';
const configured = (config: object) => ({ '.fixwright.json': JSON.stringify(config) });

describe.concurrent('builds', { timeout: 240_000 }, () => {
  test('a change that breaks a package through the build of another one fails', async () => {
    const { commit, prove, checks } = await project(WORKSPACE, { prepare: install });
    const proof = await prove(commit({ 'packages/sums/src/index.js': BROKEN }));
    expect(proof).toMatchObject({ result: 'failed', parts: { totals: 'broken' } });
    expect(commandsToAllow(checks, ['packages/sums/src/index.js'])).toEqual(
      expect.arrayContaining([
        'npm run build  (in packages/sums)',
        'script build = node ../../build.mjs  (in packages/cart)',
      ]),
    );
  });

  test('builds what is imported, in order, and only what changed', { tags: 'slow' }, async () => {
    const one = await project(WORKSPACE, { prepare: install });
    const { base, commit } = one;
    const { visit, read, has } = await runnableOf(one, 'packages/cart');
    const [sums, cart] = ['sums', 'cart'].map((name) => `npm run build in packages/${name}`);
    expect(await visit(base)).toEqual([sums, cart]);
    expect(
      await visit(commit({ 'packages/cart/test/more.test.js': '', 'packages/unused/src/index.js': '1' })),
    ).toEqual([]);
    expect(await visit(commit({ 'packages/cart/src/more.js': '' }))).toEqual([cart]);

    const change = commit({ 'packages/sums/src/index.js': BROKEN, 'packages/sums/src/old.js': null });
    expect(await visit(change)).toEqual([sums, cart]);
    expect([read('packages/sums/dist/index.js'), has('packages/sums/dist/old.js')]).toEqual([BROKEN, false]);

    const later = await runnableOf(one, 'packages/cart');
    expect(await later.visit(base)).toEqual([]);
    expect([read('packages/sums/dist/index.js'), has('packages/sums/dist/old.js')]).toEqual([
      WORKSPACE['packages/sums/src/index.js'],
      true,
    ]);
    expect(has('packages/cart/dist/more.js')).toBe(false);
  });

  test.for([
    ['a detected build', {}],
    ['a build in the set-up', configured({ setUp: ['npm run build'], build: [] })],
    [
      'a set-up command of any name',
      { 'prepare.mjs': BUILD, ...configured({ setUp: 'node prepare.mjs', build: [] }) },
    ],
    ['a configured build', configured({ build: 'node build.mjs' })],
    ['a pretest script', nodeProject('', { scripts: { pretest: 'node build.mjs', test: 'node --test' } })],
    ['a build that git holds', { '.gitignore': '*.tsbuildinfo\n', 'dist/add.js': SINGLE['src/add.js'] }],
  ])('%s follows the tree, there and back', async ([, files]) => {
    const one = await project({ ...SINGLE, ...files });
    const { visit, seen } = await runnableOf(one, '', 'dist/add.js');
    const change = one.commit({ 'src/add.js': BROKEN });
    for (const commit of [one.base, change, one.base, change]) await visit(commit);
    expect(seen).toEqual([SINGLE['src/add.js'], BROKEN, SINGLE['src/add.js'], BROKEN]);
  });

  test('tests that are compiled are built again when they change', async () => {
    const one = await project({ ...SINGLE, 'src/a.test.js': 'old' });
    const { visit, read } = await runnableOf(one, '');
    await visit(one.base);
    await visit(one.commit({ 'src/a.test.js': 'new' }));
    expect(read('dist/a.test.js')).toBe('new');
  });

  test('a build that fails is returned, and leaves nothing for the next tree', async () => {
    const one = await project(SINGLE);
    const { runnable, suite, visit, has } = await runnableOf(one, '');
    await runnable.moveTo(one.commit({ 'build.mjs': `${BUILD} throw new Error('no');`, 'src/new.js': '' }));
    expect(await runnable.build(suite, {})).toMatchObject({
      purpose: 'build',
      ending: 'failed',
      command: 'npm run build',
    });
    await visit(one.base);
    expect([has('dist/add.js'), has('dist/new.js')]).toEqual([true, false]);
  });

  test('an ignored file that a script generates is made, not copied', async () => {
    const one = await project(
      {
        ...nodeProject('', { scripts: { codegen: 'node make.cjs', test: 'node --test' } }),
        '.gitignore': 'src/rates.js\n',
        'make.cjs': "require('fs').copyFileSync('rates.txt', 'src/rates.js');",
        'rates.txt': 'new',
        'src/add.js': "import './rates.js';",
      },
      { prepare: (root) => writeFiles(root, { 'src/rates.js': 'old' }) },
    );
    const { visit, read, runnable } = await runnableOf(one, '');
    expect(await visit(one.base)).toEqual(['npm run codegen']);
    expect([read('src/rates.js'), await runnable.outdatedOutput(['make.cjs'])]).toEqual(['new', undefined]);
  });

  const atTop = (scripts = {}) => ({
    ...WORKSPACE,
    'package.json': JSON.stringify({ workspaces: ['packages/*'], scripts: { test: 'vitest', ...scripts } }),
  });
  test.for([
    [
      'aliases',
      {
        'vitest.config.js': "export default { resolve: { alias: { '@shop/sums': './packages/sums/src' } } };",
      },
      ['npm run build in packages/cart'],
    ],
    [
      'aliases made by a script',
      {
        'vitest.config.js': "import alias from './names.js';",
        'names.js': 'for (const name of names) all[`@shop/${name}`] = `packages/${name}/src`;',
      },
      [],
    ],
    [
      "tsconfig's paths",
      {
        'vitest.config.js': 'plugins: [tsconfigPaths()]',
        'tsconfig.json': '{"compilerOptions": {"paths": {"@shop/*": ["packages/*/src"]}}}',
      },
      [],
    ],
    ['development links', atTop({ postinstall: 'check && preconstruct dev' }), ['preconstruct dev']],
  ])('a runner with %s needs no full build', async ([, files, expected]) => {
    const one = await project({ ...atTop(), ...files });
    const { visit } = await runnableOf(one, '');
    expect(await visit(one.base, { mayFail: true })).toEqual(expected);
  });

  test('development links that are broken in the checkout give way to the real build', async () => {
    const one = await project(atTop({ postinstall: 'preconstruct dev' }));
    writeFiles(one.repository.root, {
      'packages/sums/dist/index.js': 'export * from "./dist/link.js";',
      'packages/sums/dist/link.js': 'export * from "../src/index.js";',
    });
    const { builds } = await detectChecks(one.repository.root, one.base);
    expect(new Set(builds.map(({ command }) => command))).toEqual(new Set(['npm run build']));
  });

  test('output counts as really built unless it leads to the sources', () => {
    const root = scratchFolder();
    writeFiles(root, {
      'a/index.js': 'export const one = 1;',
      'b/index.js': 'export * from "../src/index.ts";',
    });
    expect(['a', 'b', 'c'].map((output) => isReallyBuilt(root, [output]))).toEqual([true, false, false]);
  });

  test('a package whose tests import its sources is not built', async () => {
    const one = await project({
      ...SINGLE,
      ...nodeProject('', {
        exports: './dist/add.js',
        scripts: { build: 'node build.mjs', test: 'node --test' },
      }),
      'test/add.test.js': nodeTest(''),
    });
    const { visit } = await runnableOf(one, '');
    expect(await visit(one.base)).toEqual([]);
    expect(await visit(one.commit({ 'test/new.test.js': "import 'shop';" }))).toEqual(['npm run build']);
  });
});

test('checks that were stored without builds still parse', () => {
  expect(CheckSet.parse({ suites: [], setUp: [], copy: [], sandbox: [] }).builds).toEqual([]);
});
