// Bundles the benchmark and runs it; docs/benchmarks.md has the method.
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import esbuild from 'esbuild';
import { build, nodeOptions } from '../../../esbuild.mjs';

const dist = path.join(nodeOptions.absWorkingDir, 'dist');
const outfile = path.join(dist, `bench-prove-${process.pid}.js`);
await esbuild.build({ ...nodeOptions, entryPoints: ['test/bench/prove/main.ts'], outfile });
const { main } = createRequire(import.meta.url)(outfile);
rmSync(outfile);
await main(async () => {
  await build();
  return path.join(dist, 'cli.js');
});
