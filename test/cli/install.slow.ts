import { lstatSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { gpuBuild, gpuFolder } from '../../src/models/embedded/gpu-builds';
import { CART_ISSUE, commandLineFor, openTestProject } from '../support/project';
import { scratchFolder } from '../support/repository';
import { quantityTest, TESTED_SHOP } from '../support/tested-shop';

const SOURCES = {
  async 'npm pack'() {
    const folder = scratchFolder();
    await execa('npm', ['pack', '--pack-destination', folder]);
    return path.join(folder, readdirSync(folder)[0]);
  },
  // This installs the commit, not the files on disk.
  'a git URL': async () =>
    `git+${pathToFileURL(process.cwd()).href}#${(await execa`git rev-parse HEAD`).stdout}`,
};

const MOST_MEGABYTES = 400;

const megabytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce(
    (sum, name) => sum + lstatSync(path.join(folder, name)).size / 1e6,
    0,
  );

test.for(Object.keys(SOURCES))(
  'installed from %s, it is small, fixes an issue and loads llama.cpp',
  async (source) => {
    const prefix = scratchFolder();
    await execa(
      'npm',
      [
        'install',
        '--global',
        '--install-links',
        '--allow-git=root',
        '--allow-remote=root',
        '--prefix',
        prefix,
        await SOURCES[source](),
      ],
      {
        cwd: prefix,
      },
    );
    const megabytes = megabytesIn(prefix);
    console.info(`Installed from ${source}: ${megabytes.toFixed(0)} MB`);
    // LanceDB's binary for Windows is 340 MB by itself.
    expect(megabytes).toBeLessThan(MOST_MEGABYTES + (process.platform === 'win32' ? 100 : 0));

    const opened = await openTestProject({ files: TESTED_SHOP, answers: { test: quantityTest() } });
    const program = path.join(prefix, process.platform === 'win32' ? '' : 'bin', 'fixwright');
    const { stdout } = await execa(program, ['fix', '--issue', '-', '--yes', '--json'], {
      ...commandLineFor(opened),
      input: CART_ISSUE,
    });

    expect(JSON.parse(stdout)).toMatchObject({ status: 'ready', proof: { result: 'proven' } });

    const gpu = (...words: string[]) =>
      execa(program, ['gpu', ...words], { ...commandLineFor(opened), reject: false });
    expect((await gpu('none')).stdout).toMatch(/^The embedded model runs on (the CPU|.* with Metal)/);
    if (!gpuBuild('vulkan')) return;
    expect((await gpu('vulkan', '--yes')).stdout).toMatch(/with Vulkan|The Vulkan build is installed/);
    expect(megabytesIn(gpuFolder(opened.home))).toBeCloseTo(gpuBuild('vulkan').bytes / 1e6, -1);
  },
);
