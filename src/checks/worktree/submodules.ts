import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { git, gitFields } from '../../git/run';
import type { TreeEntry } from '../../git/trees';
import { digest } from '../build/tree-keys';
import { readIfThere } from '../runners/reader';
import { SCRATCH, type CommandContext } from './commands';
import { remove } from './links';

const SUBMODULE = '160000';

/** A submodule that the worktree lacks. `absent`: the checkout lacks it too. `commit`: it lacks the one that is named. */
export interface MissingSubmodule {
  folder: string;
  reason: 'absent' | 'commit';
}

type Places = Pick<CommandContext, 'checkout' | 'root'>;

/** Writes the submodule's files with an index of our own, so that its repository is only read. */
async function provide(
  { checkout, root }: Places,
  folder: string,
  commit: string,
): Promise<MissingSubmodule[]> {
  const [theirs, ours] = [path.join(checkout, folder), path.join(root, folder)];
  const index = path.join(root, SCRATCH, `submodule-${digest(folder)}`);
  const missing = async (reason: MissingSubmodule['reason']) => {
    await remove(ours);
    await mkdir(ours, { recursive: true });
    return [{ folder, reason }];
  };
  if (!existsSync(path.join(theirs, '.git'))) return missing('absent');

  await mkdir(ours, { recursive: true });
  const isEmpty = (await readdir(ours)).length === 0;
  const [had, ...known] = isEmpty ? [] : ((await readIfThere(`${index}.commit`)) ?? '').split('\0');
  let nested = known;
  if (had !== commit) {
    const env = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none', GIT_LFS_SKIP_SMUDGE: '1' };
    const rows = await gitFields(theirs, ['ls-tree', '-r', '-z', commit], { env, accept: [128] });
    if (rows.length === 0) return missing('commit');
    for (const file of [`${index}.commit`, `${index}.lock`, index]) await rm(file, { force: true });
    await remove(ours);
    await mkdir(ours, { recursive: true });
    const GIT_DIR = await git(theirs, ['rev-parse', '--absolute-git-dir']);
    await git(
      ours,
      ['read-tree', '--reset', '-u', '--no-sparse-checkout', '--no-recurse-submodules', commit],
      {
        env: { ...env, GIT_DIR, GIT_WORK_TREE: ours, GIT_INDEX_FILE: index },
      },
    );
    nested = rows.filter((row) => row.startsWith(SUBMODULE));
    await writeFile(`${index}.commit`, [commit, ...nested].join('\0'));
  }
  const missingBelow: MissingSubmodule[] = [];
  for (const row of nested) {
    const [, id = '', name = ''] = /^\d+ \w+ (\w+)\t(.*)$/s.exec(row) ?? [];
    missingBelow.push(...(await provide({ checkout, root }, `${folder}/${name}`, id)));
  }
  return missingBelow;
}

/** Fills each submodule of the tree with the commit that it names, from the checkout's own objects. */
export async function provideSubmodules(
  places: Places,
  tree: ReadonlyMap<string, TreeEntry>,
): Promise<MissingSubmodule[]> {
  const missing: MissingSubmodule[] = [];
  for (const [folder, { mode, id }] of tree)
    if (mode === SUBMODULE) missing.push(...(await provide(places, folder, id)));
  return missing;
}
