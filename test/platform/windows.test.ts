import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import path from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { ProcessTree } from '../../src/checks/process/process-tree';
import { fittingCommandLine } from '../../src/checks/runners/command-length';
import { applyCommands } from '../../src/cli/apply-commands';
import { git } from '../../src/git/run';
import { gitAsUser } from '../../src/git/user';
import { findProgram, findProgramSync } from '../../src/platform/find-program';
import { renameWhenFree } from '../../src/platform/rename';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  return { ...real, rename: vi.fn(real.rename) };
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('a repository’s own file is never taken for an installed program', async () => {
  const { root } = makeRepository({ 'a.txt': '' });
  for (const name of ['git', 'git.exe', 'only-here', 'only-here.cmd'])
    writeFileSync(path.join(root, name), '#!/bin/sh\nexit 9\n', { mode: 0o755 });
  // Windows searches as if PATH began like this.
  vi.stubEnv('PATH', ['.', process.env.PATH].join(path.delimiter));
  const start = process.cwd();
  process.chdir(root);
  onTestFinished(() => process.chdir(start));

  expect(await git(root, ['version'])).toMatch(/^git version/);
  expect((await gitAsUser(root, ['version'])).stdout).toMatch(/^git version/);
  expect([await findProgram('only-here'), findProgramSync('only-here')]).toEqual([undefined, undefined]);
  expect(await findProgram('only-here', `"${root}"`)).toContain(path.join(root, 'only-here'));
});

/** Two files on Windows, where the first rename finds one of them open. */
function filesInUse(whileOpen: (to: string) => void = () => undefined) {
  const folder = scratchFolder();
  writeFiles(folder, { from: 'ours', to: 'old' });
  const [from, to] = [path.join(folder, 'from'), path.join(folder, 'to')];
  utimesSync(to, 1, 1);
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.mocked(rename).mockImplementationOnce(async () => {
    whileOpen(to);
    throw Object.assign(new Error('in use'), { code: 'EPERM' });
  });
  return { from, to };
}

test('on Windows a file that is open for a moment is still replaced', async () => {
  const { from, to } = filesInUse();
  await renameWhenFree(from, to);
  expect(readFileSync(to, 'utf8')).toBe('ours');
});

test('but not one that was open to be saved', async () => {
  const { from, to } = filesInUse((file) => writeFileSync(file, 'theirs'));
  await expect(renameWhenFree(from, to)).rejects.toThrow('in use');
  expect(readFileSync(to, 'utf8')).toBe('theirs');
});

test('on Windows a patch is applied from a file, since PowerShell would alter it in a pipe', () => {
  expect(applyCommands('1a2b', 'C:\\shop', 'win32')).toMatch(
    /^fixwright deliver 1a2b --patch (".+") --force, then git -C "C:\\shop" apply \1$/,
  );
});

test('on Windows many long paths are split over commands that cmd.exe takes', () => {
  const files = Array.from({ length: 80 }, (_, at) => `./${'folder/'.repeat(16)}${at}.test.js`);
  const groups = fittingCommandLine(files, 'win32');
  expect(groups.flat()).toEqual(files);
  expect(groups.map((group) => group.join(' ').length < 6000)).toEqual([true, true]);
  expect(fittingCommandLine(files, 'linux')).toEqual([files]);
});

test('on Windows a command is ended even where taskkill does not work', async () => {
  const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 30_000)']);
  const ended = once(child, 'exit');
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  new ProcessTree(child).signal('SIGINT');
  platform.mockRestore();
  expect((await ended)[0]).not.toBe(0);
});
