import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

type Files = Record<string, string | Uint8Array>;

/** A new folder that is removed when the test file ends. */
export const scratchFolder = (prefix = 'folder-') =>
  mkdtempSync(path.join(process.env.FIXWRIGHT_TEST_SCRATCH, prefix));

export function writeFiles(root: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), content);
  }
}

/** A real git repository with `files` in its first commit. */
export function makeRepository(files: Files, { root = scratchFolder('repo-'), commit = true } = {}) {
  mkdirSync(root, { recursive: true });
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  const repository = {
    root,
    git,
    write: (more: Files) => writeFiles(root, more),
    read: (name: string) => readFileSync(path.join(root, name), 'utf8'),
    bytes: (name: string) => readFileSync(path.join(root, name)),
    commit(message = 'Change files') {
      git('add', '-A');
      git('commit', '-q', '--allow-empty', '-m', message);
      return git('rev-parse', 'HEAD');
    },
  };
  git('init', '-q');
  repository.write(files);
  if (commit) repository.commit('Add files');
  return repository;
}
