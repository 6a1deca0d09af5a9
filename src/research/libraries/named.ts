import path from 'node:path';
import { countTerms } from '../../codebase/words';
import { cargo } from './cargo';
import { go } from './go';
import type { Dependency, Library } from './library';
import { npm } from './npm';
import { python } from './python';

const MOST_LIBRARIES = 2;
const ECOSYSTEMS = [npm, python, go, cargo];

function foldersAbove(file: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}

/** Python takes `-`, `_` and `.` in a name for the same. */
const patternOf = (names: string[]) =>
  `(?:${[...new Set(names)].map((name) => name.replace(/[^\w-]/g, '\\$&').replace(/[_-]/g, '[_-]')).join('|')})`;

const IMPORT = String.raw`(?:\b(?:import|from|use)\s+|\b(?:require|import)\(|^\t(?:\w+ )?(?="))["']?`;

const imports = (code: string, { modules }: Dependency) =>
  modules.length > 0 && new RegExp(`${IMPORT}${patternOf(modules)}(?![\\w-])`, 'm').test(code);

/** How surely a text means the dependency; 0 if it does not. Many are named by plain words, such as `debug`. */
function weightOf(dependency: Dependency, text: string, code: string): number {
  const names = [dependency.name, ...dependency.modules];
  const name = patternOf(names);
  const has = (pattern: string, where = text) => new RegExp(pattern, 'i').test(where);
  const word = String.raw`(?<![\w@/.-])${name}(?![\w-])`;
  if (has(String.raw`(?:node_modules|(?:site|dist)-packages|pkg/mod)[\\/]${name}[\\/@.]`)) return 8;
  const mention = new RegExp(word, 'i').exec(text)?.[0];
  if (!mention) return 0;
  const isUsed = imports(code, dependency) && countTerms(mention).size > 0;
  const isMeant =
    isUsed ||
    /[\d@/_.-]/.test(mention) ||
    imports(text, dependency) ||
    has(
      String.raw`${word}(?:(?:[@^~]|[=>]=| v?)\d+\.[\dx]|\.\w+\(|::| (?:library|package|crate))|\x60${name}\x60`,
    );
  if (!isMeant) return 0;
  return 1 + (isUsed ? 2 : 0) + (has(word, text.split('\n', 1)[0] ?? '') ? 4 : 0);
}

/** The dependencies near `files` that the text names, the surest first. `code` is what those files hold. */
export async function librariesNamed(
  root: string,
  files: string[],
  text: string,
  code: string,
): Promise<Library[]> {
  const folders = [...[...new Set(files.flatMap(foldersAbove))].sort((a, b) => b.length - a.length), '.'].map(
    (folder) => path.join(root, folder),
  );
  const dependencies = (await Promise.all(ECOSYSTEMS.map((list) => list(folders)))).flat();
  const named = dependencies
    .filter(({ name }, index) => dependencies.findIndex((other) => other.name === name) === index)
    .map((dependency) => ({ dependency, weight: weightOf(dependency, text, code) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 2 * MOST_LIBRARIES);
  const libraries = await Promise.all(named.map(({ dependency }) => dependency.open()));
  return libraries.filter((library) => library !== undefined).slice(0, MOST_LIBRARIES);
}
