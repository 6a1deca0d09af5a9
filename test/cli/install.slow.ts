import { readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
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

test.for(Object.keys(SOURCES))(
  'installed from %s, outside the checkout, it fixes an issue',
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
    const opened = await openTestProject({ files: TESTED_SHOP, answers: { test: quantityTest() } });
    const program = path.join(prefix, process.platform === 'win32' ? '' : 'bin', 'fixwright');
    const { stdout } = await execa(program, ['fix', '--issue', '-', '--yes', '--json'], {
      ...commandLineFor(opened),
      input: CART_ISSUE,
    });

    expect(JSON.parse(stdout)).toMatchObject({ status: 'ready', proof: { result: 'proven' } });
  },
);
