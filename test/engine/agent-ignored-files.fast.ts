import { existsSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { undoInterruptedWrites, watchIgnored } from '../../src/stages/agent/ignored-files';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';

const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));

async function watched(...ignored: string[]) {
  const { root } = makeRepository({ '.gitignore': 'node_modules\ndist\n*.local\n', 'src/a.js': '' });
  writeFiles(root, empty(...ignored));
  const notices: string[] = [];
  const context = { worktree: { folder: root }, notice: (text) => notices.push(text) };
  const left = (...names) => names.filter((name) => existsSync(path.join(root, name)));
  return { root, context, notices, left, undoWrites: await watchIgnored(context) };
}

test('new ignored files and rewritten caches go, and what was there stays', async () => {
  const kept = ['node_modules/a/index.js', 'mine.local', '.fixwright-run/set-up'];
  const written = [
    'node_modules/b/index.js',
    'node_modules/.vite/results.json',
    'src/new.local',
    'dist/a.js',
  ];
  const { root, notices, left, undoWrites } = await watched('node_modules/.vite/results.json', ...kept);
  writeFiles(root, Object.fromEntries(written.map((name) => [name, 'new'])));
  await undoWrites();
  expect(left(...kept, ...written, 'dist')).toEqual(kept);
  expect(notices).toEqual([
    expect.stringMatching(/dist, .*node_modules\/b\/index.js, src\/new.local, which git ignores/),
  ]);
});

test('a folder with a changed or missing file goes whole and is set up again, even after a crash', async () => {
  const { root, context, left } = await watched(
    'node_modules/a.js',
    'node_modules/b.js',
    'dist/a.js',
    'dist/b.js',
    '.fixwright-run/set-up',
  );
  const elsewhere = scratchFolder('packages-');
  writeFiles(elsewhere, empty('index.js'));
  symlinkSync(elsewhere, path.join(root, 'node_modules', 'linked'), 'junction');
  writeFiles(root, { 'node_modules/a.js': 'patched' });
  rmSync(path.join(root, 'dist', 'a.js'));
  await undoInterruptedWrites(context);
  expect(left('node_modules', 'dist', '.fixwright-run/set-up', 'src/a.js')).toEqual(['src/a.js']);
  expect(existsSync(path.join(elsewhere, 'index.js'))).toBe(true);

  writeFiles(root, empty('dist/a.js'));
  await undoInterruptedWrites(context);
  expect(left('dist/a.js')).toHaveLength(1);
});
