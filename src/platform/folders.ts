import path from 'node:path';
import envPaths from 'env-paths';

/** Where the store, worktrees and downloaded models live. */
export function homeFolder(): string {
  const chosen = process.env.FIXWRIGHT_HOME;
  return chosen ? path.resolve(chosen) : envPaths('fixwright', { suffix: '' }).data;
}

/** A file that the build put beside the bundles. */
export const bundlePath = (...names: string[]) => path.join(BUNDLE_FOLDER, ...names);
