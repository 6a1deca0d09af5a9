import { parse, quote } from 'shell-quote';
import type { Runner, Suite } from '../../domain/checks';
import { holds, inFolder } from '../tree';

export interface Package {
  folder: string;
  scripts: Record<string, string>;
  /** Every path of the repository. */
  paths: readonly string[];
}

// Each is matched against the words joined by spaces, after any launcher.
const RUNNERS: [Runner, RegExp][] = [
  ['vitest', /^vitest(\.mjs)?( |$)/],
  ['jest', /^(jest(\.js)?|(react-scripts|craco) test)( |$)/],
  ['mocha', /^(_|ts-)?mocha(\.js)?( |$)/],
  ['node:test', /^(node|tsx) (.* )?--test( |$)/],
  ['pytest', /^((python[\d.]*|py|coverage run) (-\S+ )*-m )?(pytest|py\.test)( |$)/],
  ['go', /^go test( |$)/],
  ['cargo', /^cargo (\+\S+ )?test( |$)/],
  ['maven', /^mvnw? (.* )?(test|verify)( |$)/],
  ['gradle', /^gradlew? (.* )?test( |$)/],
];
const LAUNCHERS =
  /^((npx|c8|nyc|(npm|pnpm|yarn) exec|pnpm|yarn|(uv|poetry|pdm|pipenv|hatch) run|node(?= (-\S+ )*(jest|vitest|_?mocha)))( -\S+)* )*/;
const TAKES_A_VALUE =
  /^(-[rcpfkmoPW]|-coverpkg|--(require|import|(experimental-)?loader|config(-file)?|root(-?dir)?|dir|file|ignore(-glob)?|exclude|deselect|cov(-config)?|env-file|projects?|spec|setupFiles\w*|testPath\w+|reporters?|test-reporter|opts|confcutdir|basetemp))$/i;
const LINTERS =
  /^(npx )?(eslint|xo|standard|prettier|biome|oxlint|stylelint|jshint|tslint|ruff|flake8|pylint)\b/;
const TYPE_CHECKERS = /^(npx )?((vue-)?tsc\b.*--noEmit|tsd|svelte-check|flow|mypy|pyright)\b/;
const SCRIPT_CALL =
  /^((?:\w+=\S* )*)(?:npm|pnpm|yarn) (?:(?:-s|--silent) )?(?:run(?:-script)? )?(?:(?:-s|--silent) )?([\w:.-]+)(?: --(?= |$))?(.*)$/;
const ONLY_PRINTS = /^(\w+=\S* )*(date|echo|clear|pwd)( |$)/;
const DEEPEST_SCRIPT = 5;

/** The words of a line, or nothing if it takes a shell to run it. */
export function wordsOf(line: string): string[] | undefined {
  if (/[$`\n]|%\w+%/.test(line)) return undefined;
  const words = parse(line, {}, { escape: process.platform === 'win32' ? '^' : '\\' }).map((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : undefined,
  );
  return words.every((word) => word !== undefined) ? words : undefined;
}

/** Splits at `&&` and puts the bodies of the package's scripts in place of their calls. */
function stepsOf(line: string, scripts: Package['scripts'], depth = 0): string[] {
  const steps = line.split('&&').map((step) => step.trim());
  const splitsAQuote = steps.some((step) => /['"]/.test(step.replace(/"[^"]*"|'[^']*'/g, '')));
  if (splitsAQuote || steps.some((step) => !wordsOf(step) || /^(cd|source|\.|export|set) /.test(step)))
    return [line];
  return steps.flatMap((step) => {
    const [, variables = '', name = '', more = ''] = SCRIPT_CALL.exec(step) ?? [];
    if (!Object.hasOwn(scripts, name) || depth === DEEPEST_SCRIPT || /--workspace|--filter/.test(more))
      return [step];
    const bodies = [scripts[`pre${name}`], `${scripts[name] ?? ''}${more}`];
    return bodies
      .flatMap((body) => (body ? stepsOf(body, scripts, depth + 1) : []))
      .map((inner) => variables + inner);
  });
}

/** The scripts that a shell command may reach, as `name: body`. */
export function scriptsCalled(line: string, scripts: Package['scripts']): string[] {
  const lines = new Set([line]);
  for (const text of lines) {
    if (!/\b(npm|pnpm|yarn|run-[sp]|concurrently)\b/.test(text)) continue;
    const words = text.split(/[^\w:.*-]+/).map((word) => word.replace(/^npm:/, ''));
    for (const [name, body] of Object.entries(scripts)) {
      const names = [name, name.replace(/^(pre|post)/, '')];
      const calls = (word: string) =>
        names.some((one) => one === word || (/.\*/.test(word) && one.startsWith(word.replace(/\*.*/, ''))));
      if (words.some(calls)) lines.add(`script ${name} = ${body}`);
    }
  }
  return [...lines].slice(1);
}

function suiteOf(kind: Suite['kind'], command: string, { folder, scripts, paths }: Package): Suite {
  const suite: Suite = {
    kind,
    runner: 'other',
    folder,
    command,
    scripts: [],
    words: [],
    targets: [],
    variables: {},
    before: [],
    uses: [],
  };
  const all = wordsOf(command) ?? [];
  const start = all.findIndex((word) => !/^(\w+=|(cross-)?env$)/.test(word));
  // A worktree has no virtual environment of its own, but the user's is on its PATH.
  const words = all
    .slice(start)
    .map((word, at) => (at === 0 ? word.replace(/^(\.[/\\])?\.?venv[/\\](bin|Scripts)[/\\]/, '') : word));
  const plain = words.map((word) => word.replace(/^.*[/\\]|\.(exe|cmd|bat)$/g, '')).join(' ');
  const runner =
    kind === 'test' && RUNNERS.find(([, pattern]) => pattern.test(plain.replace(LAUNCHERS, '')))?.[0];
  if (!runner) return { ...suite, scripts: scriptsCalled(command, scripts) };

  const program = words.findIndex((word) =>
    /(vitest|jest|mocha|pytest|py\.test)(\.\w+)?$|^(--)?test$/.test(word),
  );
  const isTarget = (word: string, at: number) => {
    const previous = words[at - 1] ?? '';
    if (at <= program || word.startsWith('-') || TAKES_A_VALUE.test(previous)) return false;
    if (['cargo', 'maven', 'gradle'].includes(runner)) return false;
    if (/\*|::|\.\.\.$/.test(word) || paths.some((path) => holds(inFolder(folder, word), path))) return true;
    // A path that git does not know is built tests, or after an option the place for a report.
    return word.includes('/') && (at === program + 1 || !/^-[^=]*$/.test(previous));
  };
  const assignments = all.slice(0, start).filter((word) => word.includes('='));
  return {
    ...suite,
    runner,
    words: words.filter((word, at) => !isTarget(word, at)),
    targets: words.filter(isTarget),
    variables: Object.fromEntries(
      assignments.map((word) => [word.replace(/=.*/, ''), word.replace(/^\w+=/, '')]),
    ),
  };
}

/** The suites of a command line. Where it holds a known test runner, each of its steps is judged apart. */
export function suitesOf(kind: Suite['kind'], line: string, where: Package): Suite[] {
  const steps = stepsOf(line, where.scripts).map((step) => suiteOf(kind, step, where));
  const first = steps.findIndex((step) => step.runner !== 'other');
  if (first < 0) return steps.length === 1 ? steps : [suiteOf(kind, line, where)];

  const before: Suite[] = [];
  return steps.flatMap((step, at) => {
    if (ONLY_PRINTS.test(step.command) && wordsOf(step.command)) return [];
    if (LINTERS.test(step.command)) return { ...step, kind: 'lint' as const };
    if (TYPE_CHECKERS.test(step.command)) return { ...step, kind: 'typecheck' as const };
    if (at < first) {
      before.push(step);
      return [];
    }
    return {
      ...step,
      before: before.map(({ command }) => command),
      scripts: [...before, step].flatMap(({ scripts }) => scripts),
    };
  });
}

/** Words as a line to be read. The library alone would put a backslash before each sign of a pattern. */
export const lineOf = (words: string[]) =>
  words
    .map((word) =>
      /^[\w@%+=:,./*\\{}-]+$/.test(word) ? word : word.includes("'") ? quote([word]) : `'${word}'`,
    )
    .join(' ');
