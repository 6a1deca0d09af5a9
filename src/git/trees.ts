import { gitBytes, gitFields } from './run';

export interface TreeEntry {
  mode: string;
  id: string;
}

/** Every path of a commit or tree, links and submodules included. */
export async function listTree(root: string, commit: string): Promise<Map<string, TreeEntry>> {
  const entries = new Map<string, TreeEntry>();
  for (const row of await gitFields(root, ['ls-tree', '-r', '-z', '--full-tree', commit])) {
    const tab = row.indexOf('\t');
    const [mode = '', , id = ''] = row.slice(0, tab).split(' ');
    entries.set(row.slice(tab + 1), { mode, id });
  }
  return entries;
}

/** The bytes of these paths in a commit, in one run of git. A path that is no file there is absent. */
export async function readFiles(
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
