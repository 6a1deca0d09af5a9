import { ownerOf } from '../tree';
import type { ProjectFiles } from './source';

/** That the package in the first folder needs the one in the second. */
export type PackageDependency = [user: string, used: string];

/** For each package's folder, the folders of the packages that it needs, directly or not. */
export function usedFolders(folders: string[], needs: PackageDependency[]): Map<string, string[]> {
  const direct = new Map(folders.map((folder) => [folder, new Set<string>()]));
  for (const [user, used] of needs) direct.get(user)?.add(used);
  return new Map(
    folders.map((folder) => {
      const reached = new Set(direct.get(folder));
      for (const used of reached) for (const next of direct.get(used) ?? []) reached.add(next);
      return [folder, [...reached].filter((used) => used !== folder)];
    }),
  );
}

/** A package is taken to need each one whose name its manifest contains. */
export function needsByName(
  source: ProjectFiles,
  folders: string[],
  manifest: string,
  name: RegExp,
): PackageDependency[] {
  const names = folders.map((folder) => ({
    folder,
    name: name.exec(source.text(folder, manifest))?.[1] ?? '',
  }));
  return folders.flatMap((user) => {
    const words = new Set(source.text(user, manifest).match(/[\w/-]+(\.[\w/-]{2,})*/g));
    return names
      .filter((used) => words.has(used.name))
      .map(({ folder }): PackageDependency => [user, folder]);
  });
}

/** What the packages' files import, whether or not a manifest lists it. `resolve` gives the folders that an import leads to. */
export async function needsByImport(
  source: ProjectFiles,
  folders: string[],
  { pattern, globs }: { pattern: string; globs: string[] },
  resolve: (text: string, file: string) => (string | undefined)[],
): Promise<PackageDependency[]> {
  if (folders.length < 2) return [];
  const known = new Set(folders);
  return [...(await source.search(pattern, globs))].flatMap(([file, imports]) => {
    const user = ownerOf(known, file);
    return [...new Set(imports.flatMap((text) => resolve(text, file)))].flatMap(
      (used): PackageDependency[] =>
        user === undefined || used === undefined || used === user ? [] : [[user, used]],
    );
  });
}
