import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { badInput } from '../../../src/domain/problem';
import { git, gitBytes } from '../../../src/git/run';
import type { Case } from './cases';

export async function checkOut(root: string, commit: string): Promise<void> {
  if (!existsSync(path.join(root, '.git'))) throw badInput(`Clone the repository to ${root} and set it up.`);
  if (await git(root, ['status', '--porcelain']))
    throw badInput(`${root} has changes that are not committed. Commit or remove them.`);
  await git(root, ['checkout', '--quiet', '--detach', commit]);
}

/** What a proof must leave as it was. */
export async function stateOf(root: string): Promise<Record<string, string>> {
  return {
    status: await git(root, ['status', '--porcelain', '--untracked-files=all']),
    HEAD: await git(root, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD']),
    refs: await git(root, ['for-each-ref']),
    worktrees: await git(root, ['worktree', 'list', '--porcelain']),
  };
}

// With a fixed author and date, the same tree gives the same commit in every run.
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Benchmark'],
    [`GIT_${role}_EMAIL`, 'benchmark@example.com'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

type InIndex = (args: string[], input?: string | Buffer) => Promise<string>;

/** A child of the case's parent that no branch holds: the tree of `start`, after `edit`. */
async function commitOf(root: string, one: Case, start: string, edit: (run: InIndex) => Promise<unknown>) {
  const folder = await mkdtemp(path.join(os.tmpdir(), 'fixwright-bench-index-'));
  const env = { ...IDENTITY, GIT_INDEX_FILE: path.join(folder, 'index') };
  const run: InIndex = (args, input) => git(root, args, { env, input });
  try {
    await run(['read-tree', start]);
    await edit(run);
    return await run(['commit-tree', await run(['write-tree']), '-p', `${one.commit}^`, '-m', one.id]);
  } finally {
    await rm(folder, { recursive: true });
  }
}

export const commitWithoutFix = (root: string, one: Case) =>
  commitOf(root, one, `${one.commit}^`, async (run) => {
    for (const file of one.tests) {
      const range = [`${one.commit}^`, one.commit];
      const patch = await gitBytes(root, [
        'diff-tree',
        '-p',
        '--binary',
        ...range,
        '--',
        `:(literal)${file}`,
      ]);
      if (patch.length === 0)
        throw badInput(`The commit does not change ${file}. Correct the case's "tests".`);
      await run(['apply', '--cached', '--whitespace=nowarn'], patch);
    }
    if (one.testsPatch) await run(['apply', '--cached', '--whitespace=nowarn'], one.testsPatch);
  });

export const commitWithBreak = (root: string, one: Case, edit: NonNullable<Case['break']>) =>
  commitOf(root, one, one.commit, async (run) => {
    const parts = String(await gitBytes(root, ['cat-file', 'blob', `${one.commit}:${edit.path}`])).split(
      edit.old,
    );
    if (parts.length !== 2)
      throw badInput(
        `The break's old text is in ${edit.path} ${parts.length - 1} times. It must be there once.`,
      );
    const blob = await run(['hash-object', '-w', '--stdin'], parts.join(edit.new));
    const [mode] = (await run(['ls-files', '--stage', '--', `:(literal)${edit.path}`])).split(' ');
    await run(['update-index', '--cacheinfo', `${mode},${blob},${edit.path}`]);
  });

export const commitWithPatch = (root: string, one: Case, patch: string) =>
  commitOf(root, one, one.commit, (run) => run(['apply', '--cached', '--whitespace=nowarn'], patch));
