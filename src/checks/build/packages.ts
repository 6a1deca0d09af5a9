import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { listTree, readFiles } from '../../git/trees';
import { folderOf, foldersWith, inFolder, upFrom } from '../tree';

const Table = z.record(z.string(), z.string()).catch({});
const BuildManifest = z.looseObject({
  name: z.string().catch(''),
  scripts: Table,
  dependencies: Table,
  optionalDependencies: Table,
  peerDependencies: Table,
  devDependencies: Table,
});
export type BuildManifest = z.infer<typeof BuildManifest>;

/** The manifests of a commit's packages, by folder. */
export type Packages = ReadonlyMap<string, BuildManifest>;

export async function packagesOf(repository: string, commit: string): Promise<Packages> {
  const folders = foldersWith((await listTree(repository, commit)).keys(), /^package\.json$/);
  const files = folders.map((folder) => inFolder(folder, 'package.json'));
  const packages = new Map<string, BuildManifest>();
  for (const [file, text] of await readFiles(repository, commit, files)) {
    const manifest = BuildManifest.safeParse(parse(text.toString())).data;
    // One that only sets "type" for a folder is no package.
    if (manifest && Object.keys(manifest).some((key) => key !== 'type' && isSet(manifest[key])))
      packages.set(folderOf(file), manifest);
  }
  return packages;
}

const isSet = (value: unknown) =>
  typeof value === 'object' && value ? Object.keys(value).length > 0 : Boolean(value);

/** The folder of the package that contains this path, or is it. */
export const ownerOf = (packages: Packages, file: string) =>
  upFrom(file).find((folder) => packages.has(folder)) ?? '';

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : typeof value === 'object' && value
      ? Object.values(value).flatMap(stringsIn)
      : [];

/** The repository's paths that a package offers to those who import or run it. Some contain a `*`. */
export const entriesOf = (folder: string, { main, module, exports, bin, types, typings }: BuildManifest) => [
  ...new Set(stringsIn([main, module, exports, bin, types, typings]).map((entry) => inFolder(folder, entry))),
];

/** Says whether a commit has what an import of this path would load. */
export function resolver(paths: Iterable<string>): (target: string) => boolean {
  const known = new Set<string>();
  const stem = (file: string) => file.replace(/(\.d)?\.\w+$/, '');
  for (const file of paths) {
    known.add(file).add(stem(file));
    for (let folder = folderOf(file); !known.has(`${folder}/`); folder = folderOf(folder))
      known.add(`${folder}/`);
  }
  // TypeScript imports `a.ts` as `a.js`.
  return (target) => [target, `${target}/`, target.replace(/\.[cm]?jsx?$/, '')].some((one) => known.has(one));
}
