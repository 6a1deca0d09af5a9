import { posix } from 'node:path';
import type { Project, Resolver } from '../grammar';
import { closest, foldersAbove } from '../paths';
import { mapped, readAliases, readPackage, stringsIn, type Aliases } from './manifests';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts', '.vue', '.json'];
const BUILT = /^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:esm?|cjs|types)\/)?/;

export function javascriptResolver(project: Project): Resolver {
  const packages = new Map(
    project.endingWith('package.json').map((path) => [path, readPackage(project, path)]),
  );
  const manifestsByName = new Map<string | undefined, string[]>();
  for (const [path, { name }] of packages)
    manifestsByName.set(name, [...(manifestsByName.get(name) ?? []), path]);
  const aliasesByConfig = new Map<string, Aliases>();

  const above = (from: string, ...names: string[]) =>
    foldersAbove(from)
      .flatMap((folder) => names.map((name) => posix.join(folder, name)))
      .find((path) => project.has(path));

  function fileAt(written: string): string | undefined {
    const path = posix.join(written, '.');
    if (project.has(path)) return path;
    // TypeScript sources name the file that they compile to.
    const stem = path.replace(/\.(?:[cm]?js|jsx|d\.ts)$/, '');
    return [stem, posix.join(path, 'index')]
      .flatMap((start) => EXTENSIONS.map((extension) => start + extension))
      .find((candidate) => project.has(candidate));
  }

  const firstFile = (folder: string, targets: string[]) =>
    targets.reduce<string | undefined>(
      (found, target) => found ?? fileAt(posix.join(folder, target)),
      undefined,
    );

  // A package's entry points mostly name built files, which are not in the repository: their sources are.
  function inPackage(manifest: string, subpath: string): string | undefined {
    const { source, module, main, exports } = packages.get(manifest) ?? {};
    const isSingle = typeof exports === 'string' || !Object.keys(exports ?? {})[0]?.startsWith('.');
    const targets = mapped(isSingle ? { '.': exports } : exports, `.${subpath}`);
    if (subpath === '') targets.push(...stringsIn([source, module, main]));
    const sources = targets.map((target) => target.replace(BUILT, 'src/'));
    return firstFile(posix.dirname(manifest), [...sources, `src${subpath}`, ...targets, `.${subpath}`]);
  }

  function byAlias(module: string, from: string): string | undefined {
    const config = above(from, 'tsconfig.json', 'jsconfig.json');
    if (!config) return undefined;
    const aliases = aliasesByConfig.get(config) ?? readAliases(project, config);
    aliasesByConfig.set(config, aliases);
    const { baseUrl, paths } = aliases;
    const found = paths && firstFile(baseUrl ?? paths.folder, mapped(paths.map, module));
    return found ?? (baseUrl === undefined ? undefined : firstFile(baseUrl, [module]));
  }

  function byPackage(module: string, from: string): string | undefined {
    if (module.startsWith('#')) {
      const own = above(from, 'package.json');
      return own && firstFile(posix.dirname(own), mapped(packages.get(own)?.imports, module));
    }
    const name = module.split('/', module.startsWith('@') ? 2 : 1).join('/');
    const [manifest] = closest(manifestsByName.get(name) ?? [], from);
    return manifest && inPackage(manifest, module.slice(name.length));
  }

  function relative(module: string, from: string): string | undefined {
    const path = posix.join(from, '..', module);
    const manifest = posix.join(path, 'package.json');
    return fileAt(path) ?? (packages.has(manifest) ? inPackage(manifest, '') : undefined);
  }

  return {
    files(module, from) {
      const found = /^\.\.?(\/|$)/.test(module)
        ? relative(module, from)
        : (byAlias(module, from) ?? byPackage(module, from));
      return found ? [found] : [];
    },
  };
}
