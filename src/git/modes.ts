import { posix } from 'node:path';
import { listTree, readFiles } from './trees';

export const EXECUTABLE = '100755';

interface Script {
  path: string;
  text: string;
}

/** Whether a new file is a deleted script under another name, perhaps with changes. */
export function isRenamed(deleted: Script, created: Script): boolean {
  if (posix.basename(deleted.path) === posix.basename(created.path)) return true;
  if (deleted.text.startsWith('#!')) return created.text.startsWith('#!');
  const linesOf = ({ text }: Script) => text.match(/\S.*/g) ?? [];
  const [old, lines] = [linesOf(deleted), new Set(linesOf(created))];
  return old.filter((line) => lines.has(line)).length * 2 > old.length;
}

/**
 * Those of `paths` that are new in `to` and should be executable: they are, or they take the place of a file that was.
 * A script that was rewritten, or moved on Windows, has lost its mode on disk.
 */
export async function newExecutables(root: string, from: string, to: string, paths: string[]) {
  const [before, after] = await Promise.all([listTree(root, from), listTree(root, to)]);
  const created = paths.filter((name) => after.has(name) && !before.has(name));
  const gone = paths.filter((name) => before.get(name)?.mode === EXECUTABLE && !after.has(name));
  const read = async (tree: string, names: string[]) =>
    [...(await readFiles(root, tree, names))].map(([path, bytes]) => ({ path, text: bytes.toString() }));
  const [deleted, added] = gone.length > 0 ? [await read(from, gone), await read(to, created)] : [[], []];
  const renamed = added.filter((file) => deleted.some((script) => isRenamed(script, file)));
  return created.filter(
    (name) => after.get(name)?.mode === EXECUTABLE || renamed.some(({ path }) => path === name),
  );
}
