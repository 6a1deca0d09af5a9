// Writes fixwright-<target>.vsix for each platform, this one first.
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { Command, Option } from 'commander';
import { build } from '../../esbuild.mjs';
import { BINARIES, stageBinaries } from './binaries.mjs';
import { NOTICES_FILE, noticesFor } from './notices.mjs';
import { extensionPage } from './page.mjs';

const root = path.join(import.meta.dirname, '..', '..');
const here = `${process.platform}-${process.arch}`;
const allTargets = Object.keys(BINARIES).sort((a, b) => Number(b === here) - Number(a === here));

const { target: targets, out } = new Command('npm run package --')
  .addOption(new Option('--target <platform...>', 'only these').choices(allTargets).default(allTargets))
  .option('--out <folder>', 'where the packages go', root)
  .parse()
  .opts();

async function stageFiles(stage) {
  const names = ['dist', 'media', '.vscodeignore', 'CHANGELOG.md', 'LICENSE'];
  for (const name of names) await cp(path.join(root, name), path.join(stage, name), { recursive: true });
  await writeFile(path.join(stage, 'README.md'), extensionPage(root));
  // What npm needs for the command line has no place in the extension, and vsce refuses `files`.
  const manifest = JSON.parse(await readFile(path.join(root, 'package.json'), 'utf8'));
  for (const key of Object.keys(manifest))
    if (/^(bin|files|scripts|allowScripts|overrides|\w*[dD]ependencies)$/.test(key)) delete manifest[key];
  await writeFile(path.join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
}

async function pack(target, bundled) {
  const stage = await mkdtemp(path.join(os.tmpdir(), 'fixwright-package-'));
  const modules = path.join(stage, 'dist', 'node_modules');
  try {
    await stageFiles(stage);
    const sources = [...bundled, ...(await stageBinaries(modules, target))];
    await writeFile(path.join(stage, 'dist', NOTICES_FILE), await noticesFor(sources));
    await createVSIX({
      cwd: stage,
      packagePath: path.resolve(out, `fixwright-${target}.vsix`),
      target,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}

await mkdir(out, { recursive: true });
const bundled = await build();
for (const target of targets) await pack(target, bundled);
