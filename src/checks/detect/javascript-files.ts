import type { Suite, TestFiles } from '../../domain/proof/checks';
import { globsIn } from '../test-files';
import { folderContains, inFolder } from '../tree';
import { valuesAt } from './literals';
import { named, settingsOf } from './settings';
import type { ProjectFiles } from './source';
import { vitestFiles } from './vitest';
import { valuesOf, wordsOf } from './words';

const ANY = '{js,cjs,mjs,jsx,ts,cts,mts,tsx}';
const HELPERS = ['**/{helper,helpers,support}/**'];

const orElse = (values: string[], usual: string[]) => (values.length > 0 ? values : usual);

/** Globs of which some start with `!`, to leave files out. */
const filesOf = (folder: string, globs: string[], exclude: string[] = []): TestFiles => ({
  include: globsIn(
    folder,
    globs.filter((glob) => !glob.startsWith('!')),
  ),
  exclude: globsIn(folder, [
    ...exclude,
    ...globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
  ]),
});

/** Puts `within` after each folder, and leaves files and globs as they are. */
const inFolders = (source: ProjectFiles, { folder }: Suite, targets: string[], within: string) =>
  targets.map((target) => {
    const place = inFolder(folder, target);
    const isFolder = !source.has(place) && source.paths.some((path) => folderContains(place, path));
    return isFolder ? inFolder(inFolder('', target), within) : target;
  });

function jest(source: ProjectFiles, { folder, words }: Suite): TestFiles {
  const config = settingsOf(
    source,
    folder,
    [...valuesOf(words, /^(-c|--config)$/), ...named('jest.config')],
    'jest',
  );
  const top = inFolder(folder, valuesAt(config, 'rootDir')[0] ?? '');
  const at = (key: string) => [...valuesAt(config, key), ...valuesAt(config, `projects.${key}`)];
  const fromTop = (text: string) => text.replace(/<rootDir>\/?/, '');
  const match = at('testRegex');
  const usual = match.length > 0 ? ['**'] : [`**/__tests__/**/*.${ANY}`, `**/{*.,}{spec,test}.${ANY}`];
  const hasProjects = config.some(({ key }) => key.startsWith('projects'));
  const globs = hasProjects ? [...usual, ...at('testMatch')] : orElse(at('testMatch'), usual);
  const roots = hasProjects ? [] : at('roots').map((root) => inFolder(top, fromTop(root)));
  const outside = roots.includes(top) || roots.length === 0 ? [] : [`^(?!/(${roots.join('|')})/)`];
  const ignored = valuesAt(config, 'testPathIgnorePatterns').map((one) =>
    one.replace(/<rootDir>\/?/, `^/${top && `${top}/`}`),
  );
  return { ...filesOf(top, globs.map(fromTop), ['**/*.d.ts']), match, ignore: [...outside, ...ignored] };
}

function mocha(source: ProjectFiles, suite: Suite): TestFiles {
  const { folder } = suite;
  const names = [
    ...valuesOf(suite.words, /^--config$/),
    ...named('.mocharc', ['cjs', 'js', 'yaml', 'yml', 'jsonc', 'json']),
  ];
  const config = settingsOf(source, folder, names, 'mocha');
  const old =
    wordsOf(source.text(folder, 'test/mocha.opts').replace(/^#.*/gm, '').replace(/\s+/g, ' ')) ?? [];
  const words = [...suite.words, ...old];
  const all = (key: string, option: RegExp) => [...valuesAt(config, key), ...valuesOf(words, option)];
  const isDeep = words.includes('--recursive') || valuesAt(config, 'recursive').length > 0;
  const endings = [
    ...all('extension', /^--extension$/).flatMap((list) => list.split(',')),
    ...valuesOf(words, /^--compilers$/).map((pair) => pair.replace(/:.*/, '')),
  ].map((ending) => ending.replace(/^\./, ''));
  const specs = [...suite.targets, ...all('spec', /^--spec$/), ...old.filter((word) => word.includes('*'))];
  const within = `${isDeep ? '**/' : ''}*.{${['js', 'cjs', 'mjs', ...endings].join()}}`;
  const loaded = [...all('require', /^(-r|--require)$/), ...all('file', /^--file$/)];
  return filesOf(folder, specs.length > 0 ? inFolders(source, suite, specs, within) : [`test/${within}`], [
    ...all('ignore', /^--(ignore|exclude)$/),
    ...valuesAt(config, 'exclude'),
    ...loaded.flatMap((name) => [name, `${name}.${ANY}`]),
    '**/*.d.ts',
  ]);
}

function ava(source: ProjectFiles, suite: Suite): TestFiles {
  const config = settingsOf(source, suite.folder, named('ava.config'), 'ava');
  const endings = config.flatMap(({ key, value }) =>
    key === 'extensions'
      ? value
      : key.startsWith('typescript.')
        ? 'ts'
        : (/^extensions\.(\w+)$/.exec(key)?.[1] ?? []),
  );
  const ending = `@(${orElse(endings, ['js', 'cjs', 'mjs']).join('|')})`;
  const own = valuesAt(config, 'files');
  const usual = [
    '{,src/,source/}test',
    '**/{__tests__,test,tests}/**/*',
    '**/*.{spec,test}',
    '**/test-*',
  ].map((stem) => `${stem}.${ending}`);
  const isOwn = own.some((glob) => !glob.startsWith('!'));
  return {
    ...filesOf(suite.folder, isOwn ? inFolders(source, suite, own, '**') : [...usual, ...own], [
      '**/_*',
      '**/_[!_]*/**',
      '**/*.d.ts',
      ...(isOwn ? [] : ['**/{test,tests}/**/{helper,helpers}/**', '**/__{helper,helpers}__/**']),
    ]),
    match: [`\\.${ending.slice(1)}$`],
  };
}

function jasmine(source: ProjectFiles, suite: Suite): TestFiles {
  const { folder, words, targets, variables } = suite;
  const given = [
    ...valuesOf(words, /^(--config|JASMINE_CONFIG_PATH)$/),
    variables.JASMINE_CONFIG_PATH ?? [],
  ].flat();
  const config = settingsOf(source, folder, [
    ...given,
    ...named('spec/support/jasmine', ['mjs', 'json', 'js']),
  ]);
  if (targets.length > 0) return filesOf(folder, targets);
  const top = inFolder(folder, valuesAt(config, 'spec_dir')[0] ?? '');
  return filesOf(
    top,
    orElse(valuesAt(config, 'spec_files'), [`**/*[sS]pec.${ANY}`]),
    valuesAt(config, 'helpers'),
  );
}

function nodeTest(source: ProjectFiles, suite: Suite): TestFiles {
  const usual = ['**/*[._-]test', '**/test-*', '**/test', '**/test/**/*'].map(
    (stem) => `${stem}.{js,cjs,mjs,ts,cts,mts}`,
  );
  if (suite.targets.length > 0)
    return filesOf(suite.folder, inFolders(source, suite, suite.targets, `**/*.${ANY}`));
  const files = filesOf(suite.folder, usual, ['**/*.d.ts']);
  // Node runs every file in a folder named `test`, though a helper there contains no test.
  return { ...files, exclude: [...files.exclude, ...HELPERS.map((glob) => `${glob}/!(*.test).*`)] };
}

const bun = (_source: ProjectFiles, { folder }: Suite) => filesOf(folder, [`**/*[._]{test,spec}.${ANY}`]);

/** How each runner finds its tests, as far as its settings can be read without running them. */
export const JAVASCRIPT_FILES = {
  vitest: vitestFiles,
  jest,
  mocha,
  ava,
  jasmine,
  'node:test': nodeTest,
  bun,
};
