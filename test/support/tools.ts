import os from 'node:os';
import path from 'node:path';
import which from 'which';

const cache = path.join(os.homedir(), '.cache', 'fixwright-test');

/** The home folder that tests of real models share, so that each model is downloaded once. */
export const sharedHome = path.join(cache, 'home');

/** A program from the tests' cache or from PATH. Without it CI fails; elsewhere the caller skips, with a warning. */
export function findTool(name: string, folder = name): string | undefined {
  const folders = [path.join(cache, folder, 'bin'), process.env.PATH].join(path.delimiter);
  const found = which.sync(name, { path: folders, nothrow: true });
  if (found) return found;
  const message = `${name} is not installed, so the tests that need it cannot run. .ci/run installs it.`;
  if (process.env.CI) throw new Error(message);
  console.warn(`SKIPPED: ${message}`);
  return undefined;
}
