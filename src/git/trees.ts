import { LRUCache } from 'lru-cache';
import { gitBytes, gitFields } from './run';

export interface TreeEntry {
  mode: string;
  id: string;
}

// What an object id names never changes, and a job asks for the same things again and again.
const OBJECT_ID = /^[0-9a-f]{40,64}$/;
const listings = new LRUCache<string, ReadonlyMap<string, TreeEntry>>({
  maxSize: 100_000,
  sizeCalculation: (entries) => entries.size + 100,
});
const contents = new LRUCache<string, { bytes?: Buffer }>({
  maxSize: 8 * 2 ** 20,
  sizeCalculation: ({ bytes }) => (bytes?.length ?? 0) + 500,
});

/** Every path of a commit or tree, links and submodules included. */
export async function listTree(root: string, commit: string): Promise<ReadonlyMap<string, TreeEntry>> {
  const key = `${root}\0${commit}`;
  const known = listings.get(key);
  if (known) return known;
  const entries = new Map<string, TreeEntry>();
  for (const row of await gitFields(root, ['ls-tree', '-r', '-z', '--full-tree', commit])) {
    const tab = row.indexOf('\t');
    const [mode = '', , id = ''] = row.slice(0, tab).split(' ');
    entries.set(row.slice(tab + 1), { mode, id });
  }
  if (OBJECT_ID.test(commit)) listings.set(key, entries);
  return entries;
}

/** The bytes of these paths in a commit, in one run of git at most. A path that is no file there is absent. */
export async function readFiles(
  root: string,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, Buffer>> {
  const keyOf = (name: string) => `${root}\0${commit}\0${name}`;
  const known = new Map(paths.map((name) => [name, contents.get(keyOf(name))]));
  const read = await readFromGit(
    root,
    commit,
    paths.filter((name) => !known.get(name)),
  );
  const files = new Map<string, Buffer>();
  for (const [name, cached] of known) {
    const bytes = cached ? cached.bytes : read.get(name);
    if (bytes) files.set(name, bytes);
    // A copy, since a slice would keep all of git's output alive.
    if (!cached && OBJECT_ID.test(commit)) contents.set(keyOf(name), { bytes: bytes && Buffer.from(bytes) });
  }
  return files;
}

async function readFromGit(
  root: string,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  const wanted = paths.filter((name) => !/[\r\n]|^\.\.?\//.test(name));
  if (wanted.length === 0) return files;
  const input = wanted.map((name) => `${commit}:${name}\n`).join('');
  const output = await gitBytes(root, ['cat-file', '--batch'], { input });
  let position = 0;
  for (const name of wanted) {
    const headerEnd = output.indexOf('\n', position);
    const header = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('utf8', position, headerEnd));
    position = headerEnd + 1;
    if (!header) continue;
    const end = position + Number(header[2]);
    if (header[1] === 'blob') files.set(name, output.subarray(position, end));
    position = end + 1;
  }
  return files;
}
