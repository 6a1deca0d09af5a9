// Puts node-llama-cpp and one platform's binaries under dist/node_modules, where the model worker finds them.
import { existsSync } from 'node:fs';
import { cp, readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import esbuild from 'esbuild';

const installed = path.join(path.dirname(import.meta.dirname), 'node_modules');

/** Vulkan serves every maker's GPU at a sixth of the size of CUDA. */
const BINARIES = {
  'darwin-arm64': ['mac-arm64-metal'],
  'darwin-x64': ['mac-x64'],
  'linux-arm64': ['linux-arm64'],
  'linux-x64': ['linux-x64', 'linux-x64-vulkan'],
  'win32-arm64': ['win-arm64'],
  'win32-x64': ['win-x64', 'win-x64-vulkan'],
};

const DATA_FILES = [
  'package.json',
  'LICENSE',
  'llama/binariesGithubRelease.json',
  'llama/llama.cpp.info.json',
];

/** The library forks this file to try a binary before loading it, so it must exist under its own name. */
const BINARY_TEST = 'dist/bindings/utils/testBindingBinary.js';

/** The library finds its files from each module's own URL, so a bundled module is told where it would have been. */
const keepModuleUrls = (library, bundle) => ({
  name: 'keep-module-urls',
  setup(build) {
    build.onLoad({ filter: /node-llama-cpp[\\/]dist[\\/].*\.js$/ }, async (module) => {
      const relative = path.relative(path.dirname(path.join(library, bundle)), module.path);
      const url = `new URL(${JSON.stringify(relative.replaceAll(path.sep, '/'))}, import.meta.url).href`;
      return { contents: (await readFile(module.path, 'utf8')).replaceAll('import.meta.url', url) };
    });
  },
});

export async function stageLlama(distFolder, target) {
  const binaries = BINARIES[target];
  if (!binaries)
    throw new Error(`No embedded model for ${target}. Use one of ${Object.keys(BINARIES).join(', ')}.`);
  const staged = path.join(distFolder, 'node_modules');
  for (const name of binaries.map((binary) => `@node-llama-cpp/${binary}`)) {
    if (!existsSync(path.join(installed, name)))
      throw new Error(`${name} is not installed. Build the package for ${target} on that platform.`);
    await cp(path.join(installed, name), path.join(staged, name), { recursive: true, dereference: true });
  }

  const library = await realpath(path.join(installed, 'node-llama-cpp'));
  for (const file of DATA_FILES)
    await cp(path.join(library, file), path.join(staged, 'node-llama-cpp', file));
  for (const bundle of ['dist/index.js', BINARY_TEST])
    await esbuild.build({
      entryPoints: [path.join(library, bundle)],
      outfile: path.join(staged, 'node-llama-cpp', bundle),
      bundle: true,
      platform: 'node',
      format: 'esm',
      target: 'node20',
      external: ['@node-llama-cpp/*', '@reflink/*', 'electron'],
      // Its CommonJS dependencies need `require`.
      banner: {
        js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
      },
      plugins: [keepModuleUrls(library, bundle)],
      logLevel: 'warning',
    });
}
