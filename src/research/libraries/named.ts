import path from 'node:path';
import { countTerms } from '../../codebase/words';
import { cargo } from './cargo';
import { go } from './go';
import type { Dependency, Library } from './library';
import { npm } from './npm';
import { python } from './python';

const MAX_LIBRARIES = 2;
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

const CODE_BLOCK = /```[^]*?(```|(?![^]))|^( {4}|\t|>>> |\$ ).*/gm;
const VERSION_LINE = /\n[^\w@\n]{0,20}[\w@/.-]{1,100}( version)?[ :=@]{1,60}[v^~]?\d+\.\d\S* *(?=\r?\n|$)/gi;

/**
 * How surely a text means the dependency; 0 if it does not. Many are named by plain words, such as `debug`. It
 * `isNamed` if the prose clearly mentions it, and not just a sample, a list of versions or such a word.
 */
function weigh(dependency: Dependency, text: string, code: string): { weight: number; isNamed: boolean } {
  const name = patternOf([dependency.name, ...dependency.modules]);
  const has = (pattern: string, where = text) => new RegExp(pattern, 'i').test(where);
  const word = String.raw`(?<![\w@/.-])${name}(?![\w-])`;
  const mentionIn = (where: string) => new RegExp(word, 'i').exec(where)?.[0] ?? '';
  const isSpeltOutIn = (where: string) =>
    /[\d@/_.-]/.test(mentionIn(where)) ||
    imports(where, dependency) ||
    has(
      String.raw`${word}(?:(?:[@^~]|[=>]=| v?)\d+\.[\dx]|\.\w+\(|::| (?:library|package|crate))|\x60${name}\x60`,
      where,
    );
  const prose = text.replace(CODE_BLOCK, '').replace(VERSION_LINE, '');
  // "It fails with axios", unlike "it fails in debug mode" or "the path is wrong".
  const isBlamed = has(String.raw`\b(?:with|using|via|in|upgrading|updating) ${word}(?![ \w])`, prose);
  const isNamed = isSpeltOutIn(prose) || (isBlamed && imports(code, dependency));
  // Every trace of a failed test passes through the test runner, which the code does not import.
  if (has(String.raw`(?:node_modules|(?:site|dist)-packages|pkg/mod)[\\/]${name}[\\/@.]`))
    return { weight: 8, isNamed: isNamed || imports(code, dependency) };
  const mention = mentionIn(text);
  const isUsed = mention !== '' && imports(code, dependency) && countTerms(mention).size > 0;
  if (!isUsed && !(mention && isSpeltOutIn(text))) return { weight: 0, isNamed };
  return { weight: 1 + (isUsed ? 2 : 0) + (has(word, text.split('\n', 1)[0] ?? '') ? 4 : 0), isNamed };
}

/** The dependencies near `files` that the text names, the surest first. `code` is what those files contain. */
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
    .map((dependency) => ({ dependency, ...weigh(dependency, text, code) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || b.weight - a.weight)
    .slice(0, 2 * MAX_LIBRARIES);
  const libraries = await Promise.all(
    named.map(async ({ dependency, isNamed }) => {
      const library = await dependency.open();
      // Some passage of a README matches any issue. A declaration is read only if the issue has its name.
      return library && !isNamed ? { ...library, prose: [] } : library;
    }),
  );
  return libraries.filter((library) => library !== undefined).slice(0, MAX_LIBRARIES);
}
