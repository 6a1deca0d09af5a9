// Bundles node-llama-cpp. As a dependency, it would make npm install every one of its GPU builds.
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

const BINARY_IMPORT = /import\(("@node-llama-cpp\/[\w-]+")\)/g;

// Its CommonJS dependencies need `require`. A native package is looked for first where `fixwright gpu` puts it.
const BANNER = `
import { createRequire as requireFrom } from 'node:module';
import { pathToFileURL as urlOfPath, fileURLToPath as pathOfUrl } from 'node:url';
const require = requireFrom(import.meta.url);
const binaryFolders = [process.env.FIXWRIGHT_GPU_FOLDER ?? [], pathOfUrl(new URL('.', import.meta.url))].flat();
const importBinary = (name) => import(urlOfPath(require.resolve(name, { paths: binaryFolders })).href);`;

/** The library finds its files from each module's own URL, so a bundled module is told where it would have been. */
const relocate = (library, bundle) => ({
  name: 'relocate',
  setup(build) {
    build.onLoad({ filter: /node-llama-cpp[\\/]dist[\\/].*\.js$/ }, async (module) => {
      const relative = path.relative(path.dirname(path.join(library, bundle)), module.path);
      const url = `new URL(${JSON.stringify(relative.replaceAll(path.sep, '/'))}, import.meta.url).href`;
      const source = await readFile(module.path, 'utf8');
      return {
        contents: source.replaceAll('import.meta.url', url).replace(BINARY_IMPORT, 'importBinary($1)'),
      };
    });
  },
});

/** Returns the files that went into it. */
export async function bundleLlama(folder) {
  const library = await realpath(path.join(installed, 'node-llama-cpp'));
  for (const file of DATA_FILES) await cp(path.join(library, file), path.join(folder, file));
  const sources = [];
  for (const bundle of ['dist/index.js', BINARY_TEST]) {
    const { metafile } = await esbuild.build({
      metafile: true,
      entryPoints: [path.join(library, bundle)],
      outfile: path.join(folder, bundle),
      bundle: true,
      platform: 'node',
      format: 'esm',
      target: 'node20',
      external: ['@reflink/*', 'electron'],
      banner: { js: BANNER },
      plugins: [relocate(library, bundle)],
      logLevel: 'warning',
    });
    sources.push(...Object.keys(metafile.inputs).map((file) => path.resolve(file)));
  }
  return sources;
}
