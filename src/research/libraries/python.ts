import { existsSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { filesIn, namesIn } from './folders';
import {
  documentsIn,
  githubRepository,
  PROSE,
  readInside,
  shallowFirst,
  webAddress,
  type Dependency,
  type Ecosystem,
  type Library,
} from './library';

const MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'requirements.txt',
  'Pipfile',
  'environment.yml',
];

/** The project's own environment, else the active one. No Python is run: the repository may have brought it. */
async function environmentFor(folders: string[]): Promise<string | undefined> {
  const own = folders
    .flatMap((folder) => ['.venv', 'venv', 'env'].map((name) => path.join(folder, name)))
    .find((folder) => existsSync(path.join(folder, 'pyvenv.cfg')));
  if (own) return own;
  if (!folders.some((folder) => MANIFESTS.some((name) => existsSync(path.join(folder, name)))))
    return undefined;
  const python = (await which('python3', { nothrow: true })) ?? (await which('python', { nothrow: true }));
  const prefix = python ? path.dirname(python).replace(/[\\/](bin|Scripts)$/, '') : undefined;
  return process.env.VIRTUAL_ENV ?? process.env.CONDA_PREFIX ?? prefix;
}

async function sitePackagesIn(environment: string): Promise<string | undefined> {
  const versions = (await namesIn(path.join(environment, 'lib'))).filter((name) =>
    /^(python|pypy)\d/.test(name),
  );
  return [...versions.map((version) => ['lib', version]), ['Lib']]
    .map((parts) => path.join(environment, ...parts, 'site-packages'))
    .find((folder) => existsSync(folder));
}

async function modulesOf(packages: string, info: string): Promise<string[]> {
  const listed =
    (await readInside(packages, `${info}/top_level.txt`)).match(/^\w+/gm) ??
    (await readInside(packages, `${info}/RECORD`)).match(/^\w+(?=\/__init__\.py,|\.py,)/gm);
  return [...new Set(listed)].filter((name) => !name.startsWith('_'));
}

async function open(packages: string, info: string, modules: string[]): Promise<Library | undefined> {
  if (/"editable":\s*true/.test(await readInside(packages, `${info}/direct_url.json`))) return undefined;
  const metadata = (await readInside(packages, `${info}/METADATA`)).replaceAll('\r\n', '\n');
  const [headers = ''] = metadata.split('\n\n', 1);
  const header = (pattern: string) => new RegExp(`^${pattern} *(\\S+)$`, 'im').exec(headers)?.[1];
  const name = header('Name:');
  if (!name) return undefined;
  const home = header('(?:Home-page:|Project-URL: *home[^,\\n]*,)');

  const nested = await Promise.all(
    modules.map(async (module) =>
      (await filesIn(path.join(packages, module))).map((file) => `${module}/${file}`),
    ),
  );
  const files = [...modules.map((module) => `${module}.py`), ...nested.flat()];
  const stubs = files.filter((file) => file.endsWith('.pyi'));
  const sources = files.filter((file) => file.endsWith('.py'));
  const prose = (await namesIn(path.join(packages, info))).filter((file) => PROSE.test(file));
  return {
    name,
    version: header('Version:'),
    isPrivate: /^Classifier: Private ::/m.test(headers),
    repository: githubRepository(
      header('Project-URL: *(?:source|repo|code|github)[^,\\n]*,'),
      ...headers.split(/\s/),
    ),
    documentation: webAddress(header('Project-URL: *doc[^,\\n]*,') ?? home),
    changelog: webAddress(header('Project-URL: *(?:change|release|history|news|what)[^,\\n]*,')),
    prose: [
      { name: 'README', read: () => Promise.resolve(metadata.slice(headers.length)) },
      ...documentsIn(path.join(packages, info), prose),
    ],
    declarations: documentsIn(packages, shallowFirst([...stubs, ...sources])),
  };
}

export const python: Ecosystem = async (folders) => {
  const environment = await environmentFor(folders);
  const packages = environment && (await sitePackagesIn(environment));
  if (!packages) return [];
  const isOwn = (module: string) =>
    folders.some((folder) =>
      ['.', 'src'].some((top) => existsSync(path.join(folder, top, module, '__init__.py'))),
    );
  const dependencies: Dependency[] = [];
  for (const info of (await namesIn(packages)).filter((name) => name.endsWith('.dist-info'))) {
    const modules = await modulesOf(packages, info);
    dependencies.push({
      name: info.replace(/-.*/, ''),
      modules,
      open: async () => (modules.some(isOwn) ? undefined : await open(packages, info, modules)),
    });
  }
  return dependencies;
};
