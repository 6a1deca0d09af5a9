// Puts node-llama-cpp under dist/node_modules, where the model worker finds it.
import { cp, readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import esbuild from 'esbuild';

const installed = path.join(import.meta.dirname, '..', '..', 'node_modules');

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

/** Returns the files that went into it. */
export async function stageLlama(staged) {
  const library = await realpath(path.join(installed, 'node-llama-cpp'));
  for (const file of DATA_FILES)
    await cp(path.join(library, file), path.join(staged, 'node-llama-cpp', file));
  const sources = [];
  for (const bundle of ['dist/index.js', BINARY_TEST]) {
    const { metafile } = await esbuild.build({
      metafile: true,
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
    sources.push(...Object.keys(metafile.inputs).map((file) => path.resolve(file)));
  }
  return sources;
}
