// Builds dist after an install. For `npm install --global GIT_URL`, npm passes --global on to the install that
// should bring the build's tools, so that the clone gets none.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

const root = path.join(import.meta.dirname, '..', '..');
if (!existsSync(path.join(root, 'node_modules', 'esbuild'))) {
  const locally = [
    '--global=false',
    '--location=project',
    '--prefix',
    root,
    '--include=dev',
    '--ignore-scripts',
  ];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...locally], { stdio: ['ignore', 2, 2] });
}
await (await import('../../esbuild.mjs')).build();
