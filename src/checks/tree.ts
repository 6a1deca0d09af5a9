import path from 'node:path';
import { roleOf } from '../codebase/rank/roles';

export const folderOf = (file: string) => path.posix.dirname(file).replace(/^\.$/, '');

export const inFolder = (folder: string, name: string) =>
  path.posix.join(folder, name.replaceAll('\\', '/')).replace(/^\.\/?$|\/$/, '');

export const folderContains = (folder: string, file: string) =>
  folder === '' || `${file}/`.startsWith(`${folder}/`);

/** The folder itself, then each one above it up to the top. */
export const upFrom = (folder: string): string[] => (folder ? [folder, ...upFrom(folderOf(folder))] : ['']);

/** `report.approved.txt` is what a test expects, but `order.approved.js` is code. */
export const isNamedAsOutput = (file: string) =>
  /\.(golden|expected|approved|verified|ambr)(\.\w+)?$/i.test(file) &&
  !/\.(approved|verified)\.[cm]?[jt]sx?$/i.test(file);

/** A package such as `shop-test` is a product of its own, whose `src` contains source. */
export const isTestFile = (file: string) =>
  isNamedAsOutput(file) ||
  /(^|\/)__snapshots__\//.test(file) ||
  roleOf(file.replace(/^(.*\/)?(\w+[-_]tests?|tests?[-_]utils?)\/(?=src\/)/, '')) === 'test';

const NOT_THE_PROJECTS = /(^|\/)(node_modules|vendor|third_party|_*fixtures?_*|testdata|\.[^/]+)\//;

/** The folders of the project's own files with such a name, the top ones first. */
export const foldersWith = (paths: Iterable<string>, name: RegExp) =>
  [
    ...new Set(
      [...paths]
        .filter((file) => name.test(path.posix.basename(file)) && !NOT_THE_PROJECTS.test(file))
        .map(folderOf),
    ),
  ].sort();

/** Whether a folder contains examples, documentation or benchmarks rather than the product. */
export const isAuxiliaryFolder = (folder: string) =>
  /(^|\/)(docs?|documentation|website|examples?|samples?|demos?|templates?|playgrounds?|bench(es|marks?)?)(\/|$)/i.test(
    folder,
  );

/** The deepest of `folders` that contains the file. */
export const ownerOf = (folders: { has(folder: string): boolean }, file: string) =>
  upFrom(file).find((above) => folders.has(above));

export const relativeTo = (folder: string, file: string) =>
  path.posix.relative(`/${folder}`, `/${file}`).replace(/^(?!\.\.\/)/, './');
