// llama.cpp's CUDA and Vulkan builds are large, so they are downloaded only on request.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { InstallOptions } from '../../domain/catalog';
import { failure } from '../../domain/problem';
import { bundlePath } from '../../platform/folders';
import { renameWhenFree } from '../../platform/rename';
import { needSpace, whileLocked } from './download';
import pinned from './gpu-packages.json';

export const GPU_NAMES = { cuda: 'CUDA', vulkan: 'Vulkan', metal: 'Metal' } as const;
export type Gpu = keyof typeof GPU_NAMES;

export interface GpuBuild {
  gpu: Gpu;
  /** Once unpacked. */
  bytes: number;
  packages: { name: string; version: string; integrity: string }[];
}

/** A build loads only into the library's own version. The folder exists once the user has chosen, even if they chose none. */
export const gpuFolder = (home: string) => path.join(home, 'gpu', pinned.version);

/** What can be downloaded for this platform, if anything. */
export function gpuBuild(
  gpu: Gpu,
  { platform, arch }: Pick<NodeJS.Process, 'platform' | 'arch'> = process,
): GpuBuild | undefined {
  const prefix = `${platform === 'win32' ? 'win' : platform}-${arch}-${gpu}`;
  const found = Object.entries(pinned.packages).filter(([name]) => name.startsWith(prefix));
  if (found.length === 0) return undefined;
  return {
    gpu,
    bytes: found.reduce((sum, [, { bytes }]) => sum + bytes, 0),
    packages: found.map(([name, { integrity }]) => ({
      name: `@node-llama-cpp/${name}`,
      version: pinned.version,
      integrity,
    })),
  };
}

/** Whether it was downloaded, or came with Fixwright, as Vulkan does in the extension. */
export function isInstalled({ packages }: GpuBuild, home: string): boolean {
  const { resolve } = createRequire(bundlePath('cli.js'));
  try {
    for (const { name } of packages) resolve(name, { paths: [gpuFolder(home), bundlePath()] });
    return true;
  } catch {
    return false;
  }
}

export const hasChosenGpu = (home: string) => existsSync(gpuFolder(home));

/** npm knows the user's registry, proxy and credentials, and refuses a package whose hash is not the lock file's. */
async function downloadInto(folder: string, { gpu, bytes, packages }: GpuBuild, signal: AbortSignal) {
  await needSpace(folder, bytes);
  const dependencies = Object.fromEntries(packages.map(({ name, version }) => [name, version]));
  const locked = Object.fromEntries(packages.map(({ name, ...pin }) => [`node_modules/${name}`, pin]));
  const lock = { lockfileVersion: 3, packages: { '': { dependencies }, ...locked } };
  await writeFile(path.join(folder, 'package.json'), JSON.stringify({ dependencies }));
  await writeFile(path.join(folder, 'package-lock.json'), JSON.stringify(lock));

  const { execa } = await import('execa');
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];
  const { failed, stderr, shortMessage } = await execa('npm', ['ci', '--prefix', folder, ...flags], {
    cwd: folder,
    stdin: 'ignore',
    cancelSignal: signal,
    reject: false,
  });
  signal.throwIfAborted();
  if (failed)
    throw failure(
      `npm could not download the ${GPU_NAMES[gpu]} build. Check that npm is on PATH and can reach its registry, then retry.\n${stderr || (shortMessage ?? '')}`,
    );
}

/** Replaces whatever was downloaded before, which stays if the download fails. With no build, it only removes that. */
export async function installGpuBuild(home: string, build: GpuBuild | undefined, options: InstallOptions) {
  const folder = gpuFolder(home);
  const parent = path.dirname(folder);
  const partial = path.join(parent, 'download');
  await whileLocked(parent, options, async () => {
    await rm(partial, { recursive: true, force: true });
    await mkdir(partial);
    try {
      if (build) await downloadInto(partial, build, options.signal);
      for (const name of await readdir(parent))
        if (name !== path.basename(partial)) await rm(path.join(parent, name), { recursive: true });
      await renameWhenFree(partial, folder);
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
  });
}
