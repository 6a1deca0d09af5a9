import { execFileSync } from 'node:child_process';

// Tests start the real child processes and the real command line, so they need the bundles.
export default function setup() {
  if (globalThis.fixwrightBuilt) return;
  globalThis.fixwrightBuilt = true;
  execFileSync(process.execPath, ['esbuild.mjs'], { stdio: 'inherit' });
}
