import type { Suite } from '../../domain/proof/checks';
import { foldersWith, folderContains, inFolder } from '../tree';
import { suitesIn, type ProjectFiles } from './source';
import { needsByImport, needsByName, usedFolders } from './uses';
import { lineOf } from './words';

const GO_MODULE = /^module +"?([^\s"]+)/m;

const topsOf = (folders: string[]) =>
  folders.filter((folder) => !folders.some((other) => other !== folder && folderContains(other, folder)));

export async function goSuites(source: ProjectFiles): Promise<Suite[]> {
  const folders = foldersWith(source.paths, /^go\.mod$/);
  const modules = folders.map((folder) => ({
    folder,
    name: GO_MODULE.exec(source.text(folder, 'go.mod'))?.[1] ?? '',
  }));
  // In a workspace, a module may import another without requiring it.
  const inWorkspace = foldersWith(source.paths, /^go\.work$/).length > 0 ? folders : [];
  const imported = await needsByImport(
    source,
    inWorkspace,
    { pattern: '^(import|[[:space:]]+)[ A-Za-z0-9_.]*"[^" ]+"', globs: ['*.go'] },
    (text) =>
      modules
        .filter(({ name }) => name && folderContains(name, /"(.*)"/.exec(text)?.[1] ?? ''))
        .map(({ folder }) => folder),
  );
  const uses = usedFolders(folders, [...needsByName(source, folders, 'go.mod', GO_MODULE), ...imported]);
  return folders.flatMap((folder) =>
    suitesIn(
      source,
      'go',
      folder,
      { test: 'go test ./...', lint: 'go vet ./...' },
      { uses: uses.get(folder) },
    ),
  );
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
export const jvmSuites = (source: ProjectFiles): Suite[] =>
  JVM_BUILDS.flatMap(({ manifest, program, wrapper, onWindows }) => {
    const script = process.platform === 'win32' ? onWindows : wrapper;
    return topsOf(foldersWith(source.paths, manifest)).flatMap((folder) =>
      suitesIn(source, 'jvm', folder, {
        test: `${source.has(inFolder(folder, script)) ? `./${script}` : program} test`,
      }),
    );
  });

export function rubySuites(source: ProjectFiles): Suite[] {
  const specs = source.paths.filter((path) => path.endsWith('_spec.rb'));
  const folders = new Set(
    specs.flatMap(
      (path) =>
        /^(?:(.*?)\/)?spec\//
          .exec(path)
          ?.slice(1, 2)
          .map((top) => inFolder('', top || '.')) ?? [],
    ),
  );
  return [...folders].flatMap((folder) =>
    suitesIn(source, 'ruby', folder, {
      test: source.has(inFolder(folder, 'Gemfile')) ? 'bundle exec rspec' : 'rspec',
    }),
  );
}

export const phpSuites = (source: ProjectFiles): Suite[] =>
  foldersWith(source.paths, /^phpunit(\.dist)?\.xml(\.dist)?$/).flatMap((folder) => {
    const isInstalledHere = source.text(folder, 'composer.json').includes('phpunit/phpunit');
    return suitesIn(source, 'php', folder, { test: isInstalledHere ? 'php vendor/bin/phpunit' : 'phpunit' });
  });

/** One suite for each top solution, or without one for each project of tests. */
export function dotnetSuites(source: ProjectFiles): Suite[] {
  const isSolution = foldersWith(source.paths, /\.slnx?$/).length > 0;
  const name = isSolution ? /\.slnx?$/ : /Tests?\.[cf]sproj$/i;
  return topsOf(foldersWith(source.paths, name)).flatMap((folder) => {
    const files = source.paths
      .filter((path) => name.test(path))
      .map((path) => path.slice(folder ? folder.length + 1 : 0));
    const file = files.find((one) => !one.includes('/') && source.has(inFolder(folder, one))) ?? '';
    const others = isSolution
      ? []
      : foldersWith(source.paths, /\.[cf]sproj$/).filter((one) => one !== folder);
    return suitesIn(source, 'dotnet', folder, { test: lineOf(['dotnet', 'test', file]) }, { uses: others });
  });
}
