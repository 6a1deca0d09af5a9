import type { Codebase } from '../../codebase/codebase';
import { isBundle, mayBeBundle } from '../../codebase/generated';
import type { Definition } from '../../domain/codebase';
import { isSecretFile, redact } from '../../domain/redact';
import { shownText } from '../../edits/shown';
import { gitFields } from '../../git/run';
import { listTree, readFiles } from '../../git/trees';

const LONGEST_TEXT = 2_000_000;

export interface SourceFile {
  path: string;
  /** Without their endings, and with secrets masked. */
  lines: string[];
  language: string | undefined;
  definitions: Definition[];
}

/** The files of one commit, as a model may see them. */
export class Sources {
  private readonly opened = new Map<string, Promise<SourceFile | undefined>>();

  private constructor(
    readonly root: string,
    readonly commit: string,
    private readonly codebase: Codebase,
    /** Its ordinary files: no links and no submodules. */
    readonly paths: ReadonlySet<string>,
  ) {}

  static async at(
    { root, codebase }: { root: string; codebase: Codebase },
    commit: string,
  ): Promise<Sources> {
    const files = [...(await listTree(root, commit))].filter(([, { mode }]) => mode.startsWith('100'));
    return new Sources(root, commit, codebase, new Set(files.map(([path]) => path)));
  }

  /** The file that a model meant: the path itself, or the only one that ends so, in any letter case. */
  resolve(path: string): string | undefined {
    if (this.paths.has(path)) return path;
    const ending = `/${path.toLowerCase()}`;
    const matches = [...this.paths].filter((known) => `/${known.toLowerCase()}`.endsWith(ending));
    return matches.length === 1 ? matches[0] : undefined;
  }

  /** The paths of the text files that contain one of these texts, bundles aside. */
  async filesContaining(texts: string[]): Promise<string[]> {
    if (texts.length === 0) return [];
    const found = await gitFields(this.root, ['grep', '-lFIz', '--no-color', '-f', '-', this.commit], {
      input: texts.join('\n'),
      accept: [1],
    });
    const paths = found.map((name) => name.slice(this.commit.length + 1));
    const files = await readFiles(this.root, this.commit, paths.filter(mayBeBundle));
    return paths.filter((path) => !isBundle(path, files.get(path)?.toString() ?? ''));
  }

  /** Undefined for what is missing, secret, binary or huge. */
  open(path: string): Promise<SourceFile | undefined> {
    const file = this.opened.get(path) ?? this.read(path);
    this.opened.set(path, file);
    return file;
  }

  async openAll(paths: Iterable<string>): Promise<SourceFile[]> {
    const files = await Promise.all([...new Set(paths)].map((path) => this.open(path)));
    return files.filter((file) => file !== undefined);
  }

  private async read(path: string): Promise<SourceFile | undefined> {
    if (!this.paths.has(path) || isSecretFile(path)) return undefined;
    const bytes = (await readFiles(this.root, this.commit, [path])).get(path);
    const text = bytes && (await shownText(this.root, path, bytes));
    if (text === undefined || text.length > LONGEST_TEXT) return undefined;
    const { language, definitions } = await this.codebase.outline(path, text);
    return {
      path,
      lines: redact(text)
        .replace(/\r?\n$/, '')
        .split(/\r?\n/),
      language,
      definitions,
    };
  }
}

/** The words between the first brackets. */
const parameterWords = (text: string): string[] => /\(([^)]*)/.exec(text)?.[1]?.match(/\w+/g) ?? [];

/** Of several overloads, those with the fewest parameters that contain all these words; if none does, all of them. */
function overloadsWith(file: SourceFile, overloads: Definition[], words: string[]): Definition[] {
  const fitting = overloads.flatMap((definition) => {
    const text = file.lines.slice(definition.start - 1, definition.end).join(' ');
    const declared = parameterWords(text.slice(Math.max(0, text.indexOf(`${definition.name}(`))));
    return words.every((word) => declared.includes(word)) ? { definition, size: declared.length } : [];
  });
  const fewest = Math.min(...fitting.map(({ size }) => size));
  const best = fitting.filter(({ size }) => size === fewest).map(({ definition }) => definition);
  return words.length > 0 && best.length > 0 ? best : overloads;
}

/** The definitions that a name for a function stands for: `total`, `Cart.total`, `Cart::total()`, `add(double)`. */
export function definitionsNamed(file: SourceFile, name: string): Definition[] {
  const wanted = name
    .replace(/\(.*$/s, '')
    .replace(/::|->|(?<=\w)#/g, '.')
    .trim();
  const exact = file.definitions.filter(({ qualifiedName }) => qualifiedName === wanted);
  const loose = file.definitions.filter(
    ({ qualifiedName }) => qualifiedName.endsWith(`.${wanted}`) || wanted.endsWith(`.${qualifiedName}`),
  );
  return overloadsWith(file, exact.length > 0 ? exact : loose, parameterWords(name));
}

/** The outermost functions that touch these lines. */
export function functionsAt(file: SourceFile, { start, end }: { start: number; end: number }): Definition[] {
  const touching = file.definitions.filter(
    (one) => one.kind === 'function' && one.start <= end && one.end >= start,
  );
  return touching.filter((one, index) => !touching.slice(0, index).some((outer) => outer.end >= one.end));
}
