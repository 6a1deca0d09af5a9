import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { gitFolderOf } from './repository';
import { gitFields } from './run';

/** Where package managers put the programs that hooks call. */
const TOOL_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor'];
const MANIFESTS = ['package.json', 'pyproject.toml', 'requirements.txt', 'composer.json'];

const recordIn = (gitFolder: string) => path.join(gitFolder, 'fixwright-lent');

/** A folder of links rather than one link, which a pattern such as `.venv/` would not ignore. */
async function mirror(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  await writeFile(path.join(to, '.gitignore'), '*\n');
  for (const name of await readdir(from)) {
    const [there, here] = [path.join(from, name), path.join(to, name)];
    if (name === '.gitignore' || !existsSync(there)) continue;
    // Windows lets anyone link to a folder, but not to a file.
    await ((await stat(there)).isDirectory() ? symlink(there, here, 'junction') : copyFile(there, here));
  }
}

/**
 * Removes the tools that were linked into a worktree, also by a process that died: an install there would write
 * through it.
 */
export async function unlinkTools(folder: string, gitFolder: string): Promise<void> {
  const linked = await readFile(recordIn(gitFolder), 'utf8').catch(() => '');
  for (const name of linked.split('\0').filter(Boolean))
    await rm(path.join(folder, name), { recursive: true, force: true, maxRetries: 3 });
  await rm(recordIn(gitFolder), { force: true });
}

/** While `work` runs, the worktree at `folder` has those installed tools of the checkout's that it lacks. */
export async function withTools<Result>(
  root: string,
  folder: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const gitFolder = await gitFolderOf(folder);
  await unlinkTools(folder, gitFolder);
  const manifests = await gitFields(folder, ['ls-files', '-z', ...MANIFESTS.map((name) => `*/${name}`)]);
  const missing = [...new Set(['.', ...manifests.map((file) => path.dirname(file))])]
    .flatMap((project) => TOOL_FOLDERS.map((name) => path.join(project, name)))
    .filter((name) => existsSync(path.join(root, name, '/')) && !existsSync(path.join(folder, name)));
  await writeFile(recordIn(gitFolder), missing.join('\0'));
  try {
    for (const name of missing) await mirror(path.join(root, name), path.join(folder, name));
    return await work();
  } finally {
    await unlinkTools(folder, gitFolder);
  }
}
