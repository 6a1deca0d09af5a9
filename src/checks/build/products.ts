import path from 'node:path';
import { gitFields } from '../../git/run';
import { folderOf, folderContains, inFolder, isTestFile } from '../tree';
import { OUTPUT_FOLDERS } from './names';
import { entriesOf, ownerOf, resolver, type Packages } from './packages';
import type { Reference } from './references';

/** What a package's code and manifest lead to, and a command must make. */
export interface Products {
  /** Folders and files of its build. */
  built: string[];
  /** Files that git tracks and that only load the build. */
  loaders: string[];
  /** Ignored files that its code imports from elsewhere. */
  generated: string[];
}

/** Those of these paths that the checkout ignores, whether or not it has them. */
async function ignoredAmong(checkout: string, targets: string[]): Promise<Set<string>> {
  const spellings = (target: string) => [target, ...['.js', '.ts', '/index.js'].map((end) => target + end)];
  const input = targets.flatMap(spellings).map((file) => `${file}\0`);
  if (input.length === 0) return new Set();
  const options = { input: input.join(''), accept: [1, 128] };
  const ignored = new Set(
    await gitFields(checkout, ['check-ignore', '--no-index', '-z', '--stdin'], options),
  );
  return new Set(targets.filter((target) => spellings(target).some((file) => ignored.has(file))));
}

/** The products of each package that has any. `targets` are the paths that test commands name. */
export async function productsOf(
  { checkout, paths }: { checkout: string; paths: readonly string[] },
  packages: Packages,
  references: Reference[],
  targets: string[],
): Promise<Map<string, Products>> {
  const has = resolver(paths);
  const fixedPart = (entry: string) => inFolder('', entry.replace(/[^/]*\*.*/, ''));
  const isMissing = (target: string) =>
    !has(target) && !/^\.\.|^\/|(^|\/)(node_modules|\.[^/]+)(\/|$)/.test(target);
  const entries = new Map(
    [...packages].map(([folder, one]) => [folder, entriesOf(folder, one).map(fixedPart)]),
  );
  const links = references.flatMap((one) => ('path' in one && isMissing(one.path) ? [one] : []));
  const ignored = await ignoredAmong(checkout, [
    ...new Set([...[...entries.values()].flat(), ...links.map((link) => link.path)].filter(isMissing)),
  ]);

  const topOf = (folder: string, file: string) =>
    path.posix.relative(`/${folder}`, `/${file}`).split('/')[0] ?? '';
  const products = new Map<string, Products>();
  for (const [folder, own] of entries) {
    const isOutput = (file: string) => OUTPUT_FOLDERS.includes(topOf(folder, file));
    const rootOf = (file: string) => {
      const top = inFolder(folder, topOf(folder, file));
      return has(top) && !isOutput(file) ? file : top;
    };
    const hasSources = ['src', 'source'].some((name) => has(inFolder(folder, name)));
    const inside = links.filter((link) => ownerOf(packages, link.path) === folder && ignored.has(link.path));
    const isEntry = (file: string) =>
      own.some((entry) => folderContains(entry, file) || file.startsWith(`${entry}.`));
    const loads = inside.filter(
      ({ from, path: to }) =>
        isOutput(to) && (isTestFile(from) || isEntry(from) || /(^|\/)bin$/.test(folderOf(from))),
    );
    // Output that git tracks is told apart from sources by its location.
    const tracked = references.flatMap((one) =>
      one.kind === 'import' && isTestFile(one.from) && folderContains(folder, one.path) ? [one.path] : [],
    );
    const built = [
      ...own.filter((entry) => isMissing(entry) && (ignored.has(entry) || isOutput(entry))),
      ...[...own, ...tracked].filter((file) => hasSources && isOutput(file)),
      ...loads.map((link) => link.path),
      ...targets
        .map(fixedPart)
        .filter((target) => folderContains(folder, target) && isOutput(target) && isMissing(target)),
    ].map(rootOf);
    const generated = inside
      .filter(
        ({ kind, path: to }) => kind === 'import' && !built.some((output) => folderContains(output, to)),
      )
      .map((link) => link.path);
    const loaders = loads.map(({ from }) => from).filter((from) => !isTestFile(from));
    products.set(folder, {
      built: [...new Set(built)],
      loaders: [...new Set(loaders)],
      generated: [...new Set(generated)],
    });
  }
  return products;
}
