import { parse } from 'smol-toml';
import type { Language, Suite } from '../../domain/proof/checks';
import { git } from '../../git/run';
import { listTree, readFiles } from '../../git/trees';
import { inFolder } from '../tree';
import { suitesOf } from './command-line';

/** What detection may look at. */
export interface ProjectFiles {
  checkout: string;
  paths: readonly string[];
  has(path: string): boolean;
  /** The text of a manifest or a runner's settings; empty if there is no such file. */
  text(folder: string, name: string): string;
  /** The texts of any other files. */
  read(paths: readonly string[]): Promise<Map<string, string>>;
  /** What an extended regular expression matches in each of the files that git's `globs` name. */
  search(pattern: string, globs: string[]): Promise<Map<string, string[]>>;
}

const SETTINGS =
  /(^|\/)((package|lerna|composer|jasmine|vitest\.(workspace|projects))\.json|(pyproject|Cargo|\.?pytest)\.toml|go\.(mod|work)|pnpm-workspace\.yaml|(\.?pytest|tox|\.?mypy)\.ini|setup\.cfg|Makefile|Gemfile|mocha\.opts|phpunit[.a-z]*\.(xml|dist)|\.(mocharc|nycrc|borp)(\.\w+)?|(vite|vitest|jest|ava)\.(config|workspace|projects)[\w.-]*|jasmine\.m?js)$/;

export async function projectFilesOf(
  checkout: string,
  repository: string,
  commit: string,
): Promise<ProjectFiles> {
  const tree = await listTree(repository, commit);
  const paths = [...tree.keys()];
  const read = async (names: readonly string[]) =>
    new Map(
      [...(await readFiles(repository, commit, names))].map(([name, bytes]) => [name, bytes.toString()]),
    );
  const texts = await read(paths.filter((path) => SETTINGS.test(path)));
  return {
    checkout,
    paths,
    has: (path) => tree.has(path),
    text: (folder, name) => texts.get(inFolder(folder, name)) ?? '',
    read,
    async search(pattern, globs) {
      const options = [
        '-I',
        '-o',
        '-z',
        '-E',
        '--no-color',
        '--no-line-number',
        '--no-column',
        '--no-recurse-submodules',
      ];
      const printed = await git(repository, ['grep', ...options, '-e', pattern, commit, '--', ...globs], {
        accept: [1],
      });
      const found = new Map<string, string[]>();
      for (const line of printed.split('\n').filter(Boolean)) {
        const [file = '', text = ''] = line.slice(commit.length + 1).split('\0');
        if (!found.has(file)) found.set(file, []);
        found.get(file)?.push(text);
      }
      return found;
    },
  };
}

/** A broken file is left for its own tool to report. */
export function parseToml(text: string): unknown {
  try {
    return parse(text);
  } catch {
    return {};
  }
}

export type CommandLines = Partial<Record<Suite['kind'], string | false | undefined>>;

/** The suites of a package's commands. `tests` is added to those that run tests. */
export function suitesIn(
  source: ProjectFiles,
  language: Language,
  folder: string,
  lines: CommandLines,
  { uses = [], ...tests }: Partial<Suite> = {},
): Suite[] {
  return (['test', 'typecheck', 'lint'] as const)
    .flatMap((kind) =>
      lines[kind] ? suitesOf(kind, lines[kind], { folder, scripts: {}, paths: source.paths }) : [],
    )
    .map((suite) => ({ ...suite, language, uses, ...(suite.kind === 'test' && tests) }));
}
