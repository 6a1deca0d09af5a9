import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { filesIn } from './folders';
import {
  documentsIn,
  githubRepository,
  PROSE,
  readInside,
  shallowFirst,
  webAddress,
  type Ecosystem,
  type Library,
} from './library';

const text = z.string().optional().catch(undefined);
const ranges = z.record(z.string(), z.string()).catch({});
const Manifest = z.object({
  version: text,
  homepage: text,
  private: z.boolean().catch(false),
  repository: z.union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)]).catch(''),
  dependencies: ranges,
  devDependencies: ranges,
  peerDependencies: ranges,
  optionalDependencies: ranges,
});

const NAME = /^(@[\w-][\w.-]*\/)?[\w-][\w.-]*$/;
const OWN_PACKAGE = /^(workspace|file|link|portal):/;

const manifestIn = async (folder: string) =>
  Manifest.safeParse(parse(await readInside(folder, 'package.json'))).data;

async function installedFolder(folders: string[], name: string): Promise<string | undefined> {
  const found = await Promise.all(
    folders.map((folder) => realpath(path.join(folder, 'node_modules', name)).catch(() => undefined)),
  );
  return found.find(Boolean);
}

/** A package of the same workspace is a link that leads out of node_modules. */
const isThirdParty = (folder: string) => folder.split(path.sep).includes('node_modules');

async function typesIn(folder: string | undefined) {
  if (!folder || !isThirdParty(folder)) return [];
  return documentsIn(folder, shallowFirst((await filesIn(folder)).filter((file) => file.endsWith('.d.ts'))));
}

async function open(folders: string[], name: string): Promise<Library | undefined> {
  const folder = await installedFolder(folders, name);
  if (folder && !isThirdParty(folder)) return undefined;
  const manifest = folder && (await manifestIn(folder));
  if (!manifest) return { name, prose: [], declarations: [] };
  const { version, homepage, repository } = manifest;
  const own = await typesIn(folder);
  const typings = `@types/${name.replace(/^@(.+)\//, '$1__')}`;
  return {
    name,
    version,
    isPrivate: manifest.private,
    repository: githubRepository(repository.replace(/^(?=[\w-]+\/[\w.-]+$)/, 'github:'), homepage),
    documentation: webAddress(homepage),
    prose: documentsIn(
      folder,
      (await filesIn(folder)).filter((file) => PROSE.test(file)),
    ),
    declarations: own.length > 0 ? own : await typesIn(await installedFolder(folders, typings)),
  };
}

export const npm: Ecosystem = async (folders) => {
  const declared = (await Promise.all(folders.map(manifestIn))).flatMap((manifest) =>
    Object.entries({
      ...manifest?.dependencies,
      ...manifest?.devDependencies,
      ...manifest?.peerDependencies,
      ...manifest?.optionalDependencies,
    }),
  );
  return declared
    .filter(([name, range]) => NAME.test(name) && !name.startsWith('@types/') && !OWN_PACKAGE.test(range))
    .map(([name]) => ({ name, modules: [name], open: () => open(folders, name) }));
};
