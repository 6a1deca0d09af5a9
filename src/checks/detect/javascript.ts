import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Suite } from '../../domain/proof/checks';
import { runsFile } from '../test-files';
import {
  foldersWith,
  folderContains,
  inFolder,
  isAuxiliaryFolder,
  isTestFile,
  ownerOf,
  upFrom,
} from '../tree';
import { lockedManager } from '../worktree/package-manager';
import { usesPlugAndPlay } from '../worktree/plug-and-play';
import { suitesOf } from './command-line';
import { javascriptNeeds } from './javascript-uses';
import { manifestOf, needsOf } from './manifest';
import type { ProjectFiles } from './source';
import { usedFolders, type PackageDependency } from './uses';
import { hasVitestConfig, projectFolders, vitestFiles, withoutBrowserProjects } from './vitest';
import { packageIn, runnerBehind } from './wrappers';

const RUNS_OTHER_PACKAGES =
  /\b(turbo|lerna|nx|workspaces?)\b|pnpm .*(-r|--recursive|--filter)\b|npm .* -ws?\b/;
const TYPECHECK_SCRIPTS = ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'tsc'];

function managerOf(source: ProjectFiles, folder: string) {
  const locked = lockedManager(source, folder);
  if (locked) return locked;
  const top = upFrom(folder).find((above) => manifestOf(source, above).workspaces) ?? folder;
  return { name: 'npm', install: { folder: top, command: 'npm install --no-package-lock' } };
}

/** Nothing, if the package needs no dependencies or the checkout has them. */
export function installFor(source: ProjectFiles, folder: string): Suite['install'] {
  const { install } = managerOf(source, folder);
  if (usesPlugAndPlay(path.join(source.checkout, install.folder))) return install;
  const folders = upFrom(folder).filter((above) => folderContains(install.folder, above));
  const isPresent = folders.some((above) => existsSync(path.join(source.checkout, above, 'node_modules')));
  const isNeeded = folders.some((above) => Object.keys(needsOf(manifestOf(source, above))).length > 0);
  return isNeeded && !isPresent ? install : undefined;
}

async function suitesOfPackage(source: ProjectFiles, folder: string): Promise<Suite[]> {
  const manifest = manifestOf(source, folder);
  const { scripts } = manifest;
  const manager = managerOf(source, folder).name;
  const script = (...names: string[]) => {
    const name = names.find((one) => scripts[one] && !/no test specified/.test(scripts[one]));
    return name && `${manager} run ${name}`;
  };
  const has = (name: string) => name in needsOf(manifest);
  const where = packageIn(source, folder);
  const of = (kind: Suite['kind'], line: string | undefined) => (line ? suitesOf(kind, line, where) : []);

  const tests = of('test', script('test'));
  if (!tests.some(({ kind }) => kind === 'test')) {
    const runner = ['vitest', 'jest', 'mocha', 'ava', 'jasmine'].find(has);
    tests.push(...of('test', script('test:unit', 'test-unit', 'unit') ?? runner));
  }
  const isKnown = tests.some(({ runner }) => runner !== 'other');
  const behind = isKnown ? [] : await Promise.all(tests.map((suite) => runnerBehind(source, suite)));
  const types = [...TYPECHECK_SCRIPTS, ...(/^(vue-)?tsc\b/.test(scripts.check ?? '') ? ['check'] : [])];
  const tsc = has('typescript') && source.has(inFolder(folder, 'tsconfig.json')) ? 'tsc --noEmit' : undefined;
  return [
    ...behind.flat().slice(0, 1),
    ...tests,
    ...of('typecheck', script(...types) ?? tsc),
    ...of('lint', script('lint')),
  ].map((suite) => ({ ...withoutBrowserProjects(source, suite), language: 'javascript' }));
}

/** A script that only runs those of the packages below it would run them all for every change. */
const isDelegated = (suite: Suite, suites: Suite[]) =>
  suite.runner === 'other' &&
  RUNS_OTHER_PACKAGES.test([suite.command, ...suite.scripts].join('\n')) &&
  suites.some(
    (other) =>
      other.kind === suite.kind &&
      other.folder !== suite.folder &&
      folderContains(suite.folder, other.folder),
  );

/** Tells whether a package's tests are better left to this Vitest above it, since its own script may not even start. */
function coveredBy(source: ProjectFiles, above: Suite): (suite: Suite) => boolean {
  const projects = new Set(projectFolders(source, above));
  const whole = { ...above, testFiles: vitestFiles(source, above) };
  const files = source.paths.filter((file) => runsFile(whole, file));
  return ({ kind, folder, runner, words, before, variables }) => {
    if (kind !== 'test' || folder === above.folder || !files.some((file) => folderContains(folder, file)))
      return false;
    if (runner !== 'vitest') {
      const isInstalled = upFrom(folder).some((one) => runner in needsOf(manifestOf(source, one)));
      return ['jest', 'mocha'].includes(runner) && !isInstalled;
    }
    // With no settings of its own, Vitest takes those above and reads their paths from the wrong folder.
    const borrows = !hasVitestConfig(source, folder) && hasVitestConfig(source, above.folder);
    const isPlain = words.every((word) =>
      /^(vitest|run|--(run|watch|coverage|passWithNoTests).*)$/.test(word),
    );
    return (
      (borrows || projects.has(folder)) && isPlain && before.length + Object.keys(variables).length === 0
    );
  };
}

/** A sample project among the tests or examples, whose own dependencies the user has never installed. */
function isUninstalledSample(source: ProjectFiles, folder: string): boolean {
  const isThere = (above: string, name = '') =>
    existsSync(path.join(source.checkout, above, 'node_modules', name));
  const lacks = (name: string) => !upFrom(folder).some((above) => isThere(above, name));
  return (
    (isAuxiliaryFolder(folder) || isTestFile(`${folder}/`)) &&
    isThere('') &&
    Object.keys(needsOf(manifestOf(source, folder))).some(lacks)
  );
}

export async function javascriptSuites(source: ProjectFiles): Promise<Suite[]> {
  const folders = foldersWith(source.paths, /^package\.json$/);
  const all = (await Promise.all(folders.map((folder) => suitesOfPackage(source, folder)))).flat();
  const covers = all
    .filter(
      ({ runner, folder }) =>
        runner === 'vitest' && folders.some((one) => one !== folder && folderContains(folder, one)),
    )
    .map((above) => coveredBy(source, above));
  const suites = all.filter(
    (suite) => !isDelegated(suite, all) && !covers.some((isCovered) => isCovered(suite)),
  );
  if (
    !suites.some(({ kind }) => kind === 'test') &&
    foldersWith(source.paths, /\.test\.[cm]?js$/).length > 0
  ) {
    const builtIn = suitesOf('test', 'node --test', { folder: '', scripts: {}, paths: source.paths });
    suites.unshift(...builtIn.map((suite): Suite => ({ ...suite, language: 'javascript' })));
  }

  const needs = await javascriptNeeds(
    source,
    new Map(folders.map((folder) => [folder, manifestOf(source, folder)])),
  );
  // The tests of a package with no suite of its own are run by the one above it.
  const tested = new Set(suites.filter(({ kind }) => kind === 'test').map(({ folder }) => folder));
  const held = folders
    .filter((folder) => !isAuxiliaryFolder(folder))
    .map((folder): PackageDependency => [ownerOf(tested, folder) ?? folder, folder]);
  const direct = usedFolders(folders, needs);
  const usesOf = (folder: string) => {
    if (isUninstalledSample(source, folder)) return [];
    const own = [folder, ...held.filter(([user]) => user === folder).map(([, inner]) => inner)];
    return [...new Set(own.flatMap((one) => direct.get(one) ?? []))].filter((used) => used !== folder);
  };
  return suites.map((suite) => ({ ...suite, uses: usesOf(suite.folder) }));
}
