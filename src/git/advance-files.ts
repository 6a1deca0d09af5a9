import { statfs } from 'node:fs/promises';
import path from 'node:path';
import { failure, problemOf } from '../domain/problem';
import { listed } from '../domain/text';
import { flaggedEntries, isNotCheckedOut, statsOf } from './index-file';
import { matchingOnDisk, placeFiles, stageFiles, type Writes } from './stage-files';
import { listTree } from './trees';

const LEAST_FREE_BYTES = 2 ** 16;

/** The snapshot is out of date for a file that was saved since, and never had one that git could not read. */
async function checkUnchanged(root: string, staging: string, { onDisk, sources }: Writes): Promise<void> {
  const known = await listTree(root, onDisk);
  const names = [...sources.keys()];
  const entries = names.flatMap((name) => {
    const entry = known.get(name);
    return entry ? [{ name, ...entry }] : [];
  });
  const same = await matchingOnDisk(root, { GIT_INDEX_FILE: path.join(staging, 'read') }, entries);
  const changed = names.filter((name) =>
    known.has(name) ? !same.has(name) : statsOf(path.join(root, name))?.isDirectory() === false,
  );
  if (changed.length > 0) throw failure(`${listed(changed)} changed in the meantime, or could not be read.`);
}

/** git often says only that it could not write, and the room is back once the staging folder has gone. */
async function explainFullDisk(staging: string, error: unknown): Promise<never> {
  const { bavail, bsize } = await statfs(staging);
  if (bavail * bsize >= LEAST_FREE_BYTES) throw error;
  const { message } = problemOf(error);
  throw /disk is full/.test(message) ? error : failure(`The disk is full. Free some space. (${message})`);
}

/** Gives the user's files their new versions. At every moment each is wholly old or wholly new. */
export async function advanceFiles(
  root: string,
  staging: string,
  { onDisk, sources }: Writes,
  onWritten: (name: string) => void,
): Promise<void> {
  const absent = (await flaggedEntries(root)).filter((entry) => isNotCheckedOut(root, entry));
  const writes = { onDisk, sources: new Map(sources) };
  for (const { name } of absent) writes.sources.delete(name);
  const files = await stageFiles(root, staging, writes).catch((error: unknown) =>
    explainFullDisk(staging, error),
  );
  await checkUnchanged(root, staging, writes);
  await placeFiles(root, staging, files, onWritten);
}
