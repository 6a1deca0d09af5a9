import picomatch from 'picomatch';
import { lineOf, programOf, wordsOf } from './words';

export type Scripts = Record<string, string>;

/** One command of a chain. */
export interface ScriptStep {
  line: string;
  /** The scripts that lead to it, the outermost first. */
  names: string[];
}

/** Variables, and programs that only set some, before a command. */
const SETS_VARIABLES =
  /^(?:(?:cross-env|env|\w+=(?:"[^"]*"|'[^']*'|[^\s"']*)|(?:dotenvx run|dotenv)(?: -\w+ [^\s-]\S*)*(?: --)?|env-cmd(?: -[fe] \S+)*) +)*/;
const MEASURES_COVERAGE = /^(?:c8|nyc) (?:[^"']*? )?(?=(?:npm|pnpm|yarn|run-[sp]|npm-run-all) )/;
const SCRIPT_CALL =
  /^(?:(?:npm|pnpm|yarn) (?:(?:-s|--silent) )?(?:run(?:-script)? )?|bun run |node --run )(?:(?:-s|--silent|--if-present) )*([\w:./-]+)(?: --(?:silent|if-present)| -s)*(?: --(?= |$))?(.*)$/;
const OPTIONS_WITH_A_VALUE =
  /^(--(max-parallel|npm-path|names|prefix(-colors)?|success|max-processes|name-separator|hide)|-[ncm])$/;
const DEEPEST_SCRIPT = 6;
const MAX_STEPS = 200;

/** The commands that `&&` joins, or the whole line if one of them can affect the next through the shell. */
function split(line: string): string[] {
  const steps = [''];
  for (const [part] of line.matchAll(/"(?:\\.|[^"\\])*"|'[^']*'|&&|[^"'&]+|[^]/g)) {
    if (part === '&&') steps.push('');
    else if (!/^(["'])[^]*\1$/.test(part) && /\|\||[;()\n`"'&]/.test(part)) return [line];
    else steps.push(`${steps.pop() ?? ''}${part}`);
  }
  const trimmed = steps.map((step) => step.trim());
  return trimmed.some((step) => /^(cd|pushd|source|\.|export|set) /.test(step)) ? [line] : trimmed;
}

/** The scripts that a name stands for. In `npm-run-all`, a star stops at a colon. */
function matching(pattern: string, scripts: Scripts, separator: string): string[] {
  if (!pattern.includes('*')) return [pattern];
  const isMatch = picomatch(pattern.replaceAll(':', separator));
  return Object.keys(scripts).filter((name) => name && isMatch(name.replaceAll(':', separator)));
}

/** The commands that `run-s`, `run-p`, `npm-run-all` or `concurrently` would start. */
function tasksOf([program = '', ...words]: string[], scripts: Scripts): string[] | undefined {
  const isConcurrently = /^conc(urrently)?$/.test(programOf(program));
  if (!isConcurrently && !/^(run-[sp]|npm-run-all2?)$/.test(programOf(program))) return undefined;
  // With these, one task is a server that runs until the other ends.
  if (
    words.some(
      (word) => /^(--|-r|--race|-k|--kill-others)$/.test(word) && word !== (isConcurrently ? '-r' : ''),
    )
  )
    return undefined;
  const takesAValue = (word = '') =>
    isConcurrently
      ? OPTIONS_WITH_A_VALUE.test(word) || /^-[sp]$/.test(word)
      : /^--(max-parallel|npm-path)$/.test(word);
  return words
    .filter((word, at) => !word.startsWith('-') && !takesAValue(words[at - 1]))
    .flatMap((task) => {
      if (isConcurrently && !/^(npm|pnpm|yarn|bun|node):/.test(task)) return [task];
      const [pattern = '', ...more] = task.replace(isConcurrently ? /^\w+:/ : '', '').split(' ');
      return matching(pattern, scripts, isConcurrently ? ':' : '/').map((name) =>
        ['npm run', name, ...more].join(' '),
      );
    });
}

/** Splits a line into its commands, with the bodies of the package's scripts in place of their calls. */
export function stepsOf(line: string, scripts: Scripts): ScriptStep[] {
  let count = 0;
  const expand = (text: string, names: string[]): ScriptStep[] =>
    split(text).flatMap((step) => {
      const prefix = SETS_VARIABLES.exec(step)?.[0] ?? '';
      const rest = step.slice(prefix.length).replace(MEASURES_COVERAGE, '');
      const words = wordsOf(rest);
      const own = [{ line: step, names }];
      if (!words || names.length === DEEPEST_SCRIPT || ++count > MAX_STEPS) return own;
      const within = (bodies: string[], path: string[]) =>
        bodies
          .flatMap((body) => expand(body, path))
          .map((inner) => ({ ...inner, line: prefix + inner.line }));

      const tasks = tasksOf(words, scripts);
      if (tasks) return within(tasks, names);
      const [, name = '', more = ''] = SCRIPT_CALL.exec(rest) ?? [];
      if (
        !Object.hasOwn(scripts, name) ||
        names.includes(name) ||
        /--workspace|--filter|--prefix| -ws?\b/.test(more)
      )
        return own;
      const [before, body = ''] = [scripts[`pre${name}`], scripts[name]];
      return [
        ...within(before ? [before] : [], [...names, `pre${name}`]),
        ...within(body ? [body + more] : [], [...names, name]),
      ];
    });
  return expand(line, []);
}

/** The scripts that a shell command may reach, each with its body. */
export function scriptsCalled(line: string, scripts: Scripts): string[] {
  const lines = new Set([line]);
  for (const text of lines) {
    if (!/\b(npm|pnpm|yarn|bun|run-[sp]|conc(urrently)?)\b|node --run/.test(text)) continue;
    const words = text.split(/[^\w:.*-]+/).map((word) => word.replace(/^(npm|pnpm|yarn|bun):/, ''));
    for (const [name, body] of Object.entries(scripts)) {
      const names = [name, name.replace(/^(pre|post)/, '')];
      const calls = (word: string) =>
        names.some((one) => one === word || (/.\*/.test(word) && one.startsWith(word.replace(/\*.*/, ''))));
      if (words.some(calls)) lines.add(`script ${name} = ${body}`);
    }
  }
  return [...lines].slice(1);
}

export interface WireitScript {
  command?: string | undefined;
  dependencies: string[];
  env: Record<string, string>;
}

/** What a script that only calls Wireit amounts to. */
export function wireitLine({ command, dependencies, env }: WireitScript): string {
  const calls = dependencies.map((name) => {
    const [, folder, script = ''] = /^(\.[^:]*):(.+)$/.exec(name) ?? [];
    return folder ? lineOf(['npm', '--prefix', folder, 'run', script]) : `npm run ${name}`;
  });
  const variables = Object.entries(env).map(([name, value]) => `${name}=${lineOf([value])} `);
  return [...calls, ...(command ? split(command).map((step) => variables.join('') + step) : [])].join(' && ');
}
