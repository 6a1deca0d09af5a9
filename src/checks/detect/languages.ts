import type { Language, Suite } from '../../domain/checks';
import { foldersWith, holds, inFolder, isTestFile, upFrom } from '../tree';
import { pythonFor } from '../worktree/python';
import { suitesOf } from './command-line';
import { usedFolders, type Source } from './source';

type Lines = Partial<Record<Suite['kind'], string | false>>;

function suitesIn(
  source: Source,
  language: Language,
  folder: string,
  lines: Lines,
  uses: string[] = [],
): Suite[] {
  return (['test', 'typecheck', 'lint'] as const)
    .flatMap((kind) =>
      lines[kind] ? suitesOf(kind, lines[kind], { folder, scripts: {}, paths: source.paths }) : [],
    )
    .map((suite) => ({ ...suite, language, uses }));
}

/** A package is taken to depend on each one whose name its manifest holds. */
function usesByName(source: Source, folders: string[], manifest: string, name: RegExp) {
  const names = new Map(folders.map((folder) => [folder, name.exec(source.text(folder, manifest))?.[1]]));
  const words = new Map(
    folders.map((folder) => [
      folder,
      new Set(source.text(folder, manifest).match(/[\w/-]+(\.[\w/-]{3,})*/g)),
    ]),
  );
  return usedFolders(folders, (user, used) => words.get(user)?.has(names.get(used) ?? '') ?? false);
}

const TOML_NAME = /^name *= *["']([^"']+)/m;

export function pythonSuites(source: Source): Suite[] {
  const code = source.paths.filter((path) => path.endsWith('.py'));
  const folders = foldersWith(
    source.paths,
    /^(pytest\.ini|pyproject\.toml|setup\.(py|cfg)|tox\.ini)$/,
  ).filter((folder) => !isTestFile(`${folder}/`) && code.some((path) => holds(folder, path)));
  const tests = foldersWith(code, /^(test_.*|.*_test)\.py$/);
  if (tests.some((test) => !folders.some((folder) => holds(folder, test)))) folders.unshift('');
  const uses = usesByName(source, folders, 'pyproject.toml', TOML_NAME);

  return folders.flatMap((folder) => {
    const python = pythonFor(source.checkout, folder);
    const configures = (tool: string, ...files: string[]) =>
      source.text(folder, 'pyproject.toml').includes(`[tool.${tool}`) ||
      files.some((file) => source.has(inFolder(folder, file)));
    const lines = {
      test: `${python} -m pytest`,
      typecheck: configures('mypy', 'mypy.ini', '.mypy.ini') && 'mypy .',
      lint: configures('ruff', 'ruff.toml', '.ruff.toml')
        ? 'ruff check .'
        : configures('flake8', '.flake8') && 'flake8',
    };
    return suitesIn(source, 'python', folder, lines, uses.get(folder));
  });
}

export function goSuites(source: Source): Suite[] {
  const folders = foldersWith(source.paths, /^go\.mod$/);
  const uses = usesByName(source, folders, 'go.mod', /^module +"?([^\s"]+)/m);
  return folders.flatMap((folder) =>
    suitesIn(source, 'go', folder, { test: 'go test ./...', lint: 'go vet ./...' }, uses.get(folder)),
  );
}

export function rustSuites(source: Source): Suite[] {
  const folders = foldersWith(source.paths, /^Cargo\.toml$/).filter((folder) =>
    source.text(folder, 'Cargo.toml').includes('[package]'),
  );
  const uses = usesByName(source, folders, 'Cargo.toml', TOML_NAME);
  return folders.flatMap((folder) => {
    const usesClippy = upFrom(folder).some((above) =>
      ['clippy.toml', '.clippy.toml'].some((name) => source.has(inFolder(above, name))),
    );
    return suitesIn(
      source,
      'rust',
      folder,
      { test: 'cargo test', lint: usesClippy && 'cargo clippy' },
      uses.get(folder),
    );
  });
}

const JVM_BUILDS = [
  { manifest: /^pom\.xml$/, program: 'mvn', wrapper: 'mvnw', onWindows: 'mvnw.cmd' },
  {
    manifest: /^(build|settings)\.gradle(\.kts)?$/,
    program: 'gradle',
    wrapper: 'gradlew',
    onWindows: 'gradlew.bat',
  },
];

/** One suite for each top build, since the build tool knows its modules' order. */
export const jvmSuites = (source: Source): Suite[] =>
  JVM_BUILDS.flatMap(({ manifest, program, wrapper, onWindows }) => {
    const folders = foldersWith(source.paths, manifest);
    const script = process.platform === 'win32' ? onWindows : wrapper;
    return folders
      .filter((folder) => !folders.some((other) => other !== folder && holds(other, folder)))
      .flatMap((folder) =>
        suitesIn(source, 'jvm', folder, {
          test: `${source.has(inFolder(folder, script)) ? `./${script}` : program} test`,
        }),
      );
  });
