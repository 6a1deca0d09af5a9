// Writes fixwright-<target>.vsix for this platform, or to the path given as the argument.
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from '../esbuild.mjs';
import { stageLlama } from './stage-llama.mjs';

const root = path.dirname(import.meta.dirname);
const target = `${process.platform}-${process.arch}`;
const packagePath = path.resolve(process.argv[2] ?? path.join(root, `fixwright-${target}.vsix`));

/** LanceDB has no binary for Intel Macs, where the index runs on words and graph alone. */
const LANCEDB_BINARIES = {
  'darwin-arm64': 'darwin-arm64',
  'linux-arm64': 'linux-arm64-gnu',
  'linux-x64': 'linux-x64-gnu',
  'win32-arm64': 'win32-arm64-msvc',
  'win32-x64': 'win32-x64-msvc',
};

async function stageFiles(stage) {
  const names = ['dist', 'media', '.vscodeignore', 'README.md', 'CHANGELOG.md', 'LICENSE'];
  for (const name of names.filter((name) => existsSync(path.join(root, name)))) {
    await cp(path.join(root, name), path.join(stage, name), { recursive: true });
  }
  // What npm needs for the command line has no place in the extension, and vsce refuses `files`.
  const manifest = JSON.parse(await readFile(path.join(root, 'package.json'), 'utf8'));
  for (const key of ['bin', 'files', 'scripts', 'allowScripts', 'overrides', 'dependencies'])
    delete manifest[key];
  delete manifest.devDependencies;
  await writeFile(path.join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
}

async function stageLanceDb(dist) {
  if (!LANCEDB_BINARIES[target]) return;
  const binary = path.join('node_modules', '@lancedb', `lancedb-${LANCEDB_BINARIES[target]}`);
  await cp(path.join(root, binary), path.join(dist, binary), { recursive: true, dereference: true });
}

await build();
const stage = await mkdtemp(path.join(os.tmpdir(), 'fixwright-package-'));
try {
  await stageFiles(stage);
  await stageLanceDb(path.join(stage, 'dist'));
  await stageLlama(path.join(stage, 'dist'), target);
  await createVSIX({
    cwd: stage,
    packagePath,
    target,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  await rm(stage, { recursive: true, force: true });
}
