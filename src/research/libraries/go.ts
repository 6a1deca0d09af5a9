import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import picomatch from 'picomatch';
import { filesIn } from './folders';
import {
  documentsIn,
  githubRepository,
  PROSE,
  readInside,
  shallowFirst,
  type Ecosystem,
  type Library,
} from './library';

const REQUIREMENT = /^(?:require)?[ \t]+([a-z\d-]+(?:\.[a-z\d-]+)+(?:\/\w[\w.~-]*)+) (v[\w.+-]+)[ \t\r]*$/gm;

const GO_MILLISECONDS = 5000;

/** Asked of Go, since `go env -w` keeps them outside the environment. It runs outside the repository. */
async function goSettings() {
  const { stdout, failed } = await execa('go', ['env', 'GOMODCACHE', 'GOPRIVATE'], {
    cwd: os.homedir(),
    env: { GOTOOLCHAIN: 'local' },
    timeout: GO_MILLISECONDS,
    reject: false,
  });
  const [cache, privatePatterns = ''] = failed ? [] : stdout.split(/\r?\n/);
  return cache ? { cache, privatePatterns: privatePatterns.split(',').filter(Boolean) } : undefined;
}

async function open(name: string, version: string): Promise<Library> {
  const settings = await goSettings();
  // Without Go, nothing says which modules are private.
  if (!settings) return { name, version, isPrivate: true, prose: [], declarations: [] };
  // The cache spells a capital as "!" and the small letter.
  const spelled = `${name}@${version}`.replace(/[A-Z]/g, (capital) => `!${capital.toLowerCase()}`);
  const folder = path.join(settings.cache, spelled);
  const files = await filesIn(folder);
  return {
    name,
    version,
    isPrivate: settings.privatePatterns.some((pattern) =>
      picomatch.isMatch(`${name}/_`, path.posix.join(pattern, '**')),
    ),
    repository: githubRepository(name),
    documentation: `https://pkg.go.dev/${name}@${version}`,
    prose: documentsIn(
      folder,
      files.filter((file) => PROSE.test(file)),
    ),
    declarations: documentsIn(folder, shallowFirst(files.filter((file) => /(?<!_test)\.go$/.test(file)))),
  };
}

/** Direct requirements only: an indirect one ends in a comment. */
export const go: Ecosystem = async (folders) => {
  const manifests = await Promise.all(folders.map((folder) => readInside(folder, 'go.mod')));
  return [...manifests.join('\n').matchAll(REQUIREMENT)].map(([, name = '', version = '']) => ({
    name,
    modules: [name, path.posix.basename(name.replace(/[/.]v\d+$/, ''))],
    open: () => open(name, version),
  }));
};
