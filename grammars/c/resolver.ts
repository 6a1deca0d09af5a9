import { posix } from 'node:path';
import type { Project, Resolver } from '../grammar';
import { closest } from '../paths';

/** For languages that name a file but not where to look for it: beside the importer, else by its name. */
export function fileNameResolver(project: Project): Resolver {
  return {
    files(module, from) {
      const beside = posix.join(from, '..', module);
      return project.has(beside) ? [beside] : closest(project.endingWith(module), from);
    },
  };
}
