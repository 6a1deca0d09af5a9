import path from 'node:path';
import { findProgramSync } from '../../platform/find-program';
import type { ProjectFiles } from '../detect/source';
import { inFolder, upFrom } from '../tree';
import { isModernYarn } from './plug-and-play';

type Files = Pick<ProjectFiles, 'checkout' | 'has'>;

const LOCK_FILES = [
  ['pnpm-lock.yaml', 'pnpm', 'pnpm install --frozen-lockfile'],
  ['bun.lock', 'bun', 'bun install --frozen-lockfile'],
  ['bun.lockb', 'bun', 'bun install --frozen-lockfile'],
  ['yarn.lock', 'yarn', 'yarn install --frozen-lockfile'],
  ['package-lock.json', 'npm', 'npm ci'],
] as const;

/** The package manager of the package in `folder`, by the nearest lock file, and how it installs. */
export function lockedManager(source: Files, folder: string) {
  for (const above of upFrom(folder)) {
    const found = LOCK_FILES.find(([lock]) => source.has(inFolder(above, lock)));
    if (!found) continue;
    const [, name, usual] = found;
    const isModern = name === 'yarn' && isModernYarn(path.join(source.checkout, above));
    return { name, install: { folder: above, command: isModern ? 'yarn install --immutable' : usual } };
  }
  return undefined;
}

/** What runs the package's scripts. npm can stand in wherever there is a node_modules. */
export function scriptRunner(source: Files, folder: string): string {
  const { name = 'npm' } = lockedManager(source, folder) ?? {};
  return findProgramSync(name) ? name : 'npm';
}
