import type { CheckSet, Language, Suite } from '../domain/proof/checks';
import { buildsFor } from './build/steps';
import { lineOf } from './detect/words';
import { isNamedAsATest, isTestData, namesFile, runsFile } from './test-files';
import { folderOf, folderContains, isAuxiliaryFolder } from './tree';

export { isNamedAsATest, runsFile };

const LANGUAGES: [Language, RegExp][] = [
  ['javascript', /\.([cm]?[jt]sx?|vue|svelte|coffee)$/],
  ['python', /\.pyi?$/],
  ['go', /\.go$/],
  ['rust', /\.rs$/],
  ['jvm', /\.(java|kt|scala|groovy)$/],
  ['cpp', /\.[ch](c|h|pp|xx)?$/],
  ['ruby', /\.rb$/],
  ['php', /\.php$/],
  ['dotnet', /\.[cf]s$/],
];
/** Files that set up every package below their folder. */
const SHARED: [Language, RegExp][] = [
  [
    'javascript',
    /(^|\/)(package(-lock)?\.json|(pnpm-lock|pnpm-workspace)\.yaml|yarn\.lock|bun\.lockb?|tsconfig[\w.-]*\.json|\.babelrc|(babel|jest|vitest)\.[\w.-]+)$/,
  ],
  ['python', /(^|\/)(conftest\.py|pyproject\.toml|(uv|poetry)\.lock)$/],
  ['go', /(^|\/)go\.work$/],
  ['rust', /(^|\/)Cargo\.(toml|lock)$/],
];

const languageOf = (path: string) => LANGUAGES.find(([, pattern]) => pattern.test(path))?.[0];

function around(checks: CheckSet, kind: Suite['kind'], path: string, language = languageOf(path)): Suite[] {
  return checks.suites.filter(
    (suite) =>
      suite.kind === kind &&
      folderContains(suite.folder, path) &&
      (!language || !suite.language || suite.language === language),
  );
}

function deepest(suites: Suite[]): Suite[] {
  const depth = Math.max(...suites.map((suite) => suite.folder.length));
  return suites.filter((suite) => suite.folder.length === depth);
}

/** The suite that would run a test for this file. */
export function testSuiteFor(checks: CheckSet, path: string): Suite | undefined {
  const all = around(checks, 'test', path);
  const isKnown = (suite: Suite) => suite.runner !== 'other';
  const nearest = deepest(all);
  const running = deepest(all.filter((suite) => isKnown(suite) && suite.testFiles && runsFile(suite, path)));
  const known = running.length > 0 && nearest.some(isKnown) ? running : nearest.filter(isKnown);
  return (
    known.find((suite) => namesFile(suite, path)) ??
    known.find((suite) => suite.targets.length === 0) ??
    known[0] ??
    nearest[0]
  );
}

/** The nearest suites of each language that the file could be a part of. C and Rust are also built into other languages' packages. */
function nearest(checks: CheckSet, kind: Suite['kind'], path: string): Suite[] {
  const own = languageOf(path);
  const found = deepest(around(checks, kind, path));
  if (kind !== 'test' || (own && own !== 'cpp' && own !== 'rust')) return found;
  const hosts: Language[] = own === 'rust' ? ['python'] : LANGUAGES.map(([language]) => language);
  return [...found, ...hosts.flatMap((language) => deepest(around(checks, kind, path, language)))];
}

/** The suites of the packages that contain these files, then every other that can reach them. */
export function affectedSuites(checks: CheckSet, paths: readonly string[]): Suite[] {
  const own = paths.flatMap((path) =>
    (['test', 'typecheck', 'lint'] as const).flatMap((kind) => nearest(checks, kind, path)),
  );
  const changes = paths.map((path) => ({
    path,
    runs: testSuiteFor(checks, path),
    shared: SHARED.find(([, pattern]) => pattern.test(path))?.[0],
  }));
  const reaches = (suite: Suite) =>
    changes.some(({ path, runs, shared }) => {
      if (
        shared &&
        shared === suite.language &&
        folderContains(folderOf(path), suite.folder) &&
        !isAuxiliaryFolder(suite.folder)
      )
        return true;
      // A package that another uses ends where one with tests of its own begins.
      const isIn = (used: string) =>
        folderContains(used, path) &&
        (!runs || runs.language !== suite.language || runs.folder.length <= used.length);
      return runs === suite || suite.uses.some(isIn);
    });
  return [...new Set([...own, ...checks.suites.filter((suite) => suite.kind !== 'lint' && reaches(suite))])];
}

/** Sorts test files by the suite that runs them. Data files, and those that no suite runs, are left out. */
export function bySuite(checks: CheckSet, paths: readonly string[]): Map<Suite, string[]> {
  const groups = new Map<Suite, string[]>();
  for (const path of paths) {
    const suite = testSuiteFor(checks, path);
    if (!suite || (suite.runner !== 'other' && !languageOf(path))) continue;
    if (!groups.has(suite)) groups.set(suite, []);
    groups.get(suite)?.push(path);
  }
  return groups;
}

/** The files among `paths` that contain tests of this suite, and that its runner can be given one by one. */
export const testFilesOf = (checks: CheckSet, suite: Suite, paths: Iterable<string>): string[] =>
  [...paths].filter(
    (path) =>
      folderContains(suite.folder, path) &&
      (suite.testFiles ? !isTestData(path) : isNamedAsATest(path)) &&
      languageOf(path) &&
      runsFile(suite, path) &&
      testSuiteFor(checks, path) === suite,
  );

export const commandLabel = (folder: string, command: string) =>
  folder ? `${command}  (in ${folder})` : command;

/** Every command that proving a change to `paths` could run, as the user should see it. */
export const commandsToAllow = (checks: CheckSet, paths: string[]) =>
  commandsOf(checks, affectedSuites(checks, paths));

/** The same for a run of these suites. */
export function commandsOf(checks: CheckSet, suites: Suite[]): string[] {
  if (suites.length === 0) return [];
  const sandbox = lineOf(checks.sandbox);
  const commands = [
    ...checks.setUp,
    ...suites.flatMap(({ install }) => (install ? [commandLabel(install.folder, install.command)] : [])),
    ...[...new Set(suites.flatMap((suite) => buildsFor(checks, suite)))].flatMap(
      ({ folder, command, scripts }) => [command, ...scripts].map((line) => commandLabel(folder, line)),
    ),
    ...suites.flatMap(({ folder, before, configure, command, variants = [], scripts }) => [
      ...[
        ...before,
        ...(configure ? [lineOf(configure), 'cmake --build'] : []),
        command,
        ...variants.map((one) => one.command),
      ].map((line) => commandLabel(folder, line)),
      ...scripts.map((script) => commandLabel(folder, script)),
    ]),
  ];
  return [
    ...checks.copy.map((name) => `Copy ${name} from your checkout`),
    ...new Set(commands.map((command) => `${sandbox} ${command}`.trim())),
  ];
}
