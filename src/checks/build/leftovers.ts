import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { inFolder } from '../tree';
import { remove } from '../worktree/links';
import { OUTPUT_FOLDERS } from './names';
import { filesUnder, removeFiles, statOf } from './written-files';

/** These tools have an output folder of the same name, and keep it up to date themselves. */
const OTHER_BUILDS = /^(CMakeLists\.txt|meson\.build|(build|settings)\.gradle(\.kts)?)$/;

/**
 * Removes from these packages the output and incremental state that no known build made: that of an install's
 * scripts, of a test command that builds, or of a build that was killed.
 */
export async function removeLeftovers(
  root: string,
  folders: Iterable<string>,
  outputs: readonly string[],
  isKept: (file: string) => boolean,
): Promise<void> {
  const places = new Set(outputs);
  for (const folder of folders) {
    const names = await readdir(path.join(root, folder)).catch((): string[] => []);
    const isShared = names.some((name) => OTHER_BUILDS.test(name));
    for (const name of names)
      if (name.endsWith('.tsbuildinfo') || (OUTPUT_FOLDERS.includes(name) && !isShared))
        places.add(inFolder(folder, name));

    // The worktree has caches of its own, unless git tracks node_modules as a link.
    const modules = path.join(root, folder, 'node_modules');
    if (!statOf(modules)?.isDirectory()) continue;
    await remove(path.join(modules, '.tmp'));
    const cached = [...filesUnder(modules, '.cache', (name) => name.split('/').length > 3)];
    await removeFiles(
      modules,
      cached.filter((name) => /tsbuildinfo/i.test(name)),
    );
  }
  const skip = (name: string) => isKept(name) || name.endsWith('node_modules');
  await removeFiles(
    root,
    [...places].flatMap((place) => [...filesUnder(root, place, skip)]),
  );
}
