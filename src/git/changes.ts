import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch } from 'diff';
import { applyHunks, type FileChange, type Hunk } from '../domain/hunks/hunk';
import { diffAsBinary } from './as-binary';
import { encode, isUtf16 } from './codec';
import { commitTree, writeTree } from './commits';
import { fileChange } from './file-change';
import { EXECUTABLE, newExecutables } from './modes';
import { git, gitBytes, gitFields } from './run';
import { listTree, readFiles, type TreeEntry } from './trees';

export const changedPaths = (root: string, from: string, to: string) =>
  gitFields(root, ['diff-tree', '-r', '-z', '--no-renames', '--name-only', from, to]);

/** For each file that `to` contains under a new name, its name in `from`. */
export async function renamesBetween(root: string, from: string, to: string): Promise<Map<string, string>> {
  const fields = await gitFields(root, [
    'diff-tree',
    '-r',
    '-z',
    '-M',
    '--diff-filter=R',
    '--name-status',
    from,
    to,
  ]);
  const renames = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 3) renames.set(fields[at + 2] ?? '', fields[at + 1] ?? '');
  return renames;
}

export async function changesBetween(root: string, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const paths = await changedPaths(root, from, to);
  const [before, after] = await Promise.all([readFiles(root, from, paths), readFiles(root, to, paths)]);
  const changes: FileChange[] = [];
  for (const name of paths) {
    const change = await fileChange(root, name, [before.get(name), after.get(name)]);
    const holder = { change: undefined, create: to, delete: from }[change.action];
    if (holder && (await listTree(root, holder)).get(name)?.mode === EXECUTABLE) change.executable = true;
    if (change.hunks.length > 0) changes.push(change);
  }
  return changes;
}

/**
 * A patch for `git apply`, whatever the user's diff settings. No string can contain the lines of a file that is not
 * UTF-8, so that is given as binary; but with `reading`, for a model or a person, as its text.
 */
export async function patchBetween(
  root: string,
  from: string,
  to: string,
  reading?: { context?: number; paths?: string[] },
): Promise<string> {
  const { context = 3, paths = [] } = reading ?? {};
  const format = ['-p', '--binary', '--no-renames', '--no-color', '--no-ext-diff', `--unified=${context}`];
  const prefixes = ['--src-prefix=a/', '--dst-prefix=b/'];
  const args = ['-c', 'core.quotePath=false', 'diff-tree', '-r', ...format, ...prefixes, from, to, '--'];
  const diff = (names: string[]) =>
    gitBytes(root, [...args, ...names], { env: { GIT_LITERAL_PATHSPECS: '1' } });
  const whole = await diff(paths);
  if (isUtf8(whole) && !(reading && whole.includes('GIT binary patch'))) return whole.toString();

  let patch = '';
  const changes = await changesBetween(root, from, to);
  for (const name of await changedPaths(root, from, to)) {
    if (paths.length > 0 && !paths.includes(name)) continue;
    const part = await diff([name]);
    const { before = '', after = '', encoding = '' } = changes.find(({ path }) => path === name) ?? {};
    if (reading && (!isUtf8(part) || isUtf16(encoding))) {
      const text = createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, {
        context,
      });
      patch += `diff --git a/${name} b/${name}\n${text.slice(text.indexOf('--- '))}`;
    } else patch += (isUtf8(part) ? part : await diffAsBinary(root, [...args, name])).toString();
  }
  return patch;
}

/** The tree of `from` with these entries in place of its own. Mode 0 deletes one. */
export const treeWithEntries = (root: string, from: string, entries: [path: string, TreeEntry][]) =>
  writeTree(root, async (env) => {
    await git(root, ['read-tree', from], { env });
    const input = entries.map(([name, { mode, id }]) => `${mode} ${id}\t${name}\0`).join('');
    if (input) await git(root, ['update-index', '-z', '--index-info'], { env, input });
  });

/** The tree of `from` with these files replaced; undefined deletes one. Modes stay, and `executables` names the new files that are. */
export async function treeWith(
  root: string,
  from: string,
  files: Map<string, string | Buffer | undefined>,
  executables: string[] = [],
): Promise<string> {
  const before = await listTree(root, from);
  const entries: [string, TreeEntry][] = [];
  for (const [name, content] of files) {
    const id = await git(root, ['hash-object', '-w', '--no-filters', '--stdin'], {
      input: Buffer.from(content ?? ''),
    });
    const mode = before.get(name)?.mode ?? (executables.includes(name) ? EXECUTABLE : '100644');
    entries.push([name, { id, mode: content === undefined ? '0' : mode }]);
  }
  return treeWithEntries(root, from, entries);
}

/** Commits `onto` with these paths as they are in `source`. A file that `onto` has keeps its mode, which no hunk could show. */
export async function commitPathsFrom(
  root: string,
  onto: string,
  source: string,
  paths: string[],
  message: string,
): Promise<string> {
  const files = await readFiles(root, source, paths);
  const contents = new Map(paths.map((name) => [name, files.get(name)]));
  const tree = await treeWith(root, onto, contents, await newExecutables(root, onto, source, paths));
  return commitTree(root, tree, onto, message);
}

/** The tree of `from` with these texts for changed files, each in its encoding and mode. Undefined deletes one. */
export async function treeWithTexts(
  root: string,
  from: string,
  texts: { change: FileChange; text: string | undefined }[],
): Promise<string> {
  const changes = texts.map(({ change }) => change);
  const pathsOf = (chosen: FileChange[]) => chosen.map(({ path }) => path);
  const originals = await readFiles(root, from, pathsOf(changes.filter(({ encoding }) => encoding)));
  const files = new Map<string, Buffer | undefined>();
  for (const { change, text } of texts) {
    const { path, encoding } = change;
    files.set(path, text === undefined ? text : await encode(text, encoding, originals.get(path)));
  }
  return treeWith(root, from, files, pathsOf(changes.filter(({ executable }) => executable)));
}

/** Commits the kept tree: `from` plus those of `changes`' hunks that `keep` chooses. */
export async function commitKept(
  root: string,
  from: string,
  changes: FileChange[],
  keep: (hunk: Hunk) => boolean,
): Promise<string> {
  const texts = changes
    .filter(({ hunks }) => hunks.some(keep))
    .map((change) => ({
      change,
      text: change.action === 'delete' ? undefined : applyHunks(change.before, change.hunks.filter(keep)),
    }));
  if (texts.length === 0) return from;
  return commitTree(root, await treeWithTexts(root, from, texts), from, 'Keep the chosen hunks');
}
