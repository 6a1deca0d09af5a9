// The native packages of each platform.
import { existsSync } from 'node:fs';
import { cp, mkdtemp, readFile, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';

const root = path.join(import.meta.dirname, '..', '..');
const lanceDb = (name) => `@lancedb/lancedb-${name}`;
const llama = (name) => `@node-llama-cpp/${name}`;

/** LanceDB has no binary for Intel Macs. Vulkan serves every maker's GPU at a sixth of the size of CUDA. */
export const BINARIES = {
  'darwin-arm64': [lanceDb('darwin-arm64'), llama('mac-arm64-metal')],
  'darwin-x64': [llama('mac-x64')],
  'linux-arm64': [lanceDb('linux-arm64-gnu'), llama('linux-arm64')],
  'linux-x64': [lanceDb('linux-x64-gnu'), llama('linux-x64'), llama('linux-x64-vulkan')],
  'win32-arm64': [lanceDb('win32-arm64-msvc'), llama('win-arm64')],
  'win32-x64': [lanceDb('win32-x64-msvc'), llama('win-x64'), llama('win-x64-vulkan')],
};

/** npm installs only this platform's packages, so the others are fetched, at the versions of the lock file. */
async function fetchInto(scratch, names) {
  const { packages } = JSON.parse(await readFile(path.join(root, 'package-lock.json'), 'utf8'));
  const pinned = names.map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  await execa('npm', [
    'install',
    '--prefix',
    scratch,
    '--force',
    '--ignore-scripts',
    '--no-audit',
    ...pinned,
  ]);
}

/** Copies the target's native packages into `modules`, and returns their folders there. */
export async function stageBinaries(modules, target) {
  const missing = BINARIES[target].filter((name) => !existsSync(path.join(root, 'node_modules', name)));
  const scratch = await mkdtemp(path.join(os.tmpdir(), 'fixwright-binaries-'));
  try {
    if (missing.length > 0) await fetchInto(scratch, missing);
    for (const name of BINARIES[target]) {
      const source = path.join(missing.includes(name) ? scratch : root, 'node_modules', name);
      await cp(source, path.join(modules, name), { recursive: true, dereference: true });
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return BINARIES[target].map((name) => path.join(modules, name));
}
