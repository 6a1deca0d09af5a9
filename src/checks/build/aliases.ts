import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import { z } from 'zod';
import type { Suite } from '../../domain/proof/checks';
import { readFiles } from '../../git/trees';
import { folderOf, inFolder, upFrom } from '../tree';
import type { BuildManifest, Packages } from './packages';

const RUNNER_CONFIG = /^((vitest|vite|jest)\.(config|workspace|shared|base)\b.*|\.mocharc\.\w+)$/;
const READS_TSCONFIG = /tsconfig-?paths|pathsToModuleNameMapper|\b(tsx|bun)\b(?![|)}'"\]])/i;
const USUAL_CONDITIONS = /^(\..*|import|require|default|node|types|module|browser)$/;

const TsConfig = z.object({
  extends: z.string().optional().catch(undefined),
  compilerOptions: z
    .object({ paths: z.record(z.string(), z.array(z.string())).catch({}) })
    .catch({ paths: {} }),
});

interface Tree {
  repository: string;
  commit: string;
  paths: readonly string[];
  packages: Packages;
  has(target: string): boolean;
}

/** The runner's nearest configuration, with the files that it imports. */
async function configurationOf(
  { repository, commit, paths, packages }: Tree,
  folder: string,
): Promise<string> {
  const configs = paths.filter((file) => RUNNER_CONFIG.test(file.slice(file.lastIndexOf('/') + 1)));
  const home = upFrom(folder).find((above) => configs.some((file) => folderOf(file) === above));
  const texts = await readFiles(
    repository,
    commit,
    configs.filter((file) => folderOf(file) === home),
  );
  const imported = [...texts].flatMap(([file, text]) =>
    [...text.toString().matchAll(/['"](\.\.?\/[^'"]+?)(\.[cm]?[jt]s)?['"]/g)].flatMap(([, name = '']) =>
      ['js', 'mjs', 'cjs', 'ts', 'mts'].map((extension) => `${inFolder(folderOf(file), name)}.${extension}`),
    ),
  );
  const more = await readFiles(repository, commit, imported);
  return [...texts.values(), ...more.values(), JSON.stringify(packages.get(folder)?.jest ?? '')].join('\n');
}

/** The patterns of the names that the nearest tsconfig.json leads to sources. */
async function mappedNames(tree: Tree, folder: string): Promise<string[]> {
  const seen = new Set<string>();
  let file = upFrom(folder)
    .map((above) => inFolder(above, 'tsconfig.json'))
    .find((one) => tree.has(one));
  while (file && !seen.has(file)) {
    seen.add(file);
    const text = (await readFiles(tree.repository, tree.commit, [file])).get(file)?.toString() ?? '';
    const config = TsConfig.safeParse(parse(text)).data;
    const names = Object.entries(config?.compilerOptions.paths ?? {})
      .filter(([name, targets]) => name && targets.some((target) => /\b(src|source)\b/.test(target)))
      .map(([name]) => name);
    if (names.length > 0) return names;
    file = config?.extends && inFolder(folderOf(file), config.extends.replace(/(\.json)?$/, '.json'));
  }
  return [];
}

/** The conditions of a package's exports, such as "source", that lead to a file that git tracks. */
function sourceConditions(tree: Tree, folder: string, exports: unknown): string[] {
  if (typeof exports !== 'object' || !exports) return [];
  return Object.entries(exports).flatMap(([key, value]) =>
    typeof value === 'string' && !USUAL_CONDITIONS.test(key) && tree.has(inFolder(folder, value))
      ? [key]
      : sourceConditions(tree, folder, value),
  );
}

/** Says of a package whether this suite loads its sources in place of its build. */
export async function aliasesOf(
  tree: Tree,
  suite: Suite,
): Promise<(folder: string, one: BuildManifest) => boolean> {
  const isTest = suite.kind === 'test';
  const text = isTest
    ? [await configurationOf(tree, suite.folder), suite.command, ...suite.scripts].join('\n')
    : '';
  const names = !isTest || READS_TSCONFIG.test(text) ? await mappedNames(tree, suite.folder) : [];
  const isMapped = picomatch(names);
  const hasAliases = /\balias\b|moduleNameMapper/.test(text) && /\b(src|source)\b/.test(text);
  // A whole name, or a scope that is followed by a pattern or a variable.
  const named = new Set(
    text.replaceAll('\\', '').match(/(?<=['"`^])(@[\w.-]+\/)?([\w.-]+(?=['"`$(])|(?<=\/)(?=[$(]))/g),
  );
  return (folder, { name, exports }) =>
    (name !== '' && isMapped(name)) ||
    (hasAliases && name !== '' && (named.has(name) || named.has(name.replace(/\/.*/, '/')))) ||
    (/conditions/i.test(text) &&
      sourceConditions(tree, folder, exports).some((condition) =>
        new RegExp(`conditions[^\\]]{0,200}${condition.replace(/\W/g, '\\$&')}\\b`, 'i').test(text),
      ));
}
