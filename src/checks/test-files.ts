import picomatch from 'picomatch';
import type { Suite, TestFiles } from '../domain/proof/checks';
import { folderContains, inFolder } from './tree';

const NAMED_AS_A_TEST = /(^|\/)test_[^/]*$|([._-](test|spec)|[a-z]Tests?)\.\w+$/;
const TEST_DATA = /(^|\/)(_*fixtures?_*|testdata|__mocks__|__snapshots__|node_modules)\//;

export const isTestData = (path: string) => TEST_DATA.test(path);

/** Whether a file's name alone says that it contains tests, as that of a helper or a fixture does not. */
export const isNamedAsATest = (path: string) => NAMED_AS_A_TEST.test(path) && !isTestData(path);

/** A folder's globs, made relative to the repository. */
export const globsIn = (folder: string, globs: string[]) =>
  globs
    .filter(Boolean)
    .map(
      (glob) => (folder ? `${folder.replace(/[*?()[\]{}!+@]/g, '\\$&')}/` : '') + glob.replace(/^\.\//, ''),
    );

/** One that does not compile is for the runner to report. */
function expressions(sources: string[] = []): RegExp[] {
  return sources.flatMap((source) => {
    try {
      return new RegExp(source);
    } catch {
      return [];
    }
  });
}

const matchers = new WeakMap<TestFiles, (path: string) => boolean>();

function matcherOf(files: TestFiles): (path: string) => boolean {
  const known = matchers.get(files);
  if (known) return known;
  const [included, excluded] = [files.include, files.exclude].map((globs) => picomatch(globs, { dot: true }));
  const [match = [], ignore = []] = [files.match, files.ignore].map(expressions);
  const paths = new Set(files.paths);
  const matcher = (path: string) =>
    paths.has(path) ||
    (Boolean(included?.(path)) &&
      !excluded?.(path) &&
      (match.length === 0 || match.some((one) => one.test(`/${path}`))) &&
      !ignore.some((one) => one.test(`/${path}`)));
  matchers.set(files, matcher);
  return matcher;
}

/** Whether the file is in a folder that the command names, or that one of its patterns starts with. */
export const namesFile = (
  { targets, folder, runner }: Pick<Suite, 'targets' | 'folder' | 'runner'>,
  path: string,
) =>
  targets.some((target) => {
    const start = inFolder(folder, target.replace(/[^/]*[*{].*|\.\.\.$|::.*/, ''));
    // These take a word for a part of a path.
    const isPart = ['jest', 'vitest', 'bun'].includes(runner) && path.includes(target.replace(/^\.\//, ''));
    return folderContains(start, path) || isPart;
  });

/** Whether the suite's own command would run this test file. */
export function runsFile(suite: Suite, path: string): boolean {
  if (suite.targets.length > 0 && !namesFile(suite, path)) return false;
  return !suite.testFiles || matcherOf(suite.testFiles)(path);
}
