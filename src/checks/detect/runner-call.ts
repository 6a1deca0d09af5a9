import type { Runner, Suite } from '../../domain/proof/checks';
import { folderContains, inFolder } from '../tree';
import { lineOf, programOf, wordsOf } from './words';

// Each is matched against the programs' names joined by spaces. What it matches is no file of the tests.
const RUNNERS: [Runner, RegExp][] = [
  ['vitest', /^vitest(?! (bench|typecheck|list))( run)?( |$)/],
  ['jest', /^(jest|(react-scripts|craco) test)( |$)/],
  ['mocha', /^(_|ts-)?mocha( |$)/],
  ['ava', /^ava( |$)/],
  ['jasmine', /^jasmine(-ts)?( |$)/],
  ['bun', /^bun test( |$)/],
  ['node:test', /^(node|tsx) (.* )?--test( |$)/],
  ['pytest', /^((python[\d.]*|py|coverage run) (-\S+ |-[WX] \S+ )*-m )?(pytest|py\.test)( |$)/],
  ['unittest', /^(python[\d.]*|py) (-m unittest( discover)?|manage\.py test)( |$)/],
  ['go', /^go test( |$)/],
  ['cargo', /^cargo (\+\S+ )?test( |$)/],
  ['maven', /^mvnw? (.* )?(test|verify)( |$)/],
  ['gradle', /^gradlew? (.* )?test( |$)/],
  ['rspec', /^rspec( |$)/],
  ['phpunit', /^(php )?phpunit( |$)/],
  ['dotnet', /^dotnet test( |$)/],
];
/** Programs that start the runner which a later word names. */
const LAUNCHER =
  /^(npx|bunx|c8|nyc|istanbul|dotenvx?|env-cmd|node|tsx|ts-node|babel-node|pnpm|yarn|npm exec|bundle exec|(uv|poetry|pdm|pipenv|hatch) run)( |$)/;
/** The project's environment is on the PATH already, and these could make a second one. */
const PYTHON_LAUNCHER =
  /^((?:\w+=\S* )*)(?:uv|poetry|pdm|pipenv|hatch) run (?:--(?:(?:group|extra|package) \S+|frozen|locked|no-sync|all-extras|all-groups|dev|active)? )*(?=(python[\d.]*|pytest|py\.test|coverage|mypy|pyright|ruff|flake8|pylint)( |$))/;
const TAKES_A_VALUE =
  /^(-[rcpfkmoPWI]|-coverpkg|--(require|import|preload|helper|(experimental-)?loader|config(-file|uration)?|bootstrap|root(-?dir)?|roots|dir|file|ignore(-glob)?|exclude|deselect|cov(-config)?|env-file|projects?|spec|setupFiles\w*|testPath\w+|testMatch|match|grep|filter|reporters?|test-reporter|opts|confcutdir|basetemp))$/i;

export const withoutPythonLauncher = (line: string) => line.replace(PYTHON_LAUNCHER, '$1');

const plain = (words: string[]) => words.map(programOf).join(' ');

/** Where the runner is among the words, and how many words name it. */
function findRunner(words: string[]) {
  const names = words.map(programOf);
  for (const at of LAUNCHER.test(plain(words)) ? names.keys() : [0]) {
    if (
      at > 0 &&
      (TAKES_A_VALUE.test(words[at - 1] ?? '') || /^(--filter|-F|workspaces?)$/.test(words[at - 1] ?? ''))
    )
      continue;
    // In `node build.js jest`, the last word is an argument of the script.
    if (
      at > 1 &&
      /^(node|tsx|ts-node|pnpm|yarn)$/.test(names[0] ?? '') &&
      !/^(-|exec$|run$|c8$|nyc$)/.test(words[1] ?? '')
    )
      break;
    const rest = names.slice(at, at + 40).join(' ');
    for (const [runner, pattern] of RUNNERS) {
      const match = pattern.exec(rest);
      if (match) return { runner, at, length: match[0].trim().split(' ').length };
    }
  }
  return undefined;
}

type Call = Pick<Suite, 'runner' | 'command' | 'words' | 'targets' | 'variables'>;

/** A command that starts a known test runner, taken apart. Nothing for any other. */
export function callOf(
  command: string,
  { folder, paths, nycLoads = false }: { folder: string; paths: readonly string[]; nycLoads?: boolean },
): Call | undefined {
  const all = wordsOf(command) ?? [];
  const isVariable = (word: string) => /^(\w+=|(cross-)?env$)/.test(word);
  const start = all.findIndex((word) => !isVariable(word));
  if (start < 0) return undefined;
  // A worktree has no virtual environment of its own, but the user's is on its PATH.
  const words = all
    .slice(start)
    .map((word, at) => (at === 0 ? word.replace(/^(\.[/\\])?\.?venv[/\\](bin|Scripts)[/\\]/, '') : word));
  if (
    /^(pnpm|yarn)$/.test(words[0] ?? '') &&
    words.some((word) => /^(-r|--recursive|--filter.*|-F|workspaces?)$/.test(word))
  )
    return undefined;
  const found = findRunner(words);
  if (!found) return undefined;
  const { runner, at, length } = found;

  // Coverage is slow, and a run of a few files would fail its threshold. Only nyc can also load what the tests need.
  const measures = words.slice(0, at).findIndex((word) => /^(c8|nyc|istanbul)$/.test(programOf(word)));
  if (measures >= 0) {
    const options = words.slice(measures, at);
    const loads =
      options[0] === 'nyc' && (nycLoads || options.some((word) => /^(-i|--require)(=|$)/.test(word)));
    if (!loads) {
      const node = options.findIndex((word) => /^(node|tsx|ts-node)$/.test(word));
      const rest = words.slice(node < 0 ? at : measures + node).filter((word) => word !== '--');
      return callOf(lineOf([...all.slice(0, start + measures), ...rest]), { folder, paths });
    }
  }

  const last = at + length - 1;
  const isTarget = (word: string, index: number) => {
    const previous = words[index - 1] ?? '';
    if (index <= last || word.startsWith('-') || TAKES_A_VALUE.test(previous)) return false;
    if (['cargo', 'maven', 'gradle', 'dotnet', 'unittest'].includes(runner)) return false;
    if (/\*|::|\.\.\.$/.test(word) || paths.some((path) => folderContains(inFolder(folder, word), path)))
      return true;
    // A path that git does not know is built tests, or after an option the place for a report.
    return word.includes('/') && !/^\w+=/.test(word) && (index === last + 1 || !/^-[^=]*$/.test(previous));
  };
  const kept = words.filter((word, index) => !isTarget(word, index));
  const assignments = all.slice(0, start).filter((word) => word.includes('='));
  return {
    runner,
    command,
    words:
      measures < 0
        ? kept
        : [
            ...kept.slice(0, at).filter((word) => word !== '--check-coverage'),
            '--check-coverage=false',
            ...kept.slice(at),
          ],
    targets: words.filter(isTarget),
    variables: Object.fromEntries(
      assignments.map((word) => [word.replace(/=.*/, ''), word.replace(/^\w+=/, '')]),
    ),
  };
}
