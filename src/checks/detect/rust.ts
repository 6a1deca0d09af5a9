import type { Suite } from '../../domain/proof/checks';
import { crateOf, modulesOf, type Crate } from '../runners/cargo-targets';
import { globsIn } from '../test-files';
import { foldersWith, inFolder, isAuxiliaryFolder, isTestFile, upFrom } from '../tree';
import { featuresOf } from './rust-features';
import { suitesIn, type ProjectFiles } from './source';
import { usedFolders, type PackageDependency } from './uses';

const CONTAINS_TESTS = /^\s*#\[(\w+::)*(test|rstest|test_case|quickcheck)\b/m;

const wordsWith = (features: string[]) => [
  'cargo',
  'test',
  ...(features.length > 0 ? [`--features=${[...new Set(features)].join()}`] : []),
];

export const cargoFiles = (folder: string) => ({
  include: globsIn(folder, ['tests/*.rs', 'tests/*/main.rs']),
  exclude: globsIn(folder, ['tests/{common,util,utils,helpers,support,macros}.rs']),
});

/** A crate's tests use its own development dependencies, but not those of the crates that it needs. */
function usesOf(crates: Map<string, Crate>): (folder: string) => string[] {
  const named = (names: string[]) =>
    [...crates].filter(([, { name }]) => names.includes(name)).map(([folder]) => folder);
  const needs = [...crates].flatMap(([user, crate]) =>
    named(crate.needs).map((used): PackageDependency => [user, used]),
  );
  const built = usedFolders([...crates.keys()], needs);
  return (folder) => {
    const direct = [folder, ...named(crates.get(folder)?.testsNeed ?? [])];
    return [...new Set(direct.flatMap((one) => [one, ...(built.get(one) ?? [])]))].filter(
      (one) => one !== folder,
    );
  };
}

export async function rustSuites(source: ProjectFiles): Promise<Suite[]> {
  const folders = foldersWith(source.paths, /^Cargo\.toml$/).filter((folder) =>
    source.text(folder, 'Cargo.toml').includes('[package]'),
  );
  if (folders.length === 0) return [];
  const code = source.paths.filter((path) => path.endsWith('.rs'));
  const [texts, known] = [await source.read(code), new Set(code)];
  const crates = new Map(
    folders.map((folder) => [folder, crateOf(source.text(folder, 'Cargo.toml'), folder, code)]),
  );
  const uses = usesOf(crates);

  const suites = [...crates].map(async ([folder, crate]) => {
    const modules = await modulesOf(crate.targets, folder, known, (file) => texts.get(file) ?? '');
    const tests = new Map(
      modules
        .map(({ file }): [string, string] => [file, texts.get(file) ?? ''])
        .filter(([, text]) => CONTAINS_TESTS.test(text)),
    );
    const library = crate.targets.find(({ kind }) => kind === 'lib');
    const { always, contested, only } = featuresOf(crate, tests, texts.get(library?.root ?? '') ?? '');
    const more = wordsWith([...always, ...contested]);
    const variants = [
      { label: contested.join(), command: more.join(' '), words: more, targets: [], variables: {}, only },
    ];
    const usesClippy = upFrom(folder).some((above) =>
      ['clippy.toml', '.clippy.toml'].some((name) => source.has(inFolder(above, name))),
    );
    const lines = { test: wordsWith(always).join(' '), lint: usesClippy && 'cargo clippy' };
    // A library may have tests in its documentation alone.
    const hasTests =
      tests.size > 0 ||
      crate.targets.some(({ kind }) => kind === 'test') ||
      (library && !isAuxiliaryFolder(folder) && !isTestFile(`${folder}/`));
    return suitesIn(source, 'rust', folder, lines, {
      uses: hasTests ? uses(folder) : [],
      testFiles: { ...cargoFiles(folder), paths: [...tests.keys()] },
      ...(only.length > 0 && { variants }),
    });
  });
  return (await Promise.all(suites)).flat();
}
