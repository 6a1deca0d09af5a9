import { posix } from 'node:path';
import type { Project, Resolver } from '../grammar';

export function goResolver(project: Project): Resolver {
  const modules = project
    .endingWith('go.mod')
    .flatMap((path) => {
      const name = /^module[ \t]+"?([^\s"]+)/m.exec(project.manifest(path) ?? '')?.[1];
      return name ? [{ name, folder: posix.dirname(path) }] : [];
    })
    .sort((a, b) => b.name.length - a.name.length);
  const sources = (folder: string) => project.filesIn(folder).filter((path) => path.endsWith('.go'));

  return {
    files(module, from) {
      if (module === '.') return sources(posix.dirname(from));
      const owner = modules.find(({ name }) => `${module}/`.startsWith(`${name}/`));
      const folder = owner ? posix.join(owner.folder, module.slice(owner.name.length)) : `vendor/${module}`;
      return sources(folder).filter((path) => !path.endsWith('_test.go'));
    },
  };
}
