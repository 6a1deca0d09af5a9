import { cp } from 'node:fs/promises';
import path from 'node:path';
import { gitFields } from '../../git/run';
import type { Setting } from './commands';

/** Copies the ignored files that the user listed into the worktree, and returns their paths. */
export async function copyIgnoredFiles({ checks, checkout, root }: Setting): Promise<string[]> {
  if (checks.copy.length === 0) return [];
  const patterns = checks.copy.flatMap((name) => [`:(glob)${name}`, `:(glob)${name.replace(/\/$/, '')}/**`]);
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...patterns];
  // In node_modules, a copy would be written through a link into the user's own.
  const files = (await gitFields(checkout, listing)).filter(
    (file) => !file.split('/').includes('node_modules'),
  );
  for (const file of files)
    await cp(path.join(checkout, file), path.join(root, file), { dereference: true, recursive: true });
  return files;
}
