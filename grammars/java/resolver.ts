import { posix } from 'node:path';
import type { Project, Resolver } from '../grammar';
import { closest } from '../paths';

export function javaResolver(project: Project): Resolver {
  return {
    files(module, from) {
      const parts = module.split('.');
      const inPackage = project
        .foldersEndingWith(parts.join('/'))
        .flatMap((folder) => project.filesIn(folder));
      if (inPackage.length > 0) return inPackage.filter((path) => posix.extname(path) === '.java');
      // What follows the file's name is a nested type or a static member.
      for (let length = parts.length; length > 1; length--) {
        const candidates = project.endingWith(`${parts.slice(0, length).join('/')}.java`);
        if (candidates.length > 0) return closest(candidates, from);
      }
      return [];
    },
  };
}
