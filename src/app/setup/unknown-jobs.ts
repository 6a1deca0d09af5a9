import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { listed } from '../../domain/text';
import { ownersOfCommits } from '../../git/commits';
import { gitFields } from '../../git/run';
import type { Project } from '../project';

/** A job's worktree still points to where the repository was when it was made. */
async function formerFolder(root: string, ids: string[]): Promise<string | undefined> {
  const fields = await gitFields(root, ['worktree', 'list', '--porcelain', '-z']);
  const field = fields.find((one) => one.startsWith('worktree ') && ids.some((id) => one.endsWith(`-${id}`)));
  if (!field) return undefined;
  const link = await readFile(path.join(field.slice('worktree '.length), '.git'), 'utf8').catch(() => '');
  const folder = /^gitdir: (.+)\/\.git\/worktrees\//.exec(link)?.[1];
  return folder && path.resolve(folder) !== root ? path.resolve(folder) : undefined;
}

/** A store is found by the repository's path, so a move leaves it behind. The commits of its jobs come along. */
export async function explainUnknownJobs({
  store,
  repository: { root },
}: Project): Promise<string | undefined> {
  const ids = (await ownersOfCommits(root)).filter((id) => !store.jobs.find(id) && !store.stacks.has(id));
  if (ids.length === 0) return undefined;
  const former = await formerFolder(root, ids);
  const remedy = former
    ? `The repository was at ${former} then. Move it back there to get them again.`
    : 'If it was moved or renamed, move it back; if FIXWRIGHT_HOME was different, set that again.';
  return `This repository holds commits of jobs that are not known here (${listed(ids)}): issues and jobs are stored by its path. ${remedy} If they are unwanted, delete their refs under refs/fixwright.`;
}
