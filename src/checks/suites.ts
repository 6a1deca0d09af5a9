import type { CheckSet, Language, Suite } from '../domain/checks';
import { buildsFor } from './build/steps';
import { lineOf } from './detect/command-line';
import { holds, inFolder } from './tree';

const LANGUAGES: [Language, RegExp][] = [
  ['javascript', /\.([cm]?[jt]sx?|vue|svelte)$/],
  ['python', /\.pyi?$/],
  ['go', /\.go$/],
  ['rust', /\.rs$/],
  ['jvm', /\.(java|kt|scala|groovy)$/],
];

const languageOf = (path: string) => LANGUAGES.find(([, pattern]) => pattern.test(path))?.[0];

function nearest(checks: CheckSet, kind: Suite['kind'], path: string): Suite[] {
  const language = languageOf(path);
  const around = checks.suites.filter(
    (suite) =>
      suite.kind === kind &&
      holds(suite.folder, path) &&
      (!language || !suite.language || suite.language === language),
  );
  const depth = Math.max(...around.map((suite) => suite.folder.length));
  return around.filter((suite) => suite.folder.length === depth);
}

/** Whether the file lies in a folder that the suite's command names, or that one of its patterns starts with. */
const namesFile = ({ targets, folder }: Suite, path: string) =>
  targets.some((target) => holds(inFolder(folder, target.replace(/[^/]*\*.*|\.\.\.$/, '')), path));

/** Whether the suite's own command would run this test file. */
export const runsFile = (suite: Suite, path: string) => suite.targets.length === 0 || namesFile(suite, path);

/** The suite that would run a test for this file. */
export function testSuiteFor(checks: CheckSet, path: string): Suite | undefined {
  const known = nearest(checks, 'test', path).filter((suite) => suite.runner !== 'other');
  return (
    known.find((suite) => namesFile(suite, path)) ??
    known.find((suite) => suite.targets.length === 0) ??
    known[0] ??
    nearest(checks, 'test', path)[0]
  );
}

/** The suites of the packages that hold these files, then those of the packages that depend on them. */
export function affectedSuites(checks: CheckSet, paths: readonly string[]): Suite[] {
  const own = paths.flatMap((path) =>
    (['test', 'typecheck', 'lint'] as const).flatMap((kind) => nearest(checks, kind, path)),
  );
  const dependents = checks.suites.filter(
    (suite) =>
      suite.kind !== 'lint' && suite.uses.some((folder) => paths.some((path) => holds(folder, path))),
  );
  return [...new Set([...own, ...dependents])];
}

/** Sorts test files by the suite that runs them. Data files, and those that no suite runs, are left out. */
export function bySuite(checks: CheckSet, paths: readonly string[]): Map<Suite, string[]> {
  const groups = new Map<Suite, string[]>();
  for (const path of paths) {
    const suite = testSuiteFor(checks, path);
    if (suite && (suite.runner === 'other' || languageOf(path)))
      groups.set(suite, [...(groups.get(suite) ?? []), path]);
  }
  return groups;
}

const NAMED_AS_A_TEST = /(^|\/)test_[^/]*$|([._-](test|spec)|[a-z]Tests?)\.\w+$/;
const TEST_DATA = /(^|\/)(_*fixtures?_*|testdata|__mocks__|__snapshots__|node_modules)\//;

/** Whether a file's name alone says that it holds tests, as that of a helper or a fixture does not. */
export const isNamedAsATest = (path: string) => NAMED_AS_A_TEST.test(path) && !TEST_DATA.test(path);

/** The files among `paths` that hold tests of this suite, and that its runner can be given one by one. */
export const testFilesOf = (checks: CheckSet, suite: Suite, paths: Iterable<string>): string[] =>
  [...paths].filter(
    (path) =>
      isNamedAsATest(path) &&
      languageOf(path) &&
      runsFile(suite, path) &&
      testSuiteFor(checks, path) === suite,
  );

const placed = (folder: string, command: string) => (folder ? `${command}  (in ${folder})` : command);

/** Every command that proving a change to `paths` could run, as the user should see it. */
export function commandsToAllow(checks: CheckSet, paths: string[]): string[] {
  const suites = affectedSuites(checks, paths);
  if (suites.length === 0) return [];
  const sandbox = lineOf(checks.sandbox);
  const commands = [
    ...checks.setUp,
    ...suites.flatMap(({ install }) => (install ? [placed(install.folder, install.command)] : [])),
    ...[...new Set(suites.flatMap((suite) => buildsFor(checks, suite)))].flatMap(
      ({ folder, command, scripts }) => [command, ...scripts].map((line) => placed(folder, line)),
    ),
    ...suites.flatMap(({ folder, before, command, scripts }) => [
      ...[...before, command].map((line) => placed(folder, line)),
      ...scripts.map((script) => placed(folder, script)),
    ]),
  ];
  return [
    ...checks.copy.map((name) => `Copy ${name} from your checkout`),
    ...new Set(commands.map((command) => `${sandbox} ${command}`.trim())),
  ];
}
