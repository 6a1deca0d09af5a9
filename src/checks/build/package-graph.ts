import type { Build } from '../../domain/proof/checks';
import { folderContains, inFolder, isTestFile } from '../tree';
import { containsOnlyTests } from './names';
import { ownerOf, type Packages } from './packages';
import type { Reference } from './references';

/** `runs`: its code loads the other. `builds`: it is a tool, or a file that is read. `tests`: only its tests load it. */
type Use = 'runs' | 'builds' | 'tests';

const within = (folder: string, file: string) => (folder ? file.slice(folder.length + 1) : file);

/** Which packages of one tree use which, by their manifests and by what their files import. */
export class PackageGraph {
  private readonly uses = new Map<string, Map<string, Set<Use>>>();
  /** For each package, those whose build it loads rather than their sources. */
  private readonly loads = new Map<string, { used: string; byTests: boolean }[]>();

  constructor(packages: Packages, references: Reference[], builds: Build[]) {
    const folders = new Map([...packages].map(([folder, { name }]) => [name, folder]));
    folders.delete('');
    for (const [user, manifest] of packages) {
      const { dependencies, optionalDependencies, peerDependencies, devDependencies } = manifest;
      for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }))
        this.add(user, folders.get(name), 'runs', true);
      for (const name of Object.keys(devDependencies)) this.add(user, folders.get(name), 'builds', true);
    }

    const outputs = new Map<string, string[]>();
    for (const output of builds.filter(({ kind }) => kind === 'package').flatMap((build) => build.outputs)) {
      const owner = ownerOf(packages, output);
      outputs.set(owner, [...(outputs.get(owner) ?? []), output]);
    }
    const isOutput = (owner: string, file: string) =>
      outputs.get(owner)?.some((output) => folderContains(output, file) || output.startsWith(`${file}.`)) ??
      false;

    for (const reference of references) {
      const user = ownerOf(packages, reference.from);
      const file = within(user, reference.from);
      const isTest = isTestFile(file);
      const used =
        reference.kind === 'package'
          ? folders.get(reference.name)
          : reference.kind === 'folder'
            ? user
            : ownerOf(packages, reference.path);
      // A package's scripts, examples and comments mention its own build all the time.
      if (used === undefined || (used === user && !isTest)) continue;
      // Only "exports" lets the top import itself by name; without it, the name is that of an installed copy.
      if (reference.kind === 'package' && used === '' && user === '' && !packages.get('')?.exports) continue;
      const target = 'path' in reference ? reference.path : inFolder(user, reference.name);
      const loadsBuild =
        reference.kind === 'package' ||
        isOutput(used, target) ||
        (reference.kind === 'import' && target === used);
      const use = containsOnlyTests(file) ? 'tests' : reference.kind === 'path' ? 'builds' : 'runs';
      this.add(user, used, use, loadsBuild);
    }
  }

  /** The package and all that it is made from, directly or not. */
  inputsOf(folder: string): string[] {
    const reached = new Set([folder]);
    for (const user of reached) {
      // The top's own files count for every package, but not all that it lists.
      if (user === '' && folder !== '') continue;
      for (const used of this.usedBy(user, 'runs', 'builds')) reached.add(used);
    }
    return [...reached];
  }

  /** The packages whose code the tests of these can load, and those of them whose build they load. */
  reachedFrom(tested: readonly string[]): { code: Set<string>; built: Set<string> } {
    const code = new Set(tested);
    const built = new Set<string>();
    for (const user of code) {
      const isTested = tested.includes(user);
      if (user === '' && !isTested && !built.has('')) continue;
      for (const used of this.usedBy(user, 'runs', 'builds', ...(isTested ? ['tests' as const] : [])))
        code.add(used);
      for (const { used, byTests } of this.loads.get(user) ?? []) if (isTested || !byTests) built.add(used);
    }
    return { code, built };
  }

  /** Each after those that it uses. A cycle is broken where one package is only another's tool. */
  inOrder(builds: Build[]): Build[] {
    const waiting = builds.toSorted((a, b) => Number(b.kind === 'generate') - Number(a.kind === 'generate'));
    const inputs = new Map(
      builds.map((build) => [build, new Set(build.packages.flatMap((one) => this.inputsOf(one)))]),
    );
    const isFree = (build: Build, needed: (folder: string) => boolean) =>
      !waiting.some(
        (other) =>
          other !== build && other.packages.some((one) => !build.packages.includes(one) && needed(one)),
      );
    const runsOn = (build: Build) => build.packages.flatMap((one) => this.usedBy(one, 'runs'));
    return builds.flatMap(() => {
      const free = waiting.findIndex((build) =>
        isFree(build, (one) => one !== '' && (inputs.get(build)?.has(one) ?? false)),
      );
      const next =
        free >= 0 ? free : waiting.findIndex((build) => isFree(build, (one) => runsOn(build).includes(one)));
      return waiting.splice(Math.max(next, 0), 1);
    });
  }

  private usedBy(user: string, ...wanted: Use[]): string[] {
    return [...(this.uses.get(user) ?? [])].flatMap(([used, uses]) =>
      wanted.some((use) => uses.has(use)) ? [used] : [],
    );
  }

  private add(user: string, used: string | undefined, use: Use, loadsBuild: boolean): void {
    if (used === undefined) return;
    const uses = this.uses.get(user) ?? new Map<string, Set<Use>>();
    this.uses.set(user, uses.set(used, (uses.get(used) ?? new Set<Use>()).add(use)));
    const loads = this.loads.get(user) ?? [];
    const byTests = use === 'tests';
    if (loadsBuild && !loads.some((one) => one.used === used && one.byTests === byTests))
      this.loads.set(user, [...loads, { used, byTests }]);
  }
}
