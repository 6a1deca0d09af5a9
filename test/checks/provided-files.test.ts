import { rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeRepository, writeFiles } from '../support/repository';
import { runnableOf } from './runnable';
import { nodeProject, project } from './support';

const COPIED = {
  'shop/_version.py': "version = '1'",
  'shop/_fast.cpython-311-x86_64-linux-gnu.so': '\0',
  'shop/gen/cart_pb2.py': '# Generated from source: orders.proto\npassword = "field"',
  'shop/rates.json': '{}',
  'shop/table.py': 'TABLE = 1',
  'Cargo.lock': 'version = 4',
};
const LEFT = {
  '.env': 'A=1',
  'shop/server.pem': '',
  'shop/local_settings.py': 'DEBUG = True',
  'shop/settings.py': "DB_PASSWORD = 'hunter'",
  'shop/gen/client.py': `KEY = 'ghp_${'a1'.repeat(15)}'`,
  'shop/__pycache__/a.py': '',
  'shop/unnamed.json': '{}',
  'shop/huge.py': '#'.repeat(5e6),
  'shop/test_scratch.py': '',
  'my-python/pyvenv.cfg': '',
  'my-python/bin/activate_this.py': '',
  'dist/index.js': '',
  'web/cart.js': '',
  'data/rows.csv': '',
};
const IGNORED = { ...COPIED, ...LEFT };
const SHOP = {
  ...nodeProject(),
  '.gitignore': Object.keys(IGNORED).join('\n'),
  'shop/__init__.py': "RATES = load('rates.json')",
  'tools/make_table.py': "from shop import units\nopen('shop/table.py', 'w').write(read('sizes.dat'))",
  'web/cart.ts': '',
};
const shop = () => project(SHOP, { prepare: (root) => writeFiles(root, IGNORED) });

describe.concurrent('what a worktree gets from the checkout', () => {
  test('generated files are copied and follow it; secrets, caches, environments, data and builds are not', async () => {
    const one = await shop();
    const { visit, has, read, runnable } = await runnableOf(one);
    await visit(one.base);
    expect(Object.keys(IGNORED).filter(has)).toEqual(Object.keys(COPIED));

    writeFiles(one.worktree.folder, { 'shop/table.py': 'written by a test' });
    await visit(one.base);
    expect([read('shop/table.py'), one.repository.read('shop/table.py')]).toEqual(['TABLE = 1', 'TABLE = 1']);

    writeFiles(one.repository.root, { 'shop/_version.py': "version = '2'" });
    rmSync(path.join(one.repository.root, 'shop/rates.json'));
    const later = await runnableOf(one);
    await later.visit(one.base);
    expect([read('shop/_version.py'), has('shop/rates.json')]).toEqual(["version = '2'", false]);
    expect(later.runnable.dependencies).not.toBe(runnable.dependencies);
  });

  test('a copied lock file is not outdated by its manifest', async () => {
    const files = { ...nodeProject(), '.gitignore': 'Cargo.lock', 'Cargo.toml': '' };
    const one = await project(files, {
      prepare: (root) => writeFiles(root, { 'Cargo.lock': 'version = 4' }),
    });
    const { visit, has, runnable } = await runnableOf(one);
    await visit(one.base);
    expect([has('Cargo.lock'), await runnable.outdatedOutput(['Cargo.toml'])]).toEqual([true, undefined]);
  });

  test('a copy is outdated by what it may be made from, and by nothing else', async () => {
    const one = await shop();
    const { visit, runnable } = await runnableOf(one);
    await visit(one.base);
    const outdatedBy = async (file: string) => (await runnable.outdatedOutput([file]))?.split(' ')[0];
    const expected = {
      'shop/fast.pyx': 'shop/_fast.cpython-311-x86_64-linux-gnu.so',
      'api/orders.proto': 'shop/gen/cart_pb2.py',
      'tools/make_table.py': 'shop/table.py',
      'sizes.dat': 'shop/table.py',
      'shop/units.py': 'shop/table.py',
      'shop/cart.py': undefined,
      'tests/test_table.py': undefined,
      'README.md': undefined,
    };
    for (const [file, copy] of Object.entries(expected))
      expect([file, await outdatedBy(file)]).toEqual([file, copy]);
  });

  test('a copy that a configured build makes again is not outdated', async () => {
    const build = `node -e "fs.writeFileSync('fast.so', 'new')"`;
    const one = await project(
      { ...nodeProject(), '.gitignore': '*.so', '.fixwright.json': JSON.stringify({ build }) },
      { prepare: (root) => writeFiles(root, { 'fast.so': 'old' }) },
    );
    const { runnable, read } = await runnableOf(one);
    await runnable.moveTo(one.base);
    expect([await runnable.outdatedOutput(['fast.c']), read('fast.so')]).toEqual([undefined, 'new']);
  });

  test('generated code that git holds is outdated unless it changes with its schema', async () => {
    const one = await project({ ...nodeProject(), 'api/cart.proto': '', 'api/cart.pb.go': '' });
    const { visit, runnable } = await runnableOf(one);
    await visit(one.base);
    expect(await runnable.outdatedOutput(['api/cart.proto'])).toMatch(
      /^api\/cart.pb.go is generated from api\/cart.proto/,
    );
    expect(await runnable.outdatedOutput(['api/cart.proto', 'api/cart.pb.go'])).toBeUndefined();
  });

  test('a submodule is at the commit that the tree names, and its repository is only read', async () => {
    const inner = makeRepository({ 'deep.txt': 'deep' });
    const library = makeRepository({ 'a.txt': 'first', 'gone.txt': '' });
    const add = (repository, from, folder) =>
      repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', from.root, folder);
    const first = library.git('rev-parse', 'HEAD');
    writeFiles(library.root, { 'a.txt': 'second' });
    library.git('rm', '-q', 'gone.txt');
    add(library, inner, 'inner');
    library.git('commit', '-qam', 'Second');

    const one = await project(nodeProject());
    const { repository } = one;
    add(repository, library, 'lib/sums');
    repository.git('-c', 'protocol.file.allow=always', 'submodule', 'update', '-q', '--init', '--recursive');
    const pointedAt = (commit: string) => {
      repository.git('update-index', '--cacheinfo', `160000,${commit},lib/sums`);
      return repository.git('commit-tree', '-m', 'Point', repository.git('write-tree'));
    };
    const [unknown, old, now] = ['1'.repeat(40), first, library.git('rev-parse', 'HEAD')].map(pointedAt);
    const { visit, read, has } = await runnableOf(one);
    await visit(old);
    expect([read('lib/sums/a.txt'), has('lib/sums/gone.txt')]).toEqual(['first', true]);
    await visit(now);
    expect([read('lib/sums/a.txt'), has('lib/sums/gone.txt'), read('lib/sums/inner/deep.txt')]).toEqual([
      'second',
      false,
      'deep',
    ]);
    expect(repository.git('-C', one.worktree.folder, 'status', '--porcelain')).toBe('');
    await visit(one.base);
    expect(has('lib')).toBe(false);
    await visit(now);
    expect(read('lib/sums/a.txt')).toBe('second');
    await expect(visit(unknown)).rejects.toThrow(
      'The submodule lib/sums in your checkout is missing a required commit',
    );
    expect(repository.git('-C', 'lib/sums', 'status', '--porcelain')).toBe('');
  });
});
