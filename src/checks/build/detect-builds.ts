import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Build, Suite } from '../../domain/proof/checks';
import type { Config } from '../config';
import { scriptsCalled } from '../detect/scripts';
import type { ProjectFiles } from '../detect/source';
import { folderContains, inFolder, upFrom } from '../tree';
import { scriptRunner } from '../worktree/package-manager';
import { aliasesOf } from './aliases';
import { isReallyBuilt, reexportsMissingFile } from './linked-output';
import { BUILDS } from './names';
import { packagesOf, resolver, type Packages } from './packages';
import { productsOf } from './products';
import { referencesIn } from './references';

type Scripts = Record<string, string>;

const LINKS_TO_SOURCES = /^(preconstruct dev|(unbuild|obuild) --stub)$/;
const GENERATES = /^(build:)?(generate|codegen|gen)(:(?!.*(watch|docs?|check))[\w:-]+)?$/;

const buildScript = (scripts: Scripts) =>
  ['build', 'compile', 'bundle'].find((name) => scripts[name]) ??
  ['prepare', 'prepack', 'prepublish'].find((name) => BUILDS.test(scripts[name] ?? ''));

/** A step that makes a package's entries lead to its sources, which is far quicker than its build. */
const linkStep = (scripts: Scripts) =>
  Object.values(scripts)
    .flatMap((body) => body.split('&&').map((step) => step.trim()))
    .find((step) => LINKS_TO_SOURCES.test(step));

function generateScripts(scripts: Scripts): string[] {
  const names = Object.keys(scripts).filter((name) => GENERATES.test(name));
  const whole = names.find((name) => !name.includes(':'));
  return whole ? [whole] : names;
}

/** How a suite is named in a build's `aliasedIn`. */
export const suiteName = ({ kind, folder }: Suite) => `${kind === 'test' ? kind : 'check'} ${folder}`;

export const isJavascript = ({ language = 'javascript' }: Suite) => language === 'javascript';

function buildOf(packages: Packages, kind: Build['kind'], folder: string, command: string): Build {
  const scripts = scriptsCalled(command, packages.get(folder)?.scripts ?? {});
  return { kind, folder, command, scripts, packages: [], outputs: [], aliasedIn: [] };
}

/** The builds that a check of `commit` could need. Which of them run is decided for each tree. */
export async function detectBuilds(
  source: ProjectFiles,
  { repository, commit }: { repository: string; commit: string },
  suites: Suite[],
  configured: Config['build'],
): Promise<Build[]> {
  const packages = await packagesOf(repository, commit);
  if (configured)
    return [configured].flat().map((entry) => {
      const { folder, command } = typeof entry === 'string' ? { folder: '', command: entry } : entry;
      return buildOf(packages, 'configured', inFolder('', folder), command);
    });

  const scriptsIn = (folder: string) => packages.get(folder)?.scripts ?? {};
  const canBuild = (scripts: Scripts) =>
    buildScript(scripts) ?? linkStep(scripts) ?? generateScripts(scripts)[0];
  const users = [...new Map(suites.filter(isJavascript).map((suite) => [suiteName(suite), suite]))];
  if (users.length === 0 || ![...packages.keys()].some((folder) => canBuild(scriptsIn(folder)))) return [];

  const targets = suites.flatMap(({ folder, targets }) => targets.map((target) => inFolder(folder, target)));
  const products = await productsOf(source, packages, await referencesIn(repository, commit), targets);
  const tree = { repository, commit, packages, paths: source.paths, has: resolver(source.paths) };
  const aliases = [];
  if ([...products.values()].some(({ built }) => built.length > 0))
    for (const [name, suite] of users) aliases.push({ name, isAliased: await aliasesOf(tree, suite) });

  const withOutput = [...packages].filter(([folder]) => products.get(folder)?.built.length);
  const mostly = new Set(
    aliases
      .map(({ isAliased }) => isAliased)
      .filter((isAliased) => 2 * withOutput.filter((one) => isAliased(...one)).length > withOutput.length),
  );

  const builds = new Map<string, Build>();
  const add = (
    kind: Build['kind'],
    at: string,
    command: string,
    folder: string,
    outputs: string[],
    aliasedIn: string[] = [],
  ) => {
    const build = builds.get(`${at}\0${command}`) ?? { ...buildOf(packages, kind, at, command), aliasedIn };
    builds.set(`${at}\0${command}`, {
      ...build,
      packages: [...build.packages, folder],
      outputs: [...build.outputs, ...outputs],
      aliasedIn: build.aliasedIn.filter((name) => aliasedIn.includes(name)),
    });
  };
  const call = (at: string, script: string) => `${scriptRunner(source, at)} run ${script}`;

  // With broken links no test of a sibling package would load, and so none could show what a change breaks.
  const linksWork = ![...products.values()].some(({ built }) => reexportsMissingFile(source.checkout, built));

  for (const [folder, manifest] of packages) {
    const { built = [], loaders = [], generated = [] } = products.get(folder) ?? {};
    const generator = upFrom(folder).find((above) => generateScripts(scriptsIn(above)).length > 0);
    if (generated.length > 0 && generator !== undefined)
      for (const script of generateScripts(scriptsIn(generator)))
        add('generate', generator, call(generator, script), folder, generated);

    if (built.length === 0) continue;
    const builder = upFrom(folder).find((above) => buildScript(scriptsIn(above)));
    // Tests may work only on the kind of output that the user has.
    const mayLink = builder === undefined || (linksWork && !isReallyBuilt(source.checkout, built));
    const linker = mayLink ? upFrom(folder).find((above) => linkStep(scriptsIn(above))) : undefined;
    const at = linker ?? builder;
    if (at === undefined) continue;
    // The script of a package above is no sign that a folder which git tracks is made by it.
    if (at !== folder && built.every((output) => source.paths.some((file) => folderContains(output, file))))
      continue;
    // Nor is a whole workspace whose checks load sources built for an odd package that the user has not built either.
    const isOdd = at !== folder && !built.some((output) => existsSync(path.join(source.checkout, output)));
    const aliasedIn = aliases
      .filter(({ isAliased }) => (isOdd && mostly.has(isAliased)) || isAliased(folder, manifest))
      .map(({ name }) => name);
    if (aliasedIn.length === users.length) continue;
    const command =
      (mayLink ? linkStep(scriptsIn(at)) : undefined) ?? call(at, buildScript(scriptsIn(at)) ?? '');
    add('package', at, command, folder, [...built, ...loaders], aliasedIn);
  }
  return [...builds.values()];
}
