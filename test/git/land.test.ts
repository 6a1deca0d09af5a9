import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { takeBase } from '../../src/git/base';
import { treeWith } from '../../src/git/changes';
import { commitTree } from '../../src/git/commits';
import { advanceCheckout, previewLanding } from '../../src/git/land';
import { makeRepository } from '../support/repository';

const OLD = 'one\n2\n3\n4\n5\n6\n';
const NEW = OLD.replace('one', 'fixed');
const MINE = 'mine\n';

/** A change to the checkout as it is now. Undefined deletes a file. */
async function changeOf({ root }, files: Record<string, string | undefined>) {
  const { commit: from } = await takeBase(root, 'job', 'working-tree');
  const tree = await treeWith(root, from, new Map(Object.entries(files)));
  return { from, to: await commitTree(root, tree, from, 'Fix') };
}

async function land({ root }, change) {
  const landing = await previewLanding(root, change);
  await advanceCheckout(root, landing, await commitTree(root, landing.tree, landing.head, 'Fix'));
}

const leftovers = ({ root }) =>
  readdirSync(path.join(root, '.git'), { recursive: true }).filter((name) => /\.lock$|staging/.test(name));

test('hidden edits and their flags stay, and stay out of the commit', async () => {
  const repository = makeRepository({ skip: OLD, assume: OLD, later: OLD, other: OLD });
  const { git, write, read } = repository;
  git('update-index', '--skip-worktree', 'skip', 'later', 'other');
  git('update-index', '--assume-unchanged', 'assume', 'later');
  write({ skip: OLD + MINE, assume: OLD + MINE, other: MINE });
  const flags = git('ls-files', '-v');
  const change = await changeOf(repository, { skip: NEW + MINE, assume: NEW + MINE, later: NEW });

  write({ later: OLD.replace('one', 'mine') });
  await expect(land(repository, change)).rejects.toThrow(/overlaps your uncommitted work in later/);
  write({ later: OLD + MINE });
  await land(repository, change);
  expect(['skip', 'assume', 'later', 'other'].map(read)).toEqual([NEW + MINE, NEW + MINE, NEW + MINE, MINE]);
  expect(git('show', 'HEAD:skip', 'HEAD:assume', 'HEAD:later', 'HEAD:other')).toBe(
    (NEW.repeat(3) + OLD).trim(),
  );
  expect([git('ls-files', '-v'), git('status', '--porcelain')]).toEqual([flags, '']);
});

test.each(['--sparse-index', '--no-sparse-index'])('a checkout with %s stays sparse', async (kind) => {
  const repository = makeRepository({ 'in/a': OLD, 'out/b': OLD, 'out/c': OLD });
  const { git, root, read } = repository;
  git('sparse-checkout', 'set', '--cone', kind, 'in');
  await land(repository, await changeOf(repository, { 'in/a': NEW, 'out/b': NEW }));
  expect([read('in/a'), existsSync(path.join(root, 'out'))]).toEqual([NEW, false]);
  expect(git('diff', '--name-status', 'HEAD~', 'HEAD')).toBe('M\tin/a\nM\tout/b');
  expect([git('ls-files', '-v'), git('status', '--porcelain')]).toEqual(['H in/a\nS out/b\nS out/c', '']);
});

test('permissions, links, line endings and filters are kept, and files and folders swap', async () => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  const attributes = 'dos text\nupper filter=case\n';
  const files = {
    '.gitattributes': attributes,
    run: OLD,
    dos: crlf(OLD),
    upper: OLD,
    file: '',
    'folder/a': 'a',
  };
  const repository = makeRepository(files, { commit: false });
  const { git, root, read } = repository;
  git('config', 'filter.case.clean', 'tr A-Z a-z');
  git('config', 'filter.case.smudge', 'tr a-z A-Z');
  chmodSync(path.join(root, 'run'), 0o700);
  symlinkSync('run', path.join(root, 'link'));
  repository.commit();
  const swapped = { file: undefined, 'file/a': 'x', 'folder/a': undefined, folder: 'y' };
  await land(
    repository,
    await changeOf(repository, { run: NEW, dos: NEW, upper: NEW, link: 'dos', ...swapped }),
  );
  expect(['run', 'dos', 'upper', 'file/a', 'folder'].map(read)).toEqual([
    NEW,
    crlf(NEW),
    NEW.toUpperCase(),
    'x',
    'y',
  ]);
  expect(lstatSync(path.join(root, 'run')).mode & 0o777).toBe(0o700);
  expect(readlinkSync(path.join(root, 'link'))).toBe('dos');
  expect([git('status', '--porcelain'), leftovers(repository)]).toEqual(['', []]);
});

test('a file that was committed before its line endings were normalised can be changed', async () => {
  const repository = makeRepository({ dos: 'one\r\n' });
  utimesSync(path.join(repository.root, 'dos'), 1, 1);
  repository.git('update-index', '--refresh');
  repository.write({ '.git/info/attributes': 'dos text\n' });
  await land(repository, await changeOf(repository, { dos: 'fixed\r\n' }));
  expect(repository.read('dos')).toBe('fixed\r\n');
});

test('what was left out or is ignored is never overwritten, be it a file, a link or in place of a folder', async () => {
  const repository = makeRepository({ '.gitignore': 'link\n' });
  repository.write({ data: Buffer.alloc(6 * 2 ** 20), 'env/pyvenv.cfg': MINE, 'env/same': NEW });
  symlinkSync('nowhere', path.join(repository.root, 'link'));
  const change = await changeOf(repository, {
    'data/a': NEW,
    'env/pyvenv.cfg': NEW,
    'env/same': NEW,
    link: NEW,
  });
  const { overlapping, written } = await previewLanding(repository.root, change);
  expect([overlapping.sort(), written]).toEqual([['data', 'env/pyvenv.cfg', 'link'], ['env/same']]);
});

test('a write that fails, or a save meanwhile, changes no file, and the next try finishes', async () => {
  const repository = makeRepository({ '.gitattributes': 'b filter=step\n', a: OLD, b: OLD });
  const { git, write, read } = repository;
  const change = await changeOf(repository, { a: NEW, b: NEW });
  write({ b: OLD + MINE });
  git('config', 'filter.step.required', 'true');
  git('config', 'filter.step.clean', 'cat');
  git('config', 'filter.step.smudge', 'false');
  await expect(land(repository, change)).rejects.toThrow(/none of your files was changed/);
  git('config', 'filter.step.smudge', 'echo mine >> a; cat');
  await expect(land(repository, change)).rejects.toThrow(/none of your files.*\na changed in the meantime/);
  expect([read('a'), read('b'), leftovers(repository)]).toEqual([OLD + MINE, OLD + MINE, []]);
  git('config', 'filter.step.smudge', 'cat');
  await land(repository, change);
  expect([read('a'), read('b')]).toEqual([NEW + MINE, NEW + MINE]);
});

test('after a kill, half a rename is finished and our locks are removed, but not another command’s', async () => {
  const repository = makeRepository({ a: OLD });
  const { root, write, read, git } = repository;
  const change = await changeOf(repository, { a: undefined, b: OLD });
  const staging = `.git/fixwright-staging-${spawnSync('git', ['version']).pid}-x`;
  const inGit = (name: string) => path.join(root, '.git', name);
  write({ a: OLD + MINE, b: OLD + MINE, [`${staging}/index`]: 'ours', '.git/index.lock': '' });
  await expect(land(repository, change)).rejects.toThrow(/Another git process/);

  rmSync(inGit('index.lock'));
  write({ [`${staging}/index`]: 'ours', [`${staging}/ref-locks`]: inGit('HEAD.lock'), '.git/HEAD.lock': '' });
  linkSync(path.join(root, staging, 'index'), inGit('index.lock'));
  await land(repository, change);
  expect([read('b'), git('status', '--porcelain'), leftovers(repository)]).toEqual([OLD + MINE, ' M b', []]);
});
