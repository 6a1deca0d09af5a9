import type { Suite } from '../../domain/proof/checks';
import { callOf, withoutPythonLauncher } from './runner-call';
import { scriptsCalled, stepsOf, type Scripts, type ScriptStep } from './scripts';
import { withVariants } from './variants';
import { wordsOf } from './words';

export { lineOf, wordsOf } from './words';

export interface Package {
  folder: string;
  scripts: Scripts;
  /** Every path of the repository. */
  paths: readonly string[];
  /** The user gave the command, so none of its checks is left out. */
  isGiven?: boolean;
  /** Its settings have nyc load modules before the tests. */
  nycLoads?: boolean;
  /** Puts the runner's own command in place of a wrapper's. */
  unwrap?: (line: string) => string;
}

/** `aside` checks nothing that a proof can use, or needs a browser or the network. */
type Role = Suite['kind'] | 'build' | 'aside' | 'nothing' | 'unknown';

const BEFORE_THE_PROGRAM = /^((cross-env|env|npx|bunx|pnpm( exec)?|yarn|python[\d.]* -m|\w+=\S*) )*(\S*\/)?/;
// The first that matches a command decides.
const ROLES: [Role, RegExp][] = [
  ['nothing', /^(date|echo|clear|pwd|true)( [^>|]*)?$/],
  [
    'nothing',
    /^(prettier|biome|oxfmt|dprint)\b.* (--write|-w|--apply|fmt)\b|^(black|isort|ruff format)\b(?!.*--check)/,
  ],
  [
    'lint',
    /^(eslint|xo|(ts-|semi|neo)?standard|prettier|biome|oxlint|oxfmt|dprint|stylelint|jshint|jscs|tslint|markdownlint(-cli2?)?|ruff|flake8|pylint|black|isort|rubocop)( |$)/,
  ],
  ['typecheck', /^((vue-)?tsc\b.*--noEmit\b|(tsd|tstyche|dtslint|svelte-check|flow|mypy|pyright)( |$))/],
  [
    'aside',
    /^(karma|playwright|cypress|wdio|testcafe|nightwatch|protractor|web-test-runner|wtr|testem|zuul|airtap|start-server-and-test|mocha-(phantomjs|headless-chrome|chrome))( |$)/,
  ],
  [
    'aside',
    /^((nyc|c8|istanbul|coverage) (report|check-coverage|html|xml)|codecov|size-limit|bundlesize|bundlewatch|publint|attw|knip|depcheck|lockfile-lint|(npm )?audit)( |$)|\b(coveralls|codecov)\b/,
  ],
  [
    'build',
    /^((vue-)?tsc|tsup|tsdown|tshy|unbuild|rollup|webpack|esbuild|babel|swc|microbundle|bunchee|rimraf|del(-cli)?|rm|mkdirp?|cp|shx|(vite|preconstruct) build)( |$)/,
  ],
];
// The words in the name of the script that a command is in.
const ROLES_BY_NAME: [Role, RegExp][] = [
  ['build', /^pre(?!tt)|(^|[:_-])(build|compile|bundle|generate|gen|codegen|clean|prepare|setup)([:_-]|$)/],
  ['nothing', /^(format|fmt|fix)([:_-](?!check)|$)/],
  ['lint', /(^|[:_-])(\w*lint|format|style|spell\w*)([:_-]|$)/],
  ['typecheck', /(^|[:_-])(types?|typecheck|typescript|typings|dts|tsd)([:_-]|$)/],
  ['aside', /(^|[:_-])(size|docs?|audit|bench\w*)([:_-]|$)/],
  ['test', /^(test|spec|unit)[:_-]|^(unit|spec)$/],
];
const END_TO_END = /(^|[:_-])(e2e|sauce|cypress|playwright|karma)([:_-]|$)/;
const FIXES = / --fix(?= |$)/;

function suiteOf(kind: Suite['kind'], line: string, where: Package): Suite {
  const command = withoutPythonLauncher(line);
  const call = kind === 'test' ? callOf(where.unwrap?.(command) ?? command, where) : undefined;
  const scripts = call ? [] : scriptsCalled(command, where.scripts);
  const blank = { words: [], targets: [], variables: {}, before: [], uses: [] };
  return { kind, runner: 'other', folder: where.folder, command, scripts, ...blank, ...call };
}

function roleOf({ names }: ScriptStep, { runner, command }: Suite): Role {
  const byProgram = ROLES.find(([, pattern]) => pattern.test(command.replace(BEFORE_THE_PROGRAM, '')))?.[0];
  if (byProgram === 'nothing' && (wordsOf(command) || !/\|\||[;&\n]/.test(command))) return byProgram;
  // A script named for the browser may run Jest or Mocha with a stand-in for one.
  const isForABrowser =
    runner === 'other' ? names.some((name) => /browser/.test(name)) : / --browser\b/.test(command);
  if (isForABrowser || names.some((name) => END_TO_END.test(name))) return 'aside';
  if (runner !== 'other') return 'test';
  // A line that the shell takes whole may run anything.
  if (/\|\||[;&\n]/.test(command)) return 'unknown';
  const byName = ROLES_BY_NAME.find(([, pattern]) => pattern.test(names.at(-1) ?? ''))?.[0];
  return byProgram === 'build' && byName === 'typecheck' ? byName : (byProgram ?? byName ?? 'unknown');
}

/** The suites of a command line. Each step of a chain of tests is judged apart, as what it is. */
export function suitesOf(kind: Suite['kind'], line: string, where: Package): Suite[] {
  const steps = stepsOf(line, where.scripts).map((step) => {
    const suite = suiteOf(kind, step.line, where);
    return { suite, role: roleOf(step, suite) };
  });
  const asStatic = (suite: Suite, role: 'lint' | 'typecheck') => ({
    ...suite,
    kind: role,
    command: suite.command.replace(FIXES, ''),
  });
  const [only] = steps;
  const whole = [steps.length === 1 && only ? only.suite : suiteOf(kind, line, where)];
  if (kind !== 'test') {
    const checks = steps.flatMap(({ suite, role }) =>
      role === 'lint' || role === 'typecheck' ? asStatic(suite, role) : [],
    );
    const isPlain = steps.every(({ role }) => ['lint', 'typecheck', 'nothing'].includes(role));
    return isPlain && !where.isGiven ? checks : whole;
  }

  const hasTests = steps.some(({ role }) => role === 'test' || role === 'unknown');
  for (const step of steps) if (step.role === 'aside' && (where.isGiven || !hasTests)) step.role = 'test';
  const first = steps.findIndex(({ role, suite }) => role === 'test' && suite.runner !== 'other');
  if (first < 0 && (where.isGiven || steps.every(({ role }) => ['test', 'unknown', 'build'].includes(role))))
    return whole;

  const last = steps.findLastIndex(({ role }) => role === 'test' || role === 'unknown');
  const before: Suite[] = [];
  const suites = steps.flatMap(({ suite, role }, at) => {
    if (role === 'nothing' || role === 'aside') return [];
    if (role === 'lint' || role === 'typecheck') return asStatic(suite, role);
    if (role === 'build' && at > last)
      return /\btsc\b/.test(suite.command) ? asStatic(suite, 'typecheck') : [];
    if (role === 'build' || (role === 'unknown' && at < first)) {
      before.push(suite);
      return [];
    }
    return {
      ...suite,
      before: [...new Set(before.map(({ command }) => command))],
      scripts: [...before, suite].flatMap(({ scripts }) => scripts),
    };
  });
  return withVariants(suites);
}
