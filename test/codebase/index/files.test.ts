import { generateKeyPairSync } from 'node:crypto';
import { renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { keepWithinLimit } from '../../../src/codebase/index/refresh';
import { makeRepository, scratchFolder, writeFiles } from '../../support/repository';
import { holders, indexed, manyFiles } from '../support';

const paths = (reader) => reader.files.map((file) => file.path);
const reasons = (report) => Object.fromEntries(report.skipped.map((file) => [file.path, file.reason]));

test('odd but real files are searchable; a bundle and a binary are skipped with a reason', async () => {
  const { report, reader } = await indexed({
    ...manyFiles(8),
    'legacy.py': Buffer.from('# café\ndef espresso():\n    return offset(1)\n', 'latin1'),
    'broken.py': 'def broken(:\n    offset(\n\ndef intact():\n    pass\n',
    'bundle.js': 'var offset=function(){};'.repeat(5000),
    'x.js': Uint8Array.of(0x7f, 0x45, 0, 0, 1),
  });
  expect(holders(reader, 'offset')).toHaveLength(10);
  expect(reader.definitions('espresso')).toMatchObject([{ start: 2, end: 3 }]);
  expect(report.files).toBe(10);
  expect(reasons(report)).toEqual({ 'bundle.js': 'minified', 'x.js': 'binary' });
});

test('secrets are never indexed, by name or by content', async () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  });
  const named = [
    '.env',
    '.envrc',
    '.env-ci',
    'web/.env.local',
    'prod.env',
    'id_ed25519',
    'tls/server.key',
    '.npmrc',
  ];
  const { report, reader } = await indexed({
    ...Object.fromEntries(named.map((name) => [name, 'TOKEN=swordfish\n'])),
    '.env.example': 'TOKEN=\n',
    'account.json': JSON.stringify({ swordfish: key }),
    'src/environment.ts': `export const HEADER = '-----BEGIN PRIVATE KEY-----';\n`,
  });
  expect(paths(reader)).toEqual(['.env.example', 'src/environment.ts']);
  expect(holders(reader, 'swordfish')).toEqual([]);
  expect(reasons(report)).toEqual({
    ...Object.fromEntries(named.map((name) => [name, 'may hold secrets'])),
    'account.json': 'holds a private key',
  });
});

test('files past the limits are named, and leave the index when they grow past them', async () => {
  const { repository, indexer, report } = await indexed({
    'data.csv': '1,2\n',
    'huge.py': 'x = 1\n'.repeat(700_000),
    'notes.md': `${'long paragraph '.repeat(1000)}\n`,
    'yarn.lock': 'left-pad\n',
    'node_modules/a/index.js': 'a\n',
    'node_modules/b/index.js': 'b\n',
    'empty.py': '',
  });
  expect(report.files).toBe(3);
  repository.write({ 'data.csv': '1,2\n'.repeat(140_000) });
  expect(reasons(await indexer.update({ folders: [] }))).toEqual({
    'data.csv': 'text over 512 KB',
    'huge.py': 'code over 4 MB',
    node_modules: 'installed packages',
    'yarn.lock': 'lock file',
  });
  expect(paths(await indexer.reader())).toEqual(['empty.py', 'notes.md']);
});

test('past the limit on files, code is kept before other text', () => {
  const seen = new Map(['a.md', 'b.py', 'c.md', 'd.py'].map((name) => [name, { bytes: 1, stamp: 's' }]));
  keepWithinLimit(seen, 3);
  expect([...seen].filter(([, file]) => 'reason' in file)).toMatchObject([
    ['c.md', { reason: expect.stringContaining('50,000') }],
  ]);
});

test('links are not followed, and submodules and worktrees are left out', async () => {
  const outside = scratchFolder();
  writeFiles(outside, { 'far.py': 'faraway = 1\n' });
  const { repository, indexer } = await indexed({ 'real.py': 'nearby = 1\n', 'moved/far.py': 'x = 1\n' });
  repository.commit();
  const link = (target: string, name: string) => symlinkSync(target, path.join(repository.root, name));
  link('real.py', 'sibling.py');
  link('.', 'loop');
  link('nowhere.py', 'dangling.py');
  link(path.join(outside, 'far.py'), 'outward.py');
  rmSync(path.join(repository.root, 'moved'), { recursive: true });
  link(outside, 'moved');
  const library = makeRepository({ 'library.py': 'faraway = 2\n' });
  repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'library');
  repository.git('worktree', 'add', '-q', 'job');

  for (const hint of [['moved/far.py', 'loop/real.py', 'library/library.py', 'job/real.py'], undefined]) {
    await indexer.update({ folders: [], paths: hint });
    const reader = await indexer.reader();
    expect(holders(reader, 'nearbi')).toEqual(['real.py']);
    expect(holders(reader, 'farawai')).toEqual([]);
  }
  expect(reasons(await indexer.report())).toEqual({
    ...Object.fromEntries(
      ['sibling.py', 'loop', 'dangling.py', 'outward.py', 'moved'].map((name) => [name, 'link']),
    ),
    library: 'submodule or nested repository',
    job: 'submodule or nested repository',
  });
});

test('indexing keeps to the chosen folders, and follows a change of choice', async () => {
  const files = {
    'apps/web/a.ts': 'a\n',
    'apps/web2/b.ts': 'b\n',
    'libs/[id]/c.ts': 'c\n',
    'libs/i/d.ts': 'd\n',
  };
  const { indexer, reader } = await indexed(files, ['apps/web', 'libs/[id]']);
  expect(paths(reader)).toEqual(['apps/web/a.ts', 'libs/[id]/c.ts']);
  await indexer.update({ folders: ['apps/web', 'libs/[id]'], paths: ['apps'] });
  expect(paths(await indexer.reader())).toEqual(['apps/web/a.ts', 'libs/[id]/c.ts']);
  await indexer.update({ folders: ['apps/web2'], paths: [] });
  expect(paths(await indexer.reader())).toEqual(['apps/web2/b.ts']);
});

test('only what differs is read again: nothing on a second look, two files on another branch', async () => {
  const { repository, indexer } = await indexed(manyFiles(30));
  repository.commit();
  repository.git('switch', '-qc', 'other');
  repository.write({ 'src/part1.py': 'def branched(): pass\n', 'src/new.py': 'def added(): pass\n' });
  rmSync(path.join(repository.root, 'src/part2.py'));
  repository.commit();
  const filesRead = async () => {
    // A file written a moment ago is read again whatever its times say.
    await sleep(100);
    let read = 0;
    await indexer.update({ folders: [], onProgress: (done) => (read = done) });
    return read;
  };
  await filesRead();
  expect(await filesRead()).toBe(0);

  repository.git('switch', '-q', 'main');
  expect(await filesRead()).toBe(2);
  const reader = await indexer.reader();
  expect(['branched', 'added', 'step_2_0'].map((name) => reader.definitions(name).length)).toEqual([0, 0, 1]);

  utimesSync(path.join(repository.root, 'src/part5.py'), 1, 1);
  expect(await filesRead()).toBe(1);
  expect(await indexer.reader()).toBe(reader);
});

test('an edit that keeps the size and the modification time is noticed', async () => {
  const { repository, indexer } = await indexed({});
  const file = path.join(repository.root, 'a.py');
  for (const name of ['first', 'other']) {
    writeFiles(repository.root, { 'next.tmp': `def ${name}(): pass\n` });
    renameSync(path.join(repository.root, 'next.tmp'), file);
    utimesSync(file, 1000, 1000);
    await sleep(100);
    await indexer.update({ folders: [] });
    expect((await indexer.reader()).definitions(name)).toHaveLength(1);
  }
});

test("any text is cut into chunks, and the indexed text gives the index's own", async () => {
  const { reader } = await indexed({ 'a.py': 'def kept():\r\n    pass\r\n' });
  expect((await reader.chunksOf('a.py', 'def kept():\n    pass'))[0]).toBe(reader.chunks[0]);
  expect(await reader.chunksOf('a.py', 'def other():\n    pass')).toMatchObject([{ name: 'other' }]);
});
