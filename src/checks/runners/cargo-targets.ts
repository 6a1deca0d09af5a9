import path from 'node:path';
import { z } from 'zod';
import { parseToml } from '../detect/source';
import { folderOf, folderContains, inFolder } from '../tree';

const Names = z.array(z.string()).catch([]);
const Listed = z.object({
  name: z.string().catch(''),
  path: z.string().optional(),
  'required-features': Names,
});
const Dependencies = z
  .record(z.string(), z.object({ package: z.string().optional() }).catch({}))
  .catch({})
  .transform((all) => Object.entries(all).map(([name, one]) => one.package ?? name));
const Needs = z.object({
  dependencies: Dependencies,
  'build-dependencies': Dependencies,
  'dev-dependencies': Dependencies,
});
const Manifest = Needs.extend({
  target: z.record(z.string(), Needs).catch({}),
  package: z
    .object({
      name: z.string().catch(''),
      autotests: z.boolean().catch(true),
      metadata: z
        .object({ playground: z.object({ features: Names }) })
        .optional()
        .catch(undefined),
    })
    .catch({ name: '', autotests: true }),
  lib: Listed.optional().catch(undefined),
  bin: z.array(Listed).catch([]),
  test: z.array(Listed).catch([]),
  features: z.record(z.string(), Names).catch({}),
});

/** One program that `cargo test` builds. */
export interface CargoTarget {
  kind: 'lib' | 'bin' | 'test';
  name: string;
  /** Its first file, relative to the repository. */
  root: string;
  /** The features without which it is not built. */
  needs: string[];
}

export type Crate = ReturnType<typeof crateOf>;

export function crateOf(text: string, folder: string, paths: readonly string[]) {
  const manifest = Manifest.parse(parseToml(text));
  const own = paths
    .filter((one) => one.endsWith('.rs') && folderContains(folder, one))
    .map((one) => one.slice(folder ? folder.length + 1 : 0));
  const found = (pattern: RegExp) =>
    own.flatMap((file) => {
      const match = pattern.exec(file);
      return match ? { name: match[1] ?? manifest.package.name, path: file, 'required-features': [] } : [];
    });
  const of = (
    kind: CargoTarget['kind'],
    listed: z.infer<typeof Listed>[],
    usual: z.infer<typeof Listed>[],
    takesAll = true,
  ) => {
    const named = listed.map((one) => ({
      ...one,
      path: inFolder(
        '',
        one.path ?? usual.find(({ name }) => name === one.name || kind === 'lib')?.path ?? '',
      ),
    }));
    const others = usual.filter(
      (one) => takesAll && !named.some(({ name, path }) => name === one.name || path === one.path),
    );
    return [...named, ...others].map((one): CargoTarget => ({
      kind,
      name: one.name,
      root: inFolder(folder, one.path ?? ''),
      needs: kind === 'test' ? one['required-features'] : [],
    }));
  };
  const tables = [manifest, ...Object.values(manifest.target)];
  return {
    name: manifest.package.name,
    needs: tables.flatMap((one) => [...one.dependencies, ...one['build-dependencies']]),
    testsNeed: tables.flatMap((one) => one['dev-dependencies']),
    features: manifest.features,
    playground: manifest.package.metadata?.playground.features ?? [],
    targets: [
      ...of('lib', manifest.lib ? [manifest.lib] : [], found(/^src\/lib\.rs$/), !manifest.lib),
      ...of('bin', manifest.bin, found(/^src\/(?:main|bin\/([^/]+?)(?:\/main)?)\.rs$/)),
      ...of('test', manifest.test, found(/^tests\/([^/]+?)(?:\/main)?\.rs$/), manifest.package.autotests),
    ],
  };
}

/** A file as a part of a target. Its tests' names start with `module`. */
export interface Module {
  target: CargoTarget;
  file: string;
  module: string;
  /** The modules that are written out in the file. */
  inline: string[];
}

const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|#\[(?:cfg_attr\([^\]]*)?path *= *"([^"]+)"|automod::dir!\((?:pub )?"([^"]+)"|\br(#+)"[^]*?"\3|"(?:\\[^]|[^"\\])*"|'\\?.'|\bmod +(?:r#)?(\w+)\s*([;{])|[{}]/g;

/** Follows `mod` from the first file of each target. */
export async function modulesOf(
  targets: CargoTarget[],
  crateFolder: string,
  paths: ReadonlySet<string>,
  read: (file: string) => Promise<string> | string,
): Promise<Module[]> {
  const modules = targets.map((target): Module & { ownsFolder: boolean } => ({
    target,
    file: target.root,
    module: '',
    inline: [],
    ownsFolder: true,
  }));
  const seen = new Set<string>();
  for (const { target, file, module, inline, ownsFolder } of modules) {
    const open: (string | undefined)[] = [];
    let given: string | undefined;
    const add = (name: string, child: string | undefined, owns: boolean) => {
      if (!child || !paths.has(child) || seen.has(`${target.root} ${child}`)) return;
      seen.add(`${target.root} ${child}`);
      const names = [...open.filter(Boolean), name].join('::');
      modules.push({ target, file: child, module: `${module}${names}::`, inline: [], ownsFolder: owns });
    };
    for (const [token, attribute, folder, , name, sign] of (await read(file)).matchAll(TOKEN)) {
      if (attribute) given = attribute;
      else if (folder) {
        const children = [...paths].filter(
          (one) => one.endsWith('.rs') && folderOf(one) === inFolder(crateFolder, folder),
        );
        for (const child of children)
          add(path.posix.basename(child, '.rs').replaceAll('-', '_'), child, true);
      } else if (name && sign === ';') {
        const within = open.filter(Boolean).join('/');
        const place = inFolder(
          ownsFolder || (given && !within) ? folderOf(file) : file.replace(/\.rs$/, ''),
          within || '.',
        );
        const child = (given ? [given] : [`${name}.rs`, `${name}/mod.rs`])
          .map((one) => inFolder(place, one))
          .find((one) => paths.has(one));
        add(name, child, Boolean(given) || Boolean(child?.endsWith('/mod.rs')));
        given = undefined;
      } else if (token === '}') open.pop();
      else if (token.endsWith('{') && (name || token === '{')) {
        if (name && !open.some(Boolean)) inline.push(name);
        open.push(name);
      }
    }
  }
  return modules;
}
