import type { Job } from '../../domain/job';
import { badInput } from '../../domain/problem';
import { git } from '../../git/run';
import type { Project } from '../project';

/** The name of the job's branch on the forge. It can change until a commit has got there. */
export function remoteBranchOf({ host, store }: Project, job: Job, typed?: string): string {
  const { sent, branch } = job.delivery ?? {};
  if (sent) return branch ?? job.branch;
  const pattern = host.settings().branchPattern;
  const number = store.issues.get(job.issueId).origin?.number;
  const key = store.issues.sources.of(job.issueId)?.key;
  const issue = String(number ?? (key && /^\w+-\d+$/.test(key) ? key : ''));
  const named = pattern
    .replaceAll('{name}', job.branch.replace(/^fixwright[/-]/, ''))
    .replace(/\{issue\}([-_/]?)/g, issue && `${issue}$1`);
  return (
    typed ??
    branch ??
    (pattern.startsWith('fixwright/') && job.branch.startsWith('fixwright-') ? job.branch : named)
  );
}

export async function checkBranchName(root: string, branch: string): Promise<void> {
  const normal = await git(root, ['check-ref-format', '--normalize', `refs/heads/${branch}`], {
    accept: [1],
  });
  if (normal !== `refs/heads/${branch}` || branch.startsWith('-'))
    throw badInput(
      `git takes no branch named "${branch}". Leave out spaces, "..", and any of ~ ^ : ? * [ \\.`,
    );
}
