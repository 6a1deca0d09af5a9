import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { filesIn, namesIn } from './folders';
import {
  documentsIn,
  githubRepository,
  PROSE,
  readInside,
  shallowFirst,
  type Ecosystem,
  type Library,
} from './library';

/** Cargo writes the lock file itself, always in this form. */
const LOCKED = /^name = "([\w-]+)"\r?\nversion = "([\w.+-]+)"\r?\nsource = "(?:registry|sparse)\+([^"]+)"/gm;

async function open(name: string, version: string, registry: string): Promise<Library> {
  const sources = path.join(process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'), 'registry', 'src');
  const folder = (await namesIn(sources))
    .map((index) => path.join(sources, index, `${name}-${version}`))
    .find((one) => existsSync(one));
  const isPrivate = !registry.includes('crates.io');
  const crate = {
    name,
    version,
    isPrivate,
    documentation: isPrivate ? undefined : `https://docs.rs/${name}/${version}`,
  };
  if (!folder) return { ...crate, prose: [], declarations: [] };
  const files = await filesIn(folder);
  return {
    ...crate,
    repository: githubRepository(/^repository = "(.+)"/m.exec(await readInside(folder, 'Cargo.toml'))?.[1]),
    prose: documentsIn(
      folder,
      files.filter((file) => PROSE.test(file)),
    ),
    declarations: documentsIn(folder, shallowFirst(files.filter((file) => /^src\/.*\.rs$/.test(file)))),
  };
}

export const cargo: Ecosystem = async (folders) => {
  const locks = await Promise.all(folders.map((folder) => readInside(folder, 'Cargo.lock')));
  return [...locks.join('\n').matchAll(LOCKED)].map(([, name = '', version = '', registry = '']) => ({
    name,
    modules: [name.replaceAll('-', '_')],
    open: () => open(name, version, registry),
  }));
};
