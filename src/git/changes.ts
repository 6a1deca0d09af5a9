import { applyHunks, changeBetween, type FileChange, type Hunk } from '../domain/hunk';
import { commitTree, writeTree } from './commits';
import { git, gitBytes, gitFields } from './run';
import { listTree, readFiles, type TreeEntry } from './trees';

export const changedPaths = (root: string, from: string, to: string) =>
  gitFields(root, ['diff-tree', '-r', '-z', '--no-renames', '--name-only', from, to]);

export async function changesBetween(root: string, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const paths = await changedPaths(root, from, to);
  const [before, after] = await Promise.all([readFiles(root, from, paths), readFiles(root, to, paths)]);
  return paths
    .map((name) => changeBetween(name, before.get(name)?.toString(), after.get(name)?.toString()))
    .filter((change) => change.hunks.length > 0);
}

/** A patch for `git apply`, whatever the user's diff settings. */
export async function patchBetween(
  root: string,
  from: string,
  to: string,
  { context = 3, paths = [] }: { context?: number; paths?: string[] } = {},
): Promise<string> {
  const format = ['-p', '--binary', '--no-renames', '--no-color', '--no-ext-diff', `--unified=${context}`];
  const prefixes = ['--src-prefix=a/', '--dst-prefix=b/'];
  const args = [
    '-c',
    'core.quotePath=false',
    'diff-tree',
    '-r',
    ...format,
    ...prefixes,
    from,
    to,
    '--',
    ...paths,
  ];
  return (await gitBytes(root, args, { env: { GIT_LITERAL_PATHSPECS: '1' } })).toString();
}

/** The tree of `from` with these entries in place of its own. Mode 0 deletes one. */
export const treeWithEntries = (root: string, from: string, entries: [path: string, TreeEntry][]) =>
  writeTree(root, async (env) => {
    await git(root, ['read-tree', from], { env });
    const input = entries.map(([name, { mode, id }]) => `${mode} ${id}\t${name}\0`).join('');
    if (input) await git(root, ['update-index', '-z', '--index-info'], { env, input });
  });

/** The tree of `from` with these files replaced; undefined deletes one. A hunk carries no mode, so modes stay. */
export async function treeWith(
  root: string,
  from: string,
  files: Map<string, string | Buffer | undefined>,
): Promise<string> {
  const before = await listTree(root, from);
  const entries: [string, TreeEntry][] = [];
  for (const [name, content] of files) {
    const id = await git(root, ['hash-object', '-w', '--no-filters', '--stdin'], {
      input: Buffer.from(content ?? ''),
    });
    entries.push([name, { id, mode: content === undefined ? '0' : (before.get(name)?.mode ?? '100644') }]);
  }
  return treeWithEntries(root, from, entries);
}

/** Commits `onto` with these paths as they are in `source`. */
export async function commitPathsFrom(
  root: string,
  onto: string,
  source: string,
  paths: string[],
  message: string,
): Promise<string> {
  const files = await readFiles(root, source, paths);
  return commitTree(
    root,
    await treeWith(root, onto, new Map(paths.map((name) => [name, files.get(name)]))),
    onto,
    message,
  );
}

/** The files in which `keep` chooses a hunk, with those hunks applied. */
export function keptFiles(
  changes: FileChange[],
  keep: (hunk: Hunk) => boolean,
): Map<string, string | undefined> {
  const touched = changes.filter((change) => change.hunks.some(keep));
  return new Map(
    touched.map(({ path, action, before, hunks }) => [
      path,
      action === 'delete' ? undefined : applyHunks(before, hunks.filter(keep)),
    ]),
  );
}

/** Commits the kept tree: `from` plus those of `changes`' hunks that `keep` chooses. */
export async function commitKept(
  root: string,
  from: string,
  changes: FileChange[],
  keep: (hunk: Hunk) => boolean,
): Promise<string> {
  const files = keptFiles(changes, keep);
  return files.size === 0
    ? from
    : commitTree(root, await treeWith(root, from, files), from, 'Keep the chosen hunks');
}
