import type { Build, CheckSet, Suite } from '../../domain/proof/checks';
import { folderContains, inFolder, isAuxiliaryFolder, isTestFile } from '../tree';
import { isJavascript, suiteName } from './detect-builds';
import { ARRANGES_FILES, BUILDS } from './names';
import type { PackageGraph } from './package-graph';
import { ownerOf, type Packages } from './packages';

/** Commands whose output belongs together, and to one tree. */
export interface BuildStep {
  folder: string;
  commands: string[];
  /** The packages that it is made from; absent for the whole tree. */
  from?: string[] | undefined;
  /** Known before it has run. Its output may show it too. */
  compilesTests: boolean;
  /** It may do more than write files, such as start a service. */
  runsEveryTime?: boolean;
  /** It may write to dependencies, where what it wrote cannot be kept. */
  installs: boolean;
  /** It is left out if another step has made one of these. */
  outputs?: string[];
}

export interface Layout {
  packages: Packages;
  has(target: string): boolean;
  graph(): Promise<PackageGraph>;
}

const INSTALLS = /\b(install|ci|sync|develop|prisma|patch-package)\b|^yarn( --\S+)*( |$)(&|$)/;
const ONLY_BUILDS = /^(((npm|pnpm|yarn|bun) (-r )?(run )?(build|compile)[\w:-]*)|(npx )?tsc)( [\w./=-]+)*$/;

function stepOf(folder: string, commands: string[], scripts: string[]): BuildStep {
  const text = [...commands, ...scripts].join('\n');
  return {
    folder,
    commands,
    compilesTests: /\b(tests?|specs?)\b/i.test(text),
    installs: INSTALLS.test(text),
  };
}

export const setUpStep = (command: string): BuildStep => ({
  ...stepOf('', [command], []),
  installs: !ONLY_BUILDS.test(command),
});

/** How many commands of the set-up are left when the plain builds at its end are not counted. */
export const setUpLength = ({ setUp }: CheckSet) =>
  setUp.findLastIndex((command) => !ONLY_BUILDS.test(command)) + 1;

/** The builds that a run of this suite could need, in any tree. */
export const buildsFor = ({ builds }: CheckSet, suite: Suite) =>
  builds.filter(
    ({ kind, aliasedIn }) =>
      kind === 'configured' || (isJavascript(suite) && !aliasedIn.includes(suiteName(suite))),
  );

/** The build's command, and the body of the script that it names. */
const spellingsOf = ({ command, scripts }: Build) => {
  const start = `script ${command.replace(/.* run /, '')} = `;
  return [command, ...scripts.filter((one) => one.startsWith(start)).map((one) => one.slice(start.length))];
};

/** Whether this build is among the commands before the suite's runner. */
const isDoneBefore = ({ folder, before }: Suite, build: Build) =>
  build.folder === folder &&
  spellingsOf(build).some((line) => `&& ${before.join(' && ')} &&`.includes(`&& ${line} &&`));

/** As a suite has it before its runner, if one does, so that its output serves both. */
const commandsOf = ({ suites }: CheckSet, build: Build) =>
  suites
    .find(({ folder, before }) => folder === build.folder && spellingsOf(build).includes(before.join(' && ')))
    ?.before.slice() ?? [build.command];

async function neededBuilds(
  builds: Build[],
  layout: Layout,
  suite: Suite,
  files?: readonly string[],
): Promise<Build[]> {
  if (builds.every(({ kind }) => kind === 'configured')) return builds;
  const { packages } = layout;
  const graph = await layout.graph();
  const isSample = (inner: string) => isAuxiliaryFolder(inner) || isTestFile(`${inner}/`);
  const below = [...packages.keys()].filter(
    (folder) => folderContains(suite.folder, folder) && !isSample(folder.slice(suite.folder.length)),
  );
  const tested = [...new Set((files ?? [suite.folder, ...below]).map((file) => ownerOf(packages, file)))];
  const { code, built } = graph.reachedFrom(tested);
  const targets = suite.targets.map((target) => inFolder(suite.folder, target));
  return graph.inOrder(
    builds.filter(
      ({ kind, packages, outputs }) =>
        packages.some((folder) => (kind === 'generate' ? code : built).has(folder)) ||
        outputs.some((output) => targets.some((target) => folderContains(output, target))),
    ),
  );
}

/** What must be built for a run of the suite, or of these files of it, in order. */
export async function stepsFor(
  checks: CheckSet,
  layout: Layout,
  suite: Suite,
  files?: readonly string[],
): Promise<BuildStep[]> {
  const runsBuiltTests = suite.targets.some(
    (target) => !layout.has(inFolder(suite.folder, target.replace(/[^/]*\*.*/, ''))),
  );
  const builds = await neededBuilds(
    buildsFor(checks, suite),
    layout,
    suite,
    suite.runner === 'other' ? undefined : files,
  );
  const steps = builds
    .filter((build) => !isDoneBefore(suite, build))
    .map((build): BuildStep => {
      const { kind, folder, scripts, packages, outputs } = build;
      const step = stepOf(folder, commandsOf(checks, build), scripts);
      const isOwn = kind === 'package' && folder !== '' && packages.every((one) => one === folder);
      const compilesTests = step.compilesTests || (runsBuiltTests && folderContains(folder, suite.folder));
      return { ...step, from: isOwn ? [folder] : undefined, compilesTests, outputs };
    });
  if (suite.before.length === 0) return steps;

  const before = stepOf(suite.folder, suite.before, []);
  const isOwn = suite.folder !== '' && isJavascript(suite) && layout.packages.has(suite.folder);
  const below = [...layout.packages.keys()].filter((folder) => folderContains(suite.folder, folder));
  return [
    ...steps,
    {
      ...before,
      from: isOwn ? below : undefined,
      compilesTests: before.compilesTests || runsBuiltTests || suite.runner === 'other',
      runsEveryTime: !suite.before.every((command) => BUILDS.test(command) || ARRANGES_FILES.test(command)),
    },
  ];
}
