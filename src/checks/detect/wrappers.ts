import type { Suite } from '../../domain/proof/checks';
import { inFolder } from '../tree';
import { suitesOf, type Package } from './command-line';
import { valuesAt } from './literals';
import { manifestOf, needsOf } from './manifest';
import { named, settingsOf } from './settings';
import type { ProjectFiles } from './source';
import { lineOf, programOf, valuesOf, wordsOf } from './words';

const BORP_VALUES =
  /^(-[pctXir]|--(pattern|concurrency|timeout|coverage-exclude|ignore|reporter|lines|branches|functions|statements))$/;

/** borp adds the files of its settings to any that it is given, so Node's runner is started without it. */
function withoutBorp(source: ProjectFiles, folder: string, words: string[]): string[] | undefined {
  const given = words.filter((word, at) => !word.startsWith('-') && !BORP_VALUES.test(words[at - 1] ?? ''));
  const files = [
    ...given,
    ...valuesOf(words, /^(-p|--pattern)$/),
    ...valuesAt(settingsOf(source, folder, named('.borp', ['yaml', 'yml'])), 'files'),
  ];
  const hasTypeScript = source.paths.some((path) => path.startsWith(folder) && /\.test\.[cm]?ts$/.test(path));
  // It may compile TypeScript first, and Node's runner cannot be told to leave files out.
  const leavesOut =
    valuesOf(words, /^(-i|--ignore)$/).length > 0 || files.some((glob) => glob.startsWith('!'));
  if (leavesOut || (files.length > 0 ? files.some((glob) => /ts\b[^/]*$/.test(glob)) : hasTypeScript))
    return undefined;
  const options = [
    ...words.filter((word) => word === '--expose-gc'),
    '--test',
    ...valuesOf(words, /^(-c|--concurrency)$/).map((count) => `--test-concurrency=${count}`),
  ];
  return ['node', ...options, ...(files.length > 0 ? files : ['**/*.test.{js,mjs,cjs}'])];
}

/** `glob -c "node --test" PATTERN` gives the matches to a Node that expands no globs itself. */
function withoutGlob(words: string[]): string[] | undefined {
  const [command = ''] = valuesOf(words, /^(-c|--cmd)$/);
  const patterns = words.filter((word) => word !== command && !word.startsWith('-'));
  return command && patterns.length === words.length - 2
    ? [...(wordsOf(command) ?? []), ...patterns]
    : undefined;
}

/** What the commands of the package in `folder` are read with. */
export function packageIn(source: ProjectFiles, folder: string): Package {
  const unwrap = (line: string) => {
    const words = wordsOf(line) ?? [];
    const at = words.findIndex((word) => /^(borp|glob)$/.test(programOf(word)));
    const rest = words.slice(at + 1);
    const inner = at >= 0 && (words[at] === 'glob' ? withoutGlob(rest) : withoutBorp(source, folder, rest));
    return inner ? lineOf([...words.slice(0, at), ...inner]) : line;
  };
  const nyc = settingsOf(source, folder, ['.nycrc', ...named('.nycrc', ['json', 'yml', 'yaml'])], 'nyc');
  const nycLoads = valuesAt(nyc, 'require').length > 0;
  return { folder, scripts: manifestOf(source, folder).scripts, paths: source.paths, nycLoads, unwrap };
}

const TASK_FILES: Record<string, string[] | undefined> = {
  make: ['Makefile'],
  gulp: named('gulpfile'),
  grunt: named('Gruntfile'),
  jake: ['Jakefile', 'Jakefile.js'],
};
const STARTED_RUNNERS = ['mocha', 'jest', 'vitest', 'ava', 'jasmine'];
const MOCHA_OPTION = /(?:--|\b)(ui|timeout|require)(?:[ =]|['"], *['"]|: *['"]?)([\w@./-]+)/g;

/**
 * The runner that a script of the project's own starts, such as `node build.js test` or `make test`.
 * The script may do more than that, so it stays a suite too.
 */
export async function runnerBehind(source: ProjectFiles, suite: Suite): Promise<Suite[]> {
  const { folder, command, before } = suite;
  const words = (wordsOf(command) ?? []).filter((word) => !/^(\w+=|cross-env$)/.test(word));
  const files = (TASK_FILES[words[0] ?? ''] ?? words.slice(0, 3).flatMap((word) => [word, `${word}.js`]))
    .map((name) => inFolder(folder, name))
    .filter((path) => source.has(path));
  const text = [...(await source.read(files)).values()].join('\n');
  const needs = needsOf(manifestOf(source, folder));
  const [runner, another] = STARTED_RUNNERS.filter(
    (name) => name in needs && new RegExp(`\\b_?${name}\\b`, 'i').test(text),
  );
  if (!runner || another) return [];

  const where = packageIn(source, folder);
  const written = [...text.replace(/\\\n/g, ' ').matchAll(new RegExp(`\\b${runner} [^'"\`\\n;|&]+`, 'g'))]
    .flatMap(([line]) =>
      suitesOf(
        'test',
        line
          .replace(/(-\S+ )?\$\(\w+\)/g, '')
          .replace(/\s+/g, ' ')
          .trim(),
        where,
      ),
    )
    .find((one) => one.runner === runner && (one.targets.length > 0 || one.words[1]?.startsWith('-')));
  const options = [...(runner === 'mocha' ? text.matchAll(MOCHA_OPTION) : [])].map(
    ([, name, value]) => `--${name ?? ''}=${value ?? ''}`,
  );
  const recursive = runner === 'mocha' && text.includes('--recursive') ? ['--recursive'] : [];
  const suites = written
    ? [written]
    : suitesOf('test', lineOf([runner, ...new Set(options), ...recursive]), where);
  return suites.map((one) => ({ ...one, before, scripts: suite.scripts }));
}
