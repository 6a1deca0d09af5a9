import { applyHunks, changeBetween, type FileChange, type Hunk } from '../domain/hunk';
import { commitTree, writeTree } from './commits';
import { git, gitBytes, gitFields } from './run';
import { listTree, readFiles } from './trees';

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

/** Commits the kept tree: `from` plus those of `changes`' hunks that `keep` chooses. */
export async function commitKept(
  root: string,
  from: string,
  changes: FileChange[],
  keep: (hunk: Hunk) => boolean,
): Promise<string> {
  const touched = changes.filter((change) => change.hunks.some(keep));
  if (touched.length === 0) return from;
  const entries = await listTree(root, from);
  let input = '';
  for (const change of touched) {
    const text = Buffer.from(applyHunks(change.before, change.hunks.filter(keep)));
    const blob = await git(root, ['hash-object', '-w', '--no-filters', '--stdin'], { input: text });
    const mode = change.action === 'delete' ? '0' : (entries.get(change.path)?.mode ?? '100644');
    input += `${mode} ${blob}\t${change.path}\0`;
  }
  const tree = await writeTree(root, async (env) => {
    await git(root, ['read-tree', from], { env });
    await git(root, ['update-index', '-z', '--index-info'], { env, input });
  });
  return commitTree(root, tree, from, 'Keep the chosen hunks');
}
