import { readdirSync } from 'node:fs';
import path from 'node:path';
import { writeTree } from './commits';
import { statsOf } from './index-file';
import { foldersOf, matchingOnDisk, type Writes } from './stage-files';
import { listTree, type TreeEntry } from './trees';

/** Whether a folder contains something, and only files that `isDeleted` names. */
function isEmptied(root: string, folder: string, isDeleted: (name: string) => boolean): boolean {
  const inside = readdirSync(path.join(root, folder), { withFileTypes: true });
  return (
    inside.length > 0 &&
    inside.every((entry) => {
      const name = `${folder}/${entry.name}`;
      return entry.isDirectory() ? isEmptied(root, name, isDeleted) : isDeleted(name);
    })
  );
}

/**
 * What lies where new files would go, though the snapshot lacks it, because it is ignored or was left out.
 * `written`: those files that are the new ones already, as after a delivery that was cut short.
 */
export async function filesInTheWay(root: string, { onDisk, sources }: Writes) {
  const known = await listTree(root, onDisk);
  const isReplaced = (name: string) => known.has(name) && sources.has(name);
  const inTheWay = new Set<string>();
  const files: (TreeEntry & { name: string })[] = [];
  for (const [name, source] of sources) {
    const entry = (await listTree(root, source)).get(name);
    if (!entry || known.has(name)) continue;
    const blocking = foldersOf(name).findLast(
      (one) => statsOf(path.join(root, one))?.isDirectory() === false,
    );
    const stats = statsOf(path.join(root, name));
    if (blocking) {
      if (!isReplaced(blocking)) inTheWay.add(blocking);
    } else if (stats?.isDirectory()) {
      if (!isEmptied(root, name, isReplaced)) inTheWay.add(name);
    } else if (stats) files.push({ name, ...entry });
  }
  let written = new Set<string>();
  if (files.length > 0)
    await writeTree(root, async (env) => (written = await matchingOnDisk(root, env, files)));
  for (const { name } of files) if (!written.has(name)) inTheWay.add(name);
  return { inTheWay: [...inTheWay], written };
}
