import which from 'which';
import type { Source } from '../detect/source';
import { inFolder, upFrom } from '../tree';

const LOCK_FILES = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['yarn.lock', 'yarn'],
  ['package-lock.json', 'npm'],
] as const;

/** The package manager of the package in `folder`, by the nearest lock file. */
export function managerIn(source: Source, folder: string) {
  const [top, name = 'npm'] =
    upFrom(folder).flatMap((above) =>
      LOCK_FILES.filter(([lock]) => source.has(inFolder(above, lock))).map(
        ([, one]) => [above, one] as const,
      ),
    )[0] ?? [];
  /** npm can run the scripts of any package that has its node_modules. */
  const runs = name === 'npm' || which.sync(name, { nothrow: true }) ? name : 'npm';
  return { name, top, runs };
}
