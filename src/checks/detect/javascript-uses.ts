import picomatch from 'picomatch';
import { globsIn } from '../test-files';
import { folderOf, inFolder, isAuxiliaryFolder, ownerOf } from '../tree';
import { valuesAt } from './literals';
import { needsOf, type Manifest } from './manifest';
import { literalsIn } from './settings';
import type { ProjectFiles } from './source';
import { needsByImport, type PackageDependency } from './uses';

const IMPORTS = {
  pattern: `(from|import|require|[mM]ock|resolve|requireActual|importActual)[ (]*["'][^"' ]+["']`,
  globs: ['js', 'cjs', 'mjs', 'jsx', 'ts', 'cts', 'mts', 'tsx', 'vue', 'svelte'].map(
    (ending) => `*.${ending}`,
  ),
};

/** Which packages need which: by their manifests, and by what their files import by name or by a relative path. */
export async function javascriptNeeds(
  source: ProjectFiles,
  manifests: Map<string, Manifest>,
): Promise<PackageDependency[]> {
  const folders = [...manifests.keys()];
  const isMember = picomatch(
    folders.flatMap((folder) => {
      const own = literalsIn(source, folder, 'package.json');
      const globs = [
        ...['workspaces', 'workspaces.packages'].flatMap((key) => valuesAt(own, key)),
        ...['pnpm-workspace.yaml', 'lerna.json'].flatMap((name) =>
          valuesAt(literalsIn(source, folder, name), 'packages'),
        ),
      ];
      return globsIn(
        folder,
        globs.filter((glob) => !glob.startsWith('!')).map((glob) => glob.replace(/\/$/, '')),
      );
    }),
  );
  const byName = new Map<string, string[]>();
  for (const [folder, { name }] of manifests)
    if (name) byName.set(name, [...(byName.get(name) ?? []), folder]);
  const versions = new Map(
    [...manifests].map(([folder, one]) => [folder, { ...one.peerDependencies, ...needsOf(one) }]),
  );

  const named = (user: string, name: string) => {
    const version = versions.get(user)?.[name];
    // An example outside the workspace gets the published package.
    const isPublished =
      isAuxiliaryFolder(user) &&
      !isMember(user) &&
      version &&
      !/^(workspace|file|link|portal):|^\./.test(version);
    return isPublished
      ? []
      : (byName.get(name) ?? []).filter((used) => !isAuxiliaryFolder(used) || isMember(used));
  };
  const listed = folders.flatMap((user) =>
    Object.keys(versions.get(user) ?? {}).flatMap((name) =>
      named(user, name).map((used): PackageDependency => [user, used]),
    ),
  );
  const imported = await needsByImport(source, folders, IMPORTS, (text, file) => {
    const name = /["'](.*)["']/.exec(text)?.[1] ?? '';
    if (name.startsWith('.')) {
      const target = inFolder(folderOf(file), name);
      return target.startsWith('..') ? [] : [ownerOf(manifests, target)];
    }
    return named(ownerOf(manifests, file) ?? '', /^(@[^/]+\/)?[^/]+/.exec(name)?.[0] ?? '');
  });
  return [...listed, ...imported];
}
