import { createHash } from 'node:crypto';
import { readdir, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { isUntouchedSince } from '../platform/identity';
import { renameWhenFree } from '../platform/rename';
import { refsOf } from './commits';

/** git writes a worktree's entry at most this long after it has made the folder. */
const MAKING_MILLISECONDS = 250;

const namesIn = (folder: string) => readdir(folder).catch(() => []);
const textOf = (file: string) => readFile(file, 'utf8').catch(() => '');

/** What a copy of a repository shares with it and another clone does not: the first entry of its reflog. */
export async function lineageOf(gitFolder: string): Promise<string | undefined> {
  const [first] = (await textOf(path.join(gitFolder, 'logs', 'HEAD'))).split('\n', 1);
  return first ? createHash('sha256').update(first).digest('hex') : undefined;
}

/** Whether the job wrote to this very folder, and not to one that it is a copy of. */
export async function hasRunIn(gitFolder: string, job: { id: string; startedAt: number }): Promise<boolean> {
  // The ref of its base is written before it starts.
  const refs = path.join(gitFolder, refsOf(job.id));
  for (const name of await namesIn(refs))
    if (await isUntouchedSince(path.join(refs, name), job.startedAt)) return true;

  // git's housekeeping packs refs away, but a worktree's entry stays as it was written with the worktree.
  const entries = path.join(gitFolder, 'worktrees');
  const name = (await namesIn(entries)).find((one) => one.endsWith(`-${job.id}`));
  if (!name) return false;
  const link = path.resolve(entries, name, await textOf(path.join(entries, name, 'gitdir')));
  const worktree = await stat(path.dirname(link)).catch(() => undefined);
  if (!worktree || !path.dirname(link).endsWith(name)) return false;
  return isUntouchedSince(path.join(entries, name, 'commondir'), worktree.birthtimeMs + MAKING_MILLISECONDS);
}

/** Written as `spare` first, so that a crash leaves no half link, and no stray file in a worktree. */
async function writeLink(file: string, text: string, spare: string): Promise<void> {
  const line = `${text.replaceAll(path.sep, '/')}\n`;
  if ((await textOf(file)) === line) return;
  await writeFile(spare, line);
  await renameWhenFree(spare, file);
}

/**
 * Points a worktree of ours to its repository's new place; any other folder is left alone.
 * Not `git worktree repair`: that also rewrites the user's own worktrees, which may belong to a copy.
 */
export async function reconnectWorktree(gitFolder: string, folder: string): Promise<void> {
  const [, former] = /^gitdir: (.+)/.exec(await textOf(path.join(folder, '.git'))) ?? [];
  if (!former) return;
  const entry = path.join(gitFolder, 'worktrees', path.basename(former));
  const back = path.join(entry, 'gitdir');
  if (path.basename(path.dirname(await textOf(back))) !== path.basename(folder)) return;
  const link = path.join(await realpath(folder), '.git');
  await writeLink(link, `gitdir: ${entry}`, `${folder}.link`);
  // With worktree.useRelativePaths, the way back has changed too.
  await writeLink(back, link, `${back}.new`);
}
