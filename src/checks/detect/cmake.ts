import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Suite } from '../../domain/proof/checks';
import { findProgramSync } from '../../platform/find-program';
import { readIfThere } from '../runners/reader';
import { globsIn } from '../test-files';
import { foldersWith, folderContains, inFolder } from '../tree';
import type { ProjectFiles } from './source';

const ENDINGS = ['c', 'cc', 'cpp', 'cxx'];
const ENTRY = /^([\w.-]+):(BOOL|STRING|PATH|FILEPATH|UNINITIALIZED|INTERNAL)=(.*?)\r?$/gm;
const CHOSEN_BY_THE_USER =
  /^CMAKE_(BUILD_TYPE|(C|CXX)_(COMPILER|STANDARD|FLAGS|EXTENSIONS)|PREFIX_PATH|TOOLCHAIN_FILE|OSX_\w+)$/;
const FRAMEWORKS =
  /(^|\/)(gtest|gmock|googletest|googlemock|catch2?|doctest|third[-_]?party|vendor|extern(al)?|deps)\//i;

const foldersIn = async (folder: string) =>
  (await readdir(folder, { withFileTypes: true }).catch(() => []))
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => path.join(folder, name));

/** The options of the user's own build, so that the same tests are built in the same way. */
async function optionsIn(top: string, lists: string): Promise<string[] | undefined> {
  const near = await foldersIn(top);
  const deeper = await Promise.all([path.join(top, 'build'), path.join(top, 'out', 'build')].map(foldersIn));
  const build = [path.join(top, 'build'), top, ...near, ...deeper.flat()].find((one) =>
    existsSync(path.join(one, 'CMakeCache.txt')),
  );
  if (!build) return undefined;
  const entries = [...((await readIfThere(path.join(build, 'CMakeCache.txt'))) ?? '').matchAll(ENTRY)];
  const words = new Set(lists.match(/\w+/g));
  const inCheckout = (value: string) => path.isAbsolute(value) && !path.relative(top, value).startsWith('..');
  const options = entries.flatMap(([, name = '', type, value = '']) => {
    if (name === 'CMAKE_GENERATOR') return [`-G${value}`];
    if (type === 'INTERNAL' || !value || value.endsWith('NOTFOUND')) return [];
    if (CHOSEN_BY_THE_USER.test(name)) return [`-D${name}=${value}`];
    // A path into the checkout would have the build read or write there.
    const isOwn =
      type === 'UNINITIALIZED' ||
      name === 'BUILD_TESTING' ||
      (words.has(name) && !/^(CMAKE|CPACK)_/.test(name));
    return isOwn && !inCheckout(value) ? [`-D${name}=${value}`] : [];
  });
  // What that build has downloaded need not be fetched again.
  const fetched = (await foldersIn(path.join(build, '_deps'))).filter((one) => one.endsWith('-src'));
  return [
    ...options,
    ...fetched.map((one) => `-DFETCHCONTENT_SOURCE_DIR_${path.basename(one, '-src').toUpperCase()}=${one}`),
  ];
}

/** One suite for each top CMake project that registers tests. */
export async function cmakeSuites(source: ProjectFiles): Promise<Suite[]> {
  const all = foldersWith(source.paths, /^CMakeLists\.txt$/);
  const suites = all
    .filter((folder) => !all.some((other) => other !== folder && folderContains(other, folder)))
    .map(async (folder): Promise<Suite[]> => {
      const files = source.paths.filter(
        (one) =>
          folderContains(folder, one) && /CMakeLists\.txt$|\.cmake$/.test(one) && !FRAMEWORKS.test(one),
      );
      const lists = [...(await source.read(files)).values()].join('\n');
      if (!/\b(enable_testing *\(|include *\( *CTest)/i.test(lists)) return [];
      const switches = [...lists.matchAll(/\boption *\( *((?:\w+_)?TEST(?:S|ING)?)\s/gi)].map(
        ([, name = '']) => name,
      );
      const turnsOn = switches
        .filter((name) => !/CUDA|FUZZ|SLOW|PERF|BENCH/i.test(name))
        .map((name) => `-D${name}=ON`);
      const ninja = findProgramSync('ninja') && process.platform !== 'win32' ? ['-GNinja'] : [];
      const options = (await optionsIn(path.join(source.checkout, folder), lists)) ?? [
        ...ninja,
        ...new Set(turnsOn),
      ];
      const found = await source.search(
        '^(TYPED_)?TEST(_F|_P|_CASE)?\\(',
        ENDINGS.map((ending) => inFolder(folder, `*.${ending}`)),
      );
      const ending = `{${ENDINGS.join()}}`;
      return [
        {
          kind: 'test',
          runner: 'ctest',
          language: 'cpp',
          folder,
          command: 'ctest',
          words: ['ctest'],
          configure: ['cmake', ...options],
          testFiles: {
            include: globsIn(folder, [
              `**/*{[._-]test,[._-]tests,_unittest,Test,Tests}.${ending}`,
              `**/test_*.${ending}`,
            ]),
            exclude: [],
            ignore: [FRAMEWORKS.source],
            paths: [...found.keys()].filter((one) => !FRAMEWORKS.test(one)),
          },
          ...{ scripts: [], targets: [], variables: {}, before: [], uses: [] },
        },
      ];
    });
  return (await Promise.all(suites)).flat();
}
