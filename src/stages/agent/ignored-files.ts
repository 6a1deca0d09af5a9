// Git does not see ignored files, so neither a diff nor a checkout would undo what an agent did to them.
import { lstat, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { removeFiles } from '../../checks/build/written-files';
import { parseJson, readIfThere } from '../../checks/runners/reader';
import { folderOf, folderContains, upFrom } from '../../checks/tree';
import { SCRATCH } from '../../checks/worktree/commands';
import { makeIgnoredFolder, remove } from '../../checks/worktree/links';
import { SET_UP_DONE } from '../../checks/worktree/runnable';
import { listed } from '../../domain/text';
import { gitFields } from '../../git/run';
import type { ModelFreeContext } from '../stage';

/** The outermost ignored files and folders, each with its files and a mark that changes when one is written. */
const Snapshot = z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), z.string()]))]));
type Snapshot = z.infer<typeof Snapshot>;
type Context = Pick<ModelFreeContext, 'notice'> & { worktree: { folder: string } };

const SNAPSHOT_FILE = `${SCRATCH}/before-agent.json`;
/** Any run of the tests rewrites these, and nothing misses one. */
const CACHE = /(^|\/)(__pycache__|\.\w+_cache|\.cache|\.vite[\w-]*|\.nyc_output|\.?coverage)(\/|$)/;

/** Links are not followed. */
async function marksUnder(root: string, name: string): Promise<[string, string][]> {
  const stats =
    name === SNAPSHOT_FILE ? undefined : await lstat(path.join(root, name)).catch(() => undefined);
  if (!stats) return [];
  // A file that pnpm shares gets a new ctime with each install elsewhere.
  if (!stats.isDirectory())
    return [[name, `${stats.ino} ${stats.size} ${stats.nlink > 1 ? stats.mtimeMs : stats.ctimeMs}`]];
  const entries = await readdir(path.join(root, name)).catch((): string[] => []);
  return (await Promise.all(entries.map((entry) => marksUnder(root, `${name}/${entry}`)))).flat();
}

async function snapshot(root: string): Promise<Snapshot> {
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const names = (await gitFields(root, listing)).map((name) => name.replace(/\/$/, ''));
  const all = new Set(names);
  const tops = names.filter((name) => !upFrom(folderOf(name)).some((above) => all.has(above)));
  return Promise.all(tops.map(async (top): Promise<Snapshot[number]> => [top, await marksUnder(root, top)]));
}

async function removeSince(before: Snapshot, { worktree: { folder }, notice }: Context): Promise<void> {
  const after = await snapshot(folder);
  const [earlier, now] = [
    new Map(before.flatMap(([, files]) => files)),
    new Map(after.flatMap(([, files]) => files)),
  ];
  // A folder of packages or build output that lacks a file would pass for whole, so it goes and is made again.
  const modified = before
    .filter(([, files]) => files.some(([file, mark]) => now.get(file) !== mark && !CACHE.test(file)))
    .map(([top]) => top);
  const removed = new Set(modified);
  for (const [top, files] of after) {
    const written = files.filter(([file, mark]) => earlier.get(file) !== mark).map(([file]) => file);
    const goesWhole =
      written.length === files.length ||
      modified.some((one) => folderContains(one, top) || folderContains(top, one));
    await (goesWhole ? remove(path.join(folder, top)) : removeFiles(folder, written));
    if (written.length > 0) for (const name of goesWhole ? [top] : written) removed.add(name);
  }
  for (const name of [SNAPSHOT_FILE, ...(modified.length > 0 ? [SET_UP_DONE] : [])])
    await rm(path.join(folder, name), { force: true });
  if (removed.size > 0)
    notice(
      `The agent wrote to ${listed([...removed], 5)}, which git ignores. That was removed, so that it cannot affect the tests.`,
    );
}

/** Notes the worktree's ignored files. Returns what removes those that have been written since, and names them. */
export async function watchIgnored(context: Context): Promise<() => Promise<void>> {
  const { folder } = context.worktree;
  await makeIgnoredFolder(path.join(folder, SCRATCH));
  const before = await snapshot(folder);
  await writeFile(path.join(folder, SNAPSHOT_FILE), JSON.stringify(before));
  return () => removeSince(before, context);
}

/** The same for an agent whose host was killed while it ran. */
export async function undoInterruptedWrites(context: Context): Promise<void> {
  const { data } = Snapshot.safeParse(
    parseJson(await readIfThere(path.join(context.worktree.folder, SNAPSHOT_FILE))),
  );
  if (data) await removeSince(data, context);
}
