import { z } from 'zod';
import type { Suite, TestFiles } from '../../domain/proof/checks';
import { globsIn } from '../test-files';
import { pythonFor } from '../worktree/python';
import { foldersWith, folderContains, inFolder, isAuxiliaryFolder, isTestFile, upFrom } from '../tree';
import { parseToml, suitesIn, type ProjectFiles } from './source';
import { needsByImport, needsByName, usedFolders } from './uses';
import { lineOf, valuesOf } from './words';

const Words = z
  .union([z.array(z.string()), z.string().transform((text) => text.split(/\s+/).filter(Boolean))])
  .optional()
  .catch(undefined);
const Options = z.object({ testpaths: Words, python_files: Words, norecursedirs: Words, addopts: Words });
const Pytest = z.union([z.object({ ini_options: Options }).transform((all) => all.ini_options), Options]);
const Project = z.object({
  tool: z
    .object({ pytest: Pytest.optional(), mypy: z.record(z.string(), z.unknown()).optional() })
    .optional(),
  pytest: Pytest.optional(),
});
const SKIPPED_FOLDERS = ['*.egg', '.*', '_darcs', 'build', 'CVS', 'dist', 'node_modules', 'venv'];

/** The settings under a heading of an INI file. */
function sectionOf(text: string, heading: string): Record<string, string> | undefined {
  const section = text.split(/^\[/m).find((part) => part.startsWith(`${heading}]`));
  const entries = section
    ?.replace(/^\s*[#;].*/gm, '')
    .matchAll(/^([\w-]+) *[=:](.*(?:\r?\n(?:[ \t].*)?)*)/gm);
  return entries && Object.fromEntries([...entries].map(([, key = '', value = '']) => [key, value]));
}

const tomlIn = (source: ProjectFiles, folder: string, name: string) =>
  Project.safeParse(parseToml(source.text(folder, name))).data;

function pytestOptions(source: ProjectFiles, folder: string): z.infer<typeof Options> | undefined {
  const ini = (name: string, heading = 'pytest') =>
    Options.safeParse(sectionOf(source.text(folder, name), heading)).data;
  return (
    tomlIn(source, folder, 'pytest.toml')?.pytest ??
    ini('pytest.ini') ??
    ini('.pytest.ini') ??
    tomlIn(source, folder, 'pyproject.toml')?.tool?.pytest ??
    ini('tox.ini') ??
    ini('setup.cfg', 'tool:pytest')
  );
}

export function pytestFiles(source: ProjectFiles, { folder, words, targets }: Suite): TestFiles {
  const top = upFrom(folder).find((above) => pytestOptions(source, above)) ?? folder;
  const options = pytestOptions(source, top) ?? {};
  const {
    python_files: names = ['test_*.py', '*_test.py'],
    norecursedirs = SKIPPED_FOLDERS,
    addopts = [],
  } = options;
  const given = targets.map((target) => inFolder('', target.replace(/::.*/, '')));
  const starts =
    given.length > 0 ? given : top === folder && options.testpaths?.length ? options.testpaths : [''];
  const ignored = valuesOf([...addopts, ...words], /^--ignore(-glob)?$/).map((one) => inFolder('', one));
  return {
    include: globsIn(
      folder,
      starts.flatMap((start) =>
        start.endsWith('.py')
          ? start
          : names.map((name) => inFolder(name.includes('/') ? '' : start, `**/${name}`)),
      ),
    ),
    exclude: globsIn(folder, [
      ...starts.flatMap((start) =>
        norecursedirs.map((name) => inFolder(name.includes('/') ? '' : start, `**/${name}/**/*`)),
      ),
      ...ignored.flatMap((one) => [one, `${one}/**`]),
      '**/{conftest,__init__}.py',
    ]),
    match: ['\\.py$'],
  };
}

export function unittestFiles(_source: ProjectFiles, { folder, words }: Suite): TestFiles {
  const [start = ''] = valuesOf(words, /^(-s|--start-directory)$/);
  const [pattern = 'test*.py'] = valuesOf(words, /^(-p|--pattern)$/);
  return { include: globsIn(folder, [inFolder(start, `**/${pattern}`)]), exclude: [] };
}

/** The folders and files that a project offers for import. */
const modulesOf = (source: ProjectFiles, folder: string) =>
  source.paths.flatMap((path) => {
    const own = folderContains(folder, path) ? path.slice(folder ? folder.length + 1 : 0) : '';
    return /^((?:src\/)?\w+)(?:\/__init__)?\.py$/.exec(own)?.[0].replace(/\/__init__\.py$/, '') ?? [];
  });

/** mypy is given the files that the project gives it. A whole folder would take in scripts and test data. */
function mypyIn(source: ProjectFiles, folder: string): string | false {
  const inis = ['mypy.ini', '.mypy.ini', 'setup.cfg'].map((name) =>
    sectionOf(source.text(folder, name), 'mypy'),
  );
  const settings = inis[0] ?? inis[1] ?? tomlIn(source, folder, 'pyproject.toml')?.tool?.mypy ?? inis[2];
  if (!settings) return false;
  if (['files', 'packages', 'modules'].some((key) => key in settings)) return 'mypy';
  const tasks = `${source.text(folder, 'tox.ini')}\n${source.text(folder, 'Makefile')}`;
  const written =
    /^(?:commands *=|[ \t]+(?:[\w-]+:|@?\w+ run|python3? -m)?)[ \t]*(mypy(?: [\w./=-]+)+)\r?$/m.exec(
      tasks,
    )?.[1];
  const packages = modulesOf(source, folder).filter(
    (name) => !name.endsWith('.py') && !isTestFile(`${name}/`),
  );
  return written ?? lineOf(['mypy', ...(packages.length > 0 ? packages : ['.'])]);
}

/** The command of a project that uses `unittest` and never mentions pytest. */
async function unittestIn(
  source: ProjectFiles,
  folder: string,
  tests: string[],
): Promise<string | undefined> {
  if (
    pytestOptions(source, folder) ||
    source.paths.some((path) => folderContains(folder, path) && /(conftest\.py|pytest\.ini)$/.test(path))
  )
    return undefined;
  const globs = ['*.py', '*.toml', '*.txt', '*.ini', '*.cfg', '*Pipfile', '*.yml'].map((glob) =>
    inFolder(folder, glob),
  );
  const found = [
    ...(
      await source.search('pytest|^(async )?def test_|^(import|from) (unittest|django\\.test)', globs)
    ).values(),
  ].flat();
  if (found.length === 0 || found.some((text) => /pytest|def/.test(text))) return undefined;
  if (source.has(inFolder(folder, 'manage.py'))) return 'manage.py test';
  // Discovery enters only packages.
  const [start] = tests.filter((one) => folderContains(folder, one));
  const isFound = !start || start === folder || source.has(inFolder(start, '__init__.py'));
  return isFound
    ? '-m unittest discover'
    : lineOf(['-m', 'unittest', 'discover', '-s', start.slice(folder ? folder.length + 1 : 0)]);
}

export async function pythonSuites(source: ProjectFiles): Promise<Suite[]> {
  const code = source.paths.filter((path) => path.endsWith('.py'));
  const projects = foldersWith(
    source.paths,
    /^(pytest\.(ini|toml)|pyproject\.toml|setup\.(py|cfg)|tox\.ini|manage\.py)$/,
  ).filter(
    (folder) =>
      !isTestFile(`${folder}/`) &&
      !(
        folder &&
        source.has(`${folder}/__init__.py`) &&
        !source.has(`${folder}/pyproject.toml`) &&
        !pytestOptions(source, folder)
      ) &&
      code.some((path) => folderContains(folder, path)),
  );
  const tests = foldersWith(code, /^(test_.*|.*_test|tests)\.py$/);
  if (tests.some((test) => !projects.some((folder) => folderContains(folder, test)))) projects.unshift('');

  const modules = projects.map((folder) => ({
    folder,
    names: new Set([
      folder.split('/')[0],
      ...modulesOf(source, folder).map((name) => name.replace(/^src\/|\.py$/g, '')),
    ]),
  }));
  const imported = await needsByImport(
    source,
    projects,
    { pattern: '^[[:space:]]*(from|import) +[A-Za-z_][A-Za-z0-9_]*', globs: ['*.py'] },
    (text) => {
      const name = text.replace(/.* /, '');
      // Every project has modules of these names, and imports its own.
      return /^(tests?|conftest|setup)$/.test(name)
        ? []
        : modules.filter(({ names }) => names.has(name)).map(({ folder }) => folder);
    },
  );
  const uses = usedFolders(projects, [
    ...needsByName(source, projects, 'pyproject.toml', /^name *= *["']([^"']+)/m),
    ...imported,
  ]);

  const suites = projects.map(async (folder) => {
    const python = pythonFor(source.checkout, folder);
    const configures = (tool: string, ...files: string[]) =>
      source.text(folder, 'pyproject.toml').includes(`[tool.${tool}`) ||
      files.some((file) => source.has(inFolder(folder, file)));
    // A project with no tests of its own is tested by the one above it.
    const isTestedAbove =
      !tests.some((test) => folderContains(folder, test)) &&
      projects.some((other) => other !== folder && folderContains(other, folder));
    const lines = {
      test: !isTestedAbove && `${python} ${(await unittestIn(source, folder, tests)) ?? '-m pytest'}`,
      typecheck: mypyIn(source, folder),
      lint: configures('ruff', 'ruff.toml', '.ruff.toml')
        ? 'ruff check .'
        : configures('flake8', '.flake8') && 'flake8',
    };
    // Samples in documentation are no tests of a project that says where its tests are.
    const isSample =
      isAuxiliaryFolder(folder) &&
      Boolean(
        pytestOptions(source, '')?.testpaths?.every((place) => !folderContains(inFolder('', place), folder)),
      );
    return suitesIn(source, 'python', folder, lines, { uses: isSample ? [] : uses.get(folder) });
  });
  return (await Promise.all(suites)).flat();
}
