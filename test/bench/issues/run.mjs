// Bundles the benchmark with the product's code and runs it; docs/issues.md has the method.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import esbuild from 'esbuild';
import { nodeOptions } from '../../../esbuild.mjs';

const outfile = path.join(nodeOptions.absWorkingDir, 'dist', 'bench-issues.js');
await esbuild.build({ ...nodeOptions, entryPoints: ['test/bench/issues/main.ts'], outfile });
execFileSync(process.execPath, [outfile], { stdio: 'inherit' });
