// Bundles the benchmark with the product's code and runs it; docs/benchmarks.md has the method.
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import esbuild from 'esbuild';
import { build, nodeOptions } from '../../../esbuild.mjs';

// Beside the other bundles, where it finds the grammars and the child processes.
const outfile = path.join(nodeOptions.absWorkingDir, 'dist', `bench-agent-${process.pid}.js`);
await build();
await esbuild.build({ ...nodeOptions, entryPoints: ['test/bench/agent/main.ts'], outfile });
const { main } = createRequire(import.meta.url)(outfile);
rmSync(outfile);
await main(nodeOptions.absWorkingDir);
