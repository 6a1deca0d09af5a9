import { existsSync } from 'node:fs';
import path from 'node:path';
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
import { packageFolders } from './python-environment';

async function modulesOf(packages: string, info: string): Promise<string[]> {
  const listed =
    (await readInside(packages, `${info}/top_level.txt`)).match(/^\w+/gm) ??
    (await readInside(packages, `${info}/RECORD`)).match(/^\w+(?=\/__init__\.py,|\.py,)/gm);
  return [...new Set(listed)].filter((name) => !name.startsWith('_'));
}

async function open(packages: string, info: string, modules: string[]): Promise<Library | undefined> {
  if (/"editable":\s*true/.test(await readInside(packages, `${info}/direct_url.json`))) return undefined;
  const metadataFile = info.endsWith('.egg-info') ? 'PKG-INFO' : 'METADATA';
  const metadata = (await readInside(packages, `${info}/${metadataFile}`)).replaceAll('\r\n', '\n');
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
  const isOwn = (module: string) =>
    folders.some((folder) =>
      ['.', 'src'].some((top) => existsSync(path.join(folder, top, module, '__init__.py'))),
    );
  const dependencies: Dependency[] = [];
  for (const packages of await packageFolders(folders)) {
    for (const info of (await namesIn(packages)).filter((name) => /-.*\.(dist|egg)-info$/.test(name))) {
      const modules = await modulesOf(packages, info);
      dependencies.push({
        name: info.replace(/-.*/, ''),
        modules,
        open: async () => (modules.some(isOwn) ? undefined : await open(packages, info, modules)),
      });
    }
  }
  return dependencies;
};
