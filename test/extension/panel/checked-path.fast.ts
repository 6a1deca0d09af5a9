import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkPath } from '../../../src/extension/panel/checked-path';
import { makeRepository, scratchFolder, writeFiles } from '../../support/repository';

const parent = scratchFolder();
writeFiles(parent, { 'beside/note.txt': 'not ours' });
const { root } = makeRepository({ 'src/a.ts': '', '..dots.ts': '' }, { root: path.join(parent, 'repo') });
symlinkSync(path.join(parent, 'beside'), path.join(root, 'out'), 'junction');
symlinkSync(path.join(root, 'src'), path.join(root, 'in'), 'junction');

test.each(['src/a.ts', '..dots.ts', 'in/a.ts'])('%s may be opened', async (name) => {
  await expect(checkPath(root, name)).resolves.toBeUndefined();
});

test.each([
  '../beside/note.txt',
  'src/../../beside/note.txt',
  path.join(parent, 'beside', 'note.txt'),
  'out/note.txt',
  '.git/config',
  '.GIT/config',
])('%s is refused as outside the repository', async (name) => {
  await expect(checkPath(root, name)).rejects.toThrow('outside the repository');
});

test.each(['src/new.ts', 'src', ''])('"%s" is refused as no file', async (name) => {
  await expect(checkPath(root, name)).rejects.toThrow('not a file in your checkout');
});
