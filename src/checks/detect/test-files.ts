import type { Suite, TestFiles } from '../../domain/proof/checks';
import { globsIn, isNamedAsATest, runsFile } from '../test-files';
import { folderContains, inFolder } from '../tree';
import { JAVASCRIPT_FILES } from './javascript-files';
import { pytestFiles, unittestFiles } from './python';
import { cargoFiles } from './rust';
import type { ProjectFiles } from './source';

type Finder = (source: ProjectFiles, suite: Suite) => TestFiles;

const usual =
  (include: string[], exclude: string[] = []): Finder =>
  (_source, { folder }) => ({ include: globsIn(folder, include), exclude: globsIn(folder, exclude) });

const JVM = '{java,kt,scala,groovy}';

const phpunit: Finder = (source, { folder }) => {
  const settings = ['phpunit.xml', 'phpunit.dist.xml', 'phpunit.xml.dist']
    .map((name) => source.text(folder, name))
    .find(Boolean);
  const suites = settings?.match(/<testsuite\b[^]*?<\/testsuite>/g)?.join() ?? '';
  const globs = [...suites.matchAll(/<directory([^>]*)>([^<]+)/g)].map(([, attributes = '', place = '']) =>
    inFolder(place.trim(), `**/*${/suffix="([^"]+)"/.exec(attributes)?.[1] ?? 'Test.php'}`),
  );
  return {
    include: globsIn(folder, globs.length > 0 ? globs : ['**/*Test.php']),
    exclude: globsIn(folder, ['vendor/**']),
  };
};

const FINDERS: Partial<Record<Suite['runner'], Finder>> = {
  ...JAVASCRIPT_FILES,
  pytest: pytestFiles,
  unittest: unittestFiles,
  go: usual(['**/*_test.go'], ['**/{vendor,_*,.*}/**/*']),
  cargo: (_source, { folder }) => cargoFiles(folder),
  maven: usual([`**/src/test/**/{Test*,*Test,*Tests,*TestCase}.${JVM}`], ['**/src/test/resources/**']),
  gradle: usual([`**/src/test/**/{Test*,*Test,*Tests,*TestCase,*Spec}.${JVM}`], ['**/src/test/resources/**']),
  rspec: usual(['spec/**/*_spec.rb']),
  phpunit,
  dotnet: usual(['**/*{Test,Tests,Facts,Specs,Fixture}.{cs,fs}']),
};

/** Adds which files the suite's runner takes for tests. */
export function withTestFiles(source: ProjectFiles, suite: Suite): Suite {
  const testFiles = suite.testFiles ?? FINDERS[suite.runner]?.(source, suite);
  if (!testFiles) return suite;
  const found = { ...suite, testFiles };
  // Settings that are computed, or that name built files, match nothing in git. Then only names can tell.
  const hasNamedTests = () =>
    source.paths.some((path) => folderContains(suite.folder, path) && isNamedAsATest(path));
  const isMisread =
    suite.runner in JAVASCRIPT_FILES &&
    !source.paths.some((path) => runsFile(found, path)) &&
    hasNamedTests();
  return isMisread ? suite : found;
}
