import { constants, existsSync } from 'node:fs';
import { cp, mkdir, readdir, readlink, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { OUTPUT_FOLDERS } from '../build/names';

// Tools write to these, so each worktree has its own.
const CACHES = /^\.(cache|vite.*|tmp|gitignore|fixwright-.*)$/;

/** Git then ignores the folder, whatever the project's own patterns say. */
export async function makeIgnoredFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, '.gitignore'), '*\n');
}

/** Removes links, never what they lead to. */
export const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });

function within(root: string, file: string): string | undefined {
  const relative = path.relative(root, file);
  return relative.startsWith('..') || path.isAbsolute(relative) ? undefined : relative;
}

/**
 * Fills `folder`'s node_modules in the worktree from that under `source`, with links to its packages or with copies.
 * Either way, what led to a workspace package there leads to the worktree's own. `origin` is where `source` was when
 * it was installed.
 */
export async function mirrorModules(
  { source, origin, worktree, folder }: { source: string; origin: string; worktree: string; folder: string },
  how: 'link' | 'copy',
): Promise<void> {
  const top = await realpath(path.join(source, folder, 'node_modules'));
  // node_modules may itself be a link into another checkout of the project.
  const roots = [source, origin];
  if (top.endsWith(path.join(path.sep, folder, 'node_modules')))
    roots.push(
      path.join(
        top,
        ...folder
          .split('/')
          .filter(Boolean)
          .map(() => '..'),
        '..',
      ),
    );

  const redirect = (target: string, here: string) => {
    const relative = roots.map((root) => within(root, target)).find((one) => one !== undefined);
    if (relative === undefined) return target;
    const own = path.join(worktree, relative);
    // A link may lead to a package's build, which is made later.
    const isBuilt =
      OUTPUT_FOLDERS.includes(path.basename(own)) && existsSync(path.join(own, '..', 'package.json'));
    const isOurs = relative.split(path.sep).includes('node_modules') || existsSync(own) || isBuilt;
    // Relative, so that the link still works once the folder is moved to the store.
    return isOurs ? path.relative(path.dirname(here), own) || '.' : target;
  };

  const fill = async (from: string, to: string): Promise<void> => {
    await mkdir(to, { recursive: true });
    const entries = await readdir(from, { withFileTypes: true });
    await Promise.all(
      entries.map(async (entry) => {
        if (from === top && CACHES.test(entry.name)) return;
        const [there, here] = [path.join(from, entry.name), path.join(to, entry.name)];
        if (entry.isSymbolicLink())
          await symlink(redirect(path.resolve(from, await readlink(there)), here), here, 'junction');
        else if (!entry.isDirectory()) await cp(there, here, { mode: constants.COPYFILE_FICLONE });
        else if (how === 'copy' || /^(@|\.bin$)/.test(entry.name)) await fill(there, here);
        else await symlink(there, here, 'junction');
      }),
    );
  };
  const modules = path.join(worktree, folder, 'node_modules');
  await remove(modules);
  await makeIgnoredFolder(modules);
  await fill(top, modules);
}
