import { posix } from 'node:path';
import type { Project, Resolver } from '../grammar';
import { foldersAbove } from '../paths';

const OWNS_ITS_FOLDER = /(^|\/)(mod|lib|main)\.rs$/;

export function rustResolver(project: Project): Resolver {
  const existing = (...paths: string[]) =>
    paths.map((path) => posix.normalize(path)).find((path) => project.has(path));
  const crates = new Map(project.endingWith('Cargo.toml').flatMap(libraryOf));

  function libraryOf(manifest: string): [string, string][] {
    const tables = (project.manifest(manifest) ?? '').split(/^(?=\[)/m);
    const value = (table: string, key: string) =>
      new RegExp(`^${key} *= *["'](.+?)["']`, 'm').exec(
        tables.find((text) => text.startsWith(table)) ?? '',
      )?.[1];
    const name = value('[lib]', 'name') ?? value('[package]', 'name');
    const root = existing(`${manifest}/../${value('[lib]', 'path') ?? 'src/lib.rs'}`);
    return name && root ? [[name.replaceAll('-', '_'), root]] : [];
  }

  function child(file: string, name: string): string | undefined {
    // Any file may be the root of a test, an example or a binary, and then its modules lie beside it.
    const isRoot = OWNS_ITS_FOLDER.test(file) || parent(file) === undefined;
    const folder = isRoot ? posix.dirname(file) : file.slice(0, -'.rs'.length);
    return existing(`${folder}/${name}.rs`, `${folder}/${name}/mod.rs`);
  }

  function parent(file: string): string | undefined {
    if (/(^|\/)(lib|main)\.rs$/.test(file)) return undefined;
    const folder = posix.join(file, posix.basename(file) === 'mod.rs' ? '../..' : '..');
    return existing(`${folder}/mod.rs`, `${folder}.rs`, `${folder}/lib.rs`, `${folder}/main.rs`);
  }

  function start(first: string, from: string): string | undefined {
    if (first === 'self') return from;
    if (first === 'super') return parent(from);
    if (first !== 'crate') return child(from, first) ?? crates.get(first);
    if (/(^|\/)(lib|main)\.rs$/.test(from)) return from;
    return (
      existing(...foldersAbove(from).flatMap((folder) => [`${folder}/lib.rs`, `${folder}/main.rs`])) ?? from
    );
  }

  return {
    files(module, from) {
      const [first = '', ...rest] = module.split('::');
      let file = start(first, from);
      // A name that is no file is a type or a module written inline, and stays in the file reached so far.
      for (const name of rest) file &&= name === 'super' ? parent(file) : (child(file, name) ?? file);
      return file ? [file] : [];
    },
    submodule: child,
  };
}
