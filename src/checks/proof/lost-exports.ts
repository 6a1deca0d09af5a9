import { readFiles } from '../../git/trees';
import { isAuxiliaryFolder, isTestFile } from '../tree';
import type { Comparison } from './comparison';
import { filesContaining } from './proximity';

const MODULE = /\.[cm]?[jt]sx?$/;
const EXPORTS =
  /^export (?:type )?\{([^}]*)\}|^export (?:declare |async |abstract )*(?:const enum|const|let|var|function\*?|class|type|interface|enum) +(\w+)/gm;

const exportsOf = (text = '') =>
  [...text.matchAll(EXPORTS)].flatMap(
    ([, list = '', name]) => name ?? list.replace(/\/\/.*/g, '').match(/\w+(?=\s*(,|$))/g) ?? [],
  );

/**
 * Returns a reason if the change stops exporting a name that another module still uses. Few tests reach every such
 * use.
 */
export async function lostExport({ runs, base, head, changed }: Comparison): Promise<string | undefined> {
  const { repository } = runs.options;
  const files = changed.filter((file) => MODULE.test(file) && !isTestFile(file));
  const [before, after] = await Promise.all([
    readFiles(repository, base, files),
    readFiles(repository, head, files),
  ]);
  const lost = [...before].flatMap(([file, bytes]) => {
    const kept = new Set(exportsOf(after.get(file)?.toString()));
    return exportsOf(bytes.toString()).filter((name) => !kept.has(name));
  });
  for (const [name, holders] of await filesContaining(repository, head, lost)) {
    if ([...holders].some((file) => MODULE.test(file) && !changed.includes(file) && !isAuxiliaryFolder(file)))
      return `The change stops exporting ${name}, which other files still use.`;
  }
  return undefined;
}
