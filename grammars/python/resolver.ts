import { posix } from 'node:path';
import type { Project, Resolver } from '../grammar';
import { closest } from '../paths';

const ENDINGS = ['/__init__.py', '.py', '/__init__.pyi', '.pyi'];

export function pythonResolver(project: Project): Resolver {
  const fileOf = (stem: string) =>
    ENDINGS.map((ending) => posix.normalize(stem + ending)).find((path) => project.has(path));

  function absolute(stem: string, from: string): string[] {
    const [top = ''] = stem.split('/');
    for (const ending of ENDINGS) {
      const candidates = project.endingWith(stem + ending).filter((path) => {
        const root = path.slice(0, -(stem + ending).length);
        // A package's folder is never on the search path, and a loose script is seen only from beside it.
        if (root !== '' && project.has(`${root}__init__.py`)) return false;
        return (
          from.startsWith(root) || /(^|\/)(src|lib)\/$/.test(root) || project.has(`${root}${top}/__init__.py`)
        );
      });
      if (candidates.length > 0) return closest(candidates, from);
    }
    return [];
  }

  return {
    files(module, from) {
      const name = module.replace(/^\.+/, '');
      const stem = name.replaceAll('.', '/');
      if (name === module) return absolute(stem, from);
      const found = fileOf(posix.join(from, '../'.repeat(module.length - name.length), stem, '.'));
      return found ? [found] : [];
    },
    submodule: (file, name) =>
      posix.basename(file).startsWith('__init__.') ? fileOf(posix.join(file, '..', name)) : undefined,
  };
}
