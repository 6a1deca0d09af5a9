import { existsSync } from 'node:fs';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import esbuild from 'esbuild';
import svelte from 'esbuild-svelte';
import { bundleLlama } from './.ci/package/llama.mjs';
import { buildExtensionParts } from './.ci/package/extension-parts.mjs';
import { NOTICES_FILE, noticesFor } from './.ci/package/notices.mjs';

const root = path.dirname(fileURLToPath(import.meta.url));
const dist = path.join(root, 'dist');
const require = createRequire(import.meta.url);

/** Bundle name to source file, for everything that runs on Node outside the editor. */
const nodeEntries = {
  cli: 'src/cli/main.ts',

  // Child processes: the codebase
  'index-process': 'src/codebase/process.ts',
  'index-worker': 'src/codebase/index/worker.ts',
  'vector-process': 'src/codebase/vectors/process.ts',

  // Child processes: issues
  'import-process': 'src/app/tracker/import-process.ts',

  // Child processes: models
  'model-worker': 'src/models/embedded/worker.ts',

  // Child processes: external agents
  'agent-process': 'src/agent/external/process.ts',
  'agent-tools': 'src/agent/external/tool-bridge.ts',

  // Child processes: checks
  'check-supervisor': 'src/checks/process/supervisor.ts',
  'syntax-process': 'src/checks/syntax/process.ts',
};

/** Name in dist to source, for files that are loaded at run time. */
const assets = {
  // The codebase
  'grammars/runtime.wasm': 'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  'grammars/c.wasm': 'node_modules/tree-sitter-c/tree-sitter-c.wasm',
  'grammars/csharp.wasm': 'node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm',
  ...Object.fromEntries(
    ['typescript', 'tsx', 'javascript', 'python', 'go', 'rust', 'java', 'cpp', 'ruby', 'php'].map((name) => [
      `grammars/${name}.wasm`,
      `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`,
    ]),
  ),

  // Models
  'ort-wasm-simd-threaded.mjs': 'node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.mjs',
  'ort-wasm-simd-threaded.wasm': 'node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm',
};

/** Large libraries that most runs never use. Each is a bundle of its own, which is read only when it is imported. */
const lazyLibraries = {
  'library-anthropic': '@anthropic-ai/sdk',
  'library-openai': 'openai',
  'library-prices': '@pydantic/genai-prices',
  'library-octokit': '@octokit/rest',
  'library-gitlab': '@gitbeaker/core',
  'library-gitlab-requests': '@gitbeaker/requester-utils',
  'library-gitea': 'gitea-js',
  'library-html': 'html-to-text',
  'library-mcp-client': '@modelcontextprotocol/client',
  'library-mcp-stdio': '@modelcontextprotocol/client/stdio',
  'library-encodings': '@exodus/bytes/encoding.js',
  'library-yaml': 'yaml',
  'library-csv': 'csv-parse',
  'library-undici': 'undici',
  'library-prompts': '@inquirer/prompts',
};

const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    for (const [name, library] of Object.entries(lazyLibraries)) {
      bundler.onResolve({ filter: new RegExp(`^${library}$`) }, () => ({
        path: `./${name}.js`,
        external: true,
      }));
    }
    bundler.onResolve({ filter: /^node-llama-cpp$/ }, () => ({
      path: './llama/dist/index.js',
      external: true,
    }));
  },
};

/** zod would bring its messages in sixty languages into every process. */
const onlyEnglishMessages = {
  name: 'only-english-messages',
  setup(bundler) {
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

export const nodeOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  loader: { '.md': 'text', '.scm': 'text' },
  external: [
    'vscode',
    '*.node',
    '@lancedb/lancedb-*',
    'libsql',
    'node-llama-cpp',
    '@huggingface/transformers',
  ],
  // The ES module builds of these fail inside a CommonJS bundle.
  alias: {
    'web-tree-sitter': require.resolve('web-tree-sitter'),
    'onnxruntime-web': require.resolve('onnxruntime-web'),
  },
  define: { BUNDLE_FOLDER: '__dirname' },
  // Less text loads faster. Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 400,
  plugins: [onlyEnglishMessages],
  logLevel: 'warning',
};

/** The panel's page: panel.js, panel.css and the icon font. */
const panelOptions = {
  absWorkingDir: root,
  entryPoints: { panel: 'webview/main.ts' },
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'chrome130',
  conditions: ['svelte', 'browser', 'production'],
  loader: { '.ttf': 'file' },
  assetNames: '[name]',
  plugins: [svelte({ compilerOptions: { css: 'external', runes: true } })],
  logLevel: 'warning',
};

const bundle = (options) => esbuild.build({ outdir: dist, ...options, metafile: true });

async function buildExtension(options) {
  const parts = await buildExtensionParts(options, dist);
  await bundle({
    ...options,
    entryPoints: { extension: 'src/extension/main.ts' },
    define: { ...options.define, EXTENSION_PARTS: JSON.stringify(parts.names) },
  });
  return parts;
}

/** Returns the files that went into dist. */
export async function build() {
  await mkdir(dist, { recursive: true });
  const ourCode = { ...nodeOptions, plugins: [...nodeOptions.plugins, librariesApart] };
  const built = await Promise.all([
    bundle({ ...ourCode, entryPoints: nodeEntries }),
    buildExtension(ourCode),
    bundle({ ...nodeOptions, entryPoints: lazyLibraries }),
    bundle(panelOptions),
  ]);
  for (const [name, source] of Object.entries(assets))
    await cp(path.resolve(root, source), path.join(dist, name));
  // What Open Manual shows. An earlier build's copy may have pages that are gone.
  await rm(path.join(dist, 'manual'), { recursive: true, force: true });
  for (const name of ['README.md', 'docs'])
    await cp(path.join(root, name), path.join(dist, 'manual', name), { recursive: true });
  const llama = await bundleLlama(path.join(dist, 'llama'));
  const sources = [
    ...llama,
    ...built.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    ...Object.values(assets),
  ]
    .map((file) => path.resolve(root, file))
    .filter((file) => existsSync(file));
  await writeFile(path.join(dist, NOTICES_FILE), await noticesFor(sources));
  return sources;
}

if (process.argv[1] && path.basename(process.argv[1]) === 'esbuild.mjs') await build();
