import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import lock from '../../package-lock.json';
import manifest from '../../package.json';
import { gpuBuild, gpuFolder, installGpuBuild, isInstalled } from '../../src/models/embedded/gpu-builds';
import { runCli } from '../support/cli';
import { scratchFolder, writeFiles } from '../support/repository';
import { quietly } from './support';

const library = lock.packages['node_modules/node-llama-cpp'];

test('the install brings every CPU and Metal build of the bundled library, and no other', () => {
  const installed = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies });
  expect(installed.filter(([name]) => name.includes('node-llama-cpp'))).toEqual(
    Object.entries(library.optionalDependencies).filter(([name]) => !/cuda|vulkan/.test(name)),
  );
});

test('every other build can be downloaded, at the version of the bundled library', () => {
  const packages = (['linux', 'win32', 'darwin'] as const).flatMap((platform) =>
    (['cuda', 'vulkan'] as const).flatMap((gpu) => gpuBuild(gpu, { platform, arch: 'x64' })?.packages ?? []),
  );
  expect(packages.map(({ name, version }) => [name, version])).toEqual(
    Object.entries(library.optionalDependencies).filter(([name]) => /cuda|vulkan/.test(name)),
  );
  for (const { name, integrity } of packages.filter(({ name }) => name.endsWith('vulkan')))
    expect(integrity).toBe(lock.packages[`node_modules/${name}`].integrity);
});

const standIn = {
  name: 'stand-in-build',
  version: '1.0.0',
  scripts: { install: 'exit 1' },
};
let tarball: Buffer;
beforeAll(async () => {
  const folder = scratchFolder();
  writeFiles(folder, { 'package.json': JSON.stringify(standIn), 'index.js': '' });
  const { stdout } = await execa('npm', ['pack', '--no-update-notifier'], { cwd: folder });
  tarball = readFileSync(path.join(folder, stdout));
});

const buildWithHashOf = (bytes: Buffer) => ({
  gpu: 'vulkan' as const,
  bytes: 1,
  packages: [
    {
      name: standIn.name,
      version: standIn.version,
      integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
    },
  ],
});

async function startRegistry() {
  const requests: string[] = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    const dist = { tarball: `http://${request.headers.host}/build.tgz` };
    const versions = { [standIn.version]: { ...standIn, dist } };
    response.end(request.url.endsWith('.tgz') ? tarball : JSON.stringify({ name: standIn.name, versions }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (server.close(), vi.unstubAllEnvs()));
  for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('npm_config_registry', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('npm_config_noproxy', '127.0.0.1');
  vi.stubEnv('npm_config_fetch_retries', '0');
  vi.stubEnv('npm_config_cache', scratchFolder());
  return requests;
}

test('a build is downloaded without its scripts, outlasts a damaged download, and can be removed', async () => {
  await startRegistry();
  const home = scratchFolder();
  writeFiles(home, { 'gpu/0.0.1/older': '' });
  const build = buildWithHashOf(tarball);
  const folders = () => readdirSync(path.join(home, 'gpu'));

  await installGpuBuild(home, build, quietly);
  expect(isInstalled(build, home)).toBe(true);
  expect(folders()).toEqual([path.basename(gpuFolder(home))]);

  await expect(installGpuBuild(home, buildWithHashOf(Buffer.from('other')), quietly)).rejects.toThrow(
    /could not download the Vulkan build[^]*EINTEGRITY/,
  );
  expect(readdirSync(path.join(gpuFolder(home), 'node_modules'))).toContain(standIn.name);
  expect(folders()).toHaveLength(1);

  await installGpuBuild(home, undefined, quietly);
  expect(readdirSync(gpuFolder(home))).toEqual([]);
});

test.runIf(gpuBuild('cuda'))(
  'the command tells the size, and downloads nothing without permission',
  async () => {
    const requests = await startRegistry();
    const { exitCode, stderr, json } = await runCli(['gpu', 'cuda']);
    expect(stderr).toMatch(/CUDA build, 5\d\d MB/);
    expect([exitCode, json.error]).toEqual([2, expect.stringContaining('--yes')]);
    expect(requests).toEqual([]);
  },
);
