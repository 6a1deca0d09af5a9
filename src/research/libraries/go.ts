import os from 'node:os';
import path from 'node:path';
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

function moduleCache(): string {
  const [goPath = ''] = (process.env.GOPATH ?? '').split(path.delimiter);
  return process.env.GOMODCACHE ?? path.join(goPath || path.join(os.homedir(), 'go'), 'pkg', 'mod');
}

async function open(name: string, version: string): Promise<Library> {
  // The cache spells a capital as "!" and the small letter.
  const spelled = `${name}@${version}`.replace(/[A-Z]/g, (capital) => `!${capital.toLowerCase()}`);
  const folder = path.join(moduleCache(), spelled);
  const files = await filesIn(folder);
  const privatePrefixes = (process.env.GOPRIVATE ?? '').split(',').filter(Boolean);
  return {
    name,
    version,
    isPrivate: privatePrefixes.some((pattern) => name.includes(pattern.replaceAll('*', ''))),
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
