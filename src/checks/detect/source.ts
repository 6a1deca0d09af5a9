/** What detection may look at. */
export interface Source {
  checkout: string;
  paths: readonly string[];
  has(path: string): boolean;
  /** A manifest's text; empty if there is no such file. */
  text(folder: string, name: string): string;
}

/** For each package's folder, the folders of the packages that it needs, directly or not. */
export function usedFolders(
  folders: string[],
  needs: (user: string, used: string) => boolean,
): Map<string, string[]> {
  const direct = new Map(
    folders.map((user) => [user, folders.filter((used) => used !== user && needs(user, used))]),
  );
  return new Map(
    folders.map((folder) => {
      const reached = new Set(direct.get(folder));
      for (const used of reached) for (const next of direct.get(used) ?? []) reached.add(next);
      return [folder, [...reached].filter((used) => used !== folder)];
    }),
  );
}
