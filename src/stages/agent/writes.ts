import type { Work } from '../../domain/job/work';
import { protectedPaths } from '../../domain/proof/outdated';
import { listed } from '../../domain/text';
import { foldPath } from '../../edits/files';
import { commitPathsFrom } from '../../git/changes';
import { keepCommit } from '../../git/commits';
import { textFilesAmong } from '../prompts/text-files';
import { type AgentContext } from './agent';

export const isProtected = (work: Work, path: string) =>
  protectedPaths(work).some((one) => foldPath(one) === foldPath(path));

/**
 * Commits onto the job's head those of `paths` that can become hunks and that `allowed` accepts, as they are in `tree`.
 * The rest is dropped, with a notice.
 */
export async function commitWrites(
  { job, root, step, notice }: AgentContext,
  written: { tree: string; paths: string[] },
  allowed: (path: string) => boolean,
): Promise<{ commit: string; paths: string[] }> {
  const { head } = job.work;
  const wanted = written.paths.filter(allowed);
  const paths = await textFilesAmong(root, [head, written.tree], wanted);

  const refused = written.paths.filter((path) => !allowed(path));
  if (refused.length > 0)
    notice(`Writes to ${listed(refused)} were undone: step "${step.id}" may not change that.`);
  const unfit = wanted.filter((path) => !paths.includes(path));
  if (unfit.length > 0) notice(`Writes to ${listed(unfit)} were undone: only plain text files are kept.`);
  if (paths.length === 0) return { commit: head, paths };
  const commit = await commitPathsFrom(root, head, written.tree, paths, `Keep what step "${step.id}" wrote`);
  await keepCommit(root, job.id, commit);
  return { commit, paths };
}
