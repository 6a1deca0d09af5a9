import path from 'node:path';
import picomatch from 'picomatch';
import type { Suite, TestFiles } from '../../domain/proof/checks';
import { globsIn } from '../test-files';
import { folderOf, folderContains, inFolder } from '../tree';
import { valuesAt, type Literal } from './literals';
import { literalsIn, named, settingsOf } from './settings';
import type { ProjectFiles } from './source';
import { lineOf, valuesOf } from './words';

const USUAL = '**/*.{test,spec}.{js,cjs,mjs,jsx,ts,cts,mts,tsx}';
const CONFIGS = [...named('vitest.config'), ...named('vite.config')];
const WORKSPACES = [...named('vitest.workspace'), ...named('vitest.projects')];

export const hasVitestConfig = (source: ProjectFiles, folder: string) =>
  [...CONFIGS, ...WORKSPACES].some((name) => source.has(inFolder(folder, name)));

function configOf(source: ProjectFiles, { folder, words }: Suite): Literal[] {
  const workspace = settingsOf(source, folder, WORKSPACES).map((literal) => ({
    ...literal,
    key: `test.projects.${literal.key}`.replace(/\.$/, ''),
    // As in the other file, two objects enclose each project's.
    objects: [-2, -1, ...literal.objects.map((id) => -3 - id)],
  }));
  const config = settingsOf(source, folder, [...valuesOf(words, /^(-c|--config)$/), ...CONFIGS]);
  return [
    ...config.map((one) => ({ ...one, key: one.key.replace(/^test\.workspace/, 'test.projects') })),
    ...workspace,
  ];
}

/** The projects that are written out in the settings. */
function inlineProjects(config: Literal[]) {
  const literals = config.filter(({ key }) => key.startsWith('test.projects.test.'));
  const idOf = ({ key, objects }: Literal) => objects.at(3 - key.split('.').length - 1);
  return [...new Set(literals.map(idOf))].map((id) => {
    const at = (key: string) =>
      valuesAt(
        literals.filter((one) => idOf(one) === id),
        `test.projects.test.${key}`,
      );
    const [name] = [...at('name'), ...at('name.label')];
    const needsABrowser = at('browser.enabled').length > 0 || /\b(e2e|browser)\b/.test(name ?? '');
    return { name, include: at('include'), needsABrowser };
  });
}

/** Leaves out the projects that need a browser, where there are others and the command chooses none. */
export function withoutBrowserProjects(source: ProjectFiles, suite: Suite): Suite {
  if (suite.runner !== 'vitest' || valuesOf(suite.words, /^--project$/).length > 0) return suite;
  const config = configOf(source, suite);
  const projects = inlineProjects(config);
  const wanted = projects.filter((project) => !project.needsABrowser);
  const namesAll = wanted.every(({ name }) => name) && valuesAt(config, 'test.projects').length === 0;
  if (wanted.length === 0 || wanted.length === projects.length || !namesAll) return suite;
  const options = wanted.map(({ name = '' }) => `--project=${name}`);
  return { ...suite, words: [...suite.words, ...options], command: `${suite.command} ${lineOf(options)}` };
}

/** The folders that the settings name as projects. */
export function projectFolders(source: ProjectFiles, suite: Suite): string[] {
  const globs = globsIn(
    suite.folder,
    valuesAt(configOf(source, suite), 'test.projects').filter((glob) => !glob.startsWith('!')),
  );
  if (globs.length === 0) return [];
  const isProject = picomatch(globs);
  const manifests = source.paths.filter((file) => /(^|\/)(package\.json|vite(st)?\.[\w.-]+)$/.test(file));
  return [
    ...new Set(manifests.filter((file) => isProject(file) || isProject(folderOf(file) || '.')).map(folderOf)),
  ];
}

export function vitestFiles(source: ProjectFiles, suite: Suite): TestFiles {
  const config = configOf(source, suite);
  const [below = ''] = [
    ...valuesOf(suite.words, /^(--dir|--root|-r)$/),
    ...valuesAt(config, 'test.dir'),
    ...valuesAt(config, 'test.root'),
  ];
  const top = inFolder(suite.folder, below);
  const own = valuesAt(config, 'test.include');
  const usual = own.length > 0 ? own : [USUAL];
  const folders = projectFolders(source, suite);
  const projects = inlineProjects(config);
  if (folders.length + projects.length === 0)
    return { include: globsIn(top, usual), exclude: globsIn(top, valuesAt(config, 'test.exclude')) };

  const chosen = valuesOf(suite.words, /^--project$/);
  const isRun = ({ name }: { name?: string | undefined }) =>
    chosen.length === 0 || !name || picomatch.isMatch(name, chosen);
  const configs = source.paths.filter(
    (file) => /(^|\/)vite(st)?\.config[\w.-]*$/.test(file) && folderContains(suite.folder, file),
  );
  const ofFolder = (folder: string) =>
    configs
      .filter((file) => folderOf(file) === folder)
      .flatMap((file) => valuesAt(literalsIn(source, folder, path.posix.basename(file)), 'test.include'));
  return {
    include: [
      ...folders.flatMap((folder) => globsIn(folder, [USUAL, ...ofFolder(folder)])),
      ...projects.filter(isRun).flatMap(({ include }) => globsIn(top, include.length > 0 ? include : usual)),
    ],
    exclude: projects
      .filter((one) => one.needsABrowser && !isRun(one))
      .flatMap(({ include }) =>
        globsIn(
          top,
          include.filter((glob) => !glob.startsWith('**/*.')),
        ),
      ),
  };
}
